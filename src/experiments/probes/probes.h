/* Probes run once for each device, in a worker of their own, before anything is measured. They
 * learn what the plan and the experiments need to know: how fast the device is, which clock its
 * kernels can read, and whether its waits and stamps can be believed. Each writes to the job's
 * profile. */
#pragma once

#include "device/kernel.h"

/* These time a launch, a launch of the copy kernel, and a work-group and a transferred byte. */
MUST_CHECK bool probe_speed(struct bench *bench);
MUST_CHECK bool probe_copy(struct bench *bench);
MUST_CHECK bool probe_throughput(struct bench *bench);

/* Builds and launches what `cold` will, so that "cached" is true of the first process too. */
MUST_CHECK bool probe_cache(struct bench *bench);

/* Finds the waits that return before the work has ended. */
MUST_CHECK bool probe_waits(struct bench *bench);

/* Fails unless user events, events across queues, blocking reads and callbacks keep their order. */
MUST_CHECK bool probe_order(struct bench *bench);

/* Chooses this kind of memory if the host sees a kernel's write to it at once, and else fails. */
MUST_CHECK bool probe_host_memory(struct bench *bench, const char *memory);

/* False once a clock is chosen, and for clocks that this kind of device is known not to have. */
bool clock_is_worth_trying(const struct job *job, const char *clock);

/* Chooses the clock for the delay kernel if it proves sound, and else fails with the reason. */
MUST_CHECK bool probe_clock(struct bench *bench, const char *clock);

/* Calibrates a loop if no clock was chosen, then measures what a delay really takes. */
MUST_CHECK bool probe_loop(struct bench *bench);

/* The kernel's usual START to END. The probe takes that of a delay kernel with nothing to do. */
MUST_CHECK bool measure_stamped_run(struct bench *bench, const struct kernel *kernel,
                                    double *median_ns);
MUST_CHECK bool probe_empty_run(struct bench *bench);

/* Keeps as many objects alive as the probe's name says, and fails if the driver runs out. */
MUST_CHECK bool probe_live_objects(struct bench *bench, const char *probe);

/* Holds the event clock against the host's. */
MUST_CHECK bool probe_scale(struct bench *bench);

/* Plays the job's workload a few times. It is in workload/measure.c. */
MUST_CHECK bool probe_workload(struct bench *bench);
