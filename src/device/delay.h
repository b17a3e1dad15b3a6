/* The delay kernel: runs for a requested time, and leaves its clock's readings in a slot. */
#pragma once

#include "device/kernel.h"

struct delay {
    struct kernel kernel;
    cl_mem readings;
};

struct delay_reading {
    cl_ulong start;
    cl_ulong end;
    cl_ulong spins;
    cl_ulong unused;
};

/* One launch, waited for, in slot 0. */
struct delay_run {
    int64_t host_begin;
    int64_t host_done;
    struct delay_reading reading;
};

/* With a named clock, or with the one that probing chose. There are MOST_COMMANDS slots. */
MUST_CHECK bool delay_create_with(struct bench *bench, const char *clock, struct delay *delay);
MUST_CHECK bool delay_create(struct bench *bench, struct delay *delay);

MUST_CHECK bool delay_set_limits(struct bench *bench, const struct delay *delay, cl_ulong ticks,
                                 cl_ulong max_spins);
MUST_CHECK bool delay_set_duration(struct bench *bench, const struct delay *delay,
                                   double duration_ns);

static inline MUST_CHECK bool delay_set_slot(struct bench *bench, const struct delay *delay,
                                             cl_uint slot)
{
    return CL_CALL(bench->error, clSetKernelArg, delay->kernel.handle, 1, sizeof slot, &slot);
}

MUST_CHECK bool delay_read(struct bench *bench, cl_command_queue queue, const struct delay *delay,
                           struct delay_reading *readings, size_t count);

/* The quickest of several runs: noise only ever adds time. */
MUST_CHECK bool delay_best_run(struct bench *bench, cl_command_queue queue,
                               const struct delay *delay, struct delay_run *best);

static inline double delay_run_ns(const struct delay_run *run)
{
    return (double)(run->host_done - run->host_begin);
}

/* Sets the duration, and measures what the kernel then really takes. */
MUST_CHECK bool delay_set_and_measure(struct bench *bench, cl_command_queue queue,
                                      const struct delay *delay, double duration_ns,
                                      double *actual_ns);
