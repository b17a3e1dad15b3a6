/* Builds and launches kernels on a bench. Besides the empty kernel there are three, from
 * cl_kernels/:
 *
 * - The copy kernel copies one buffer to another, so the host can check that it really ran.
 * - The delay kernel runs for a requested time. It watches a clock inside the kernel or, where the
 *   device has none, counts the turns of a calibrated loop. Each launch leaves its readings of that
 *   clock in a slot of a buffer.
 * - The arrival kernel raises a flag in host memory, which the host sees without asking the driver.
 *
 * The launch functions are inline, because they are called inside timed regions. */
#pragma once

#include "base/os/clock.h"
#include "device/bench.h"

struct kernel {
    cl_kernel handle;
    size_t items;
    size_t group_size;
};

/* A kernel of one item. A program is built once per bench, however many kernels it gives. */
MUST_CHECK bool kernel_create(struct bench *bench, const char *name, const char *source,
                              const char *options, struct kernel *kernel);
MUST_CHECK bool kernel_create_empty(struct bench *bench, struct kernel *kernel);

/* If the device cannot run groups so large, kernel_shape fails with ERROR_UNSUPPORTED, and
 * kernel_shape_at_most makes them smaller. */
MUST_CHECK bool kernel_shape(struct bench *bench, struct kernel *kernel, size_t groups,
                             size_t group_size);
MUST_CHECK bool kernel_shape_at_most(struct bench *bench, struct kernel *kernel, size_t groups,
                                     size_t group_size);

/* `after` and `event` may be NULL. */
static inline MUST_CHECK bool kernel_enqueue_after(struct bench *bench, cl_command_queue queue,
                                                   const struct kernel *kernel,
                                                   const cl_event *after, cl_event *event)
{
    return CL_CALL(bench->error, clEnqueueNDRangeKernel, queue, kernel->handle, 1, NULL,
                   &kernel->items, &kernel->group_size, after ? 1 : 0, after, event);
}

static inline MUST_CHECK bool kernel_enqueue(struct bench *bench, cl_command_queue queue,
                                             const struct kernel *kernel, cl_event *event)
{
    return kernel_enqueue_after(bench, queue, kernel, NULL, event);
}

/* One launch and the wait for it, by the host clock. */
static inline MUST_CHECK bool kernel_time(struct bench *bench, cl_command_queue queue,
                                          const struct kernel *kernel, cl_event *event,
                                          double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, kernel, event));
    TRY(queue_finish(bench, queue));
    const int64_t done_ns = clock_now_ns();
    *elapsed_ns = (double)(done_ns - begin_ns);
    return bench_pulse(bench, done_ns);
}

/* One launch with an event and the wait for it. It becomes the bench's next command. */
static inline MUST_CHECK bool kernel_record(struct bench *bench, cl_command_queue queue,
                                            const struct kernel *kernel)
{
    struct command *command = command_next(bench);
    command->row.host_begin = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, kernel, &command->event));
    command->row.host_enqueued = clock_now_ns();
    TRY(queue_finish(bench, queue));
    command->row.host_done = clock_now_ns();
    return bench_pulse(bench, command->row.host_done);
}

/* Workers that take turns need more, since another one has just used the caches and the device. */
static inline size_t warm_up_launches(const struct bench *bench)
{
    return bench->job->takes_turns ? 20 : 3;
}

/* A few untimed launches. Drivers compile, allocate and wake up on the first of each shape. */
MUST_CHECK bool kernel_warm_up(struct bench *bench, cl_command_queue queue,
                               const struct kernel *kernel, bool with_events);

struct copy {
    struct kernel kernel;
    cl_mem source;
    cl_mem destination;
    cl_uint *expected;
    cl_uint *received;
};

/* A nonce other than 0 goes into the source, so that no kernel cache can have seen it. */
MUST_CHECK bool copy_build(struct bench *bench, uint64_t nonce, struct copy *copy);

/* It fills the buffers through the queue, or a driver might put that off until the first launch. */
MUST_CHECK bool copy_attach_buffers(struct bench *bench, cl_command_queue queue, struct copy *copy,
                                    size_t items, size_t group_size);

/* Gives the source new values, so that an old copy no longer passes for a new one. */
MUST_CHECK bool copy_change_source(struct bench *bench, cl_command_queue queue, struct copy *copy);
MUST_CHECK bool copy_verify(struct bench *bench, cl_command_queue queue, const struct copy *copy);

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

/* delay_create uses the clock that probing chose. The buffer has MOST_COMMANDS slots. */
MUST_CHECK bool delay_create_with(struct bench *bench, const char *clock, struct delay *delay);
MUST_CHECK bool delay_create(struct bench *bench, struct delay *delay);

/* The same from a source that begins with `delay_source` and adds kernels with more arguments. The
 * caller has set `readings`. */
extern const char delay_source[];
MUST_CHECK bool delay_create_from(struct bench *bench, const char *source, const char *name,
                                  struct delay *delay);

/* The kernel ends when its clock has advanced by `ticks`, or after `max_spins` turns of its
 * loop. */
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

/* Gives the quickest of several runs, since noise only ever adds time. */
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

typedef cl_int(CL_API_CALL *pointer_setter)(cl_kernel, cl_uint, const void *);

/* Host memory that a kernel can write while the host reads it. Each vendor has its own kind. */
struct host_memory {
    void *bytes;
    size_t size;

    /* The rest is private. It is either a mapped buffer or a plain pointer. */
    cl_mem buffer;
    cl_command_queue queue;
    cl_context context;
    pointer_setter set_pointer;
    void(CL_API_CALL *free_svm)(cl_context, void *);
    cl_int(CL_API_CALL *free_usm)(cl_context, void *);
};

/* False for a kind that only another driver has. */
bool host_memory_suits(const struct found_device *device, const char *name);

/* `name` is one of HOST_MEMORY_NAMES. It fails with ERROR_UNSUPPORTED if the device lacks that
 * kind. The bench owns the memory, and needs the queue to release it. */
MUST_CHECK bool host_memory_create(struct bench *bench, const char *name, cl_command_queue queue,
                                   size_t size, struct host_memory **memory);

struct flag {
    struct kernel kernel; /* Its first act raises the flag. */
    volatile cl_uint *word;
    cl_uint first_seen; /* In the last launch: the first value but 0 that the host saw, if any. */
};

/* `memory` and `queue` are as for host_memory_create, and `kernel` names one of arrive.cl. */
MUST_CHECK bool flag_create(struct bench *bench, const char *memory, const char *kernel,
                            cl_command_queue queue, struct flag *flag);

/* Lowers the flag, launches and flushes, watches for at most `patience_ns`, and finishes. The row
 * gets the host's times; its host_seen is 0 if the flag stayed down. `event` may be NULL. */
MUST_CHECK bool flag_launch(struct bench *bench, cl_command_queue queue, struct flag *flag,
                            double patience_ns, struct command_row *row, cl_event *event);
