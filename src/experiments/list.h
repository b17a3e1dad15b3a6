/* The experiments, in the order in which a worker runs them. The folder NAME/ defines NAME_spec in
 * spec.c and NAME_method in measure.c. */
#pragma once

#include "model/job.h"

/* clang-format off */
#define EXPERIMENTS(EACH) \
    EACH(cold)            \
    EACH(launch)          \
    EACH(sync)            \
    EACH(observer)        \
    EACH(grid)            \
    EACH(gap)             \
    EACH(pipeline)        \
    EACH(arrival)         \
    EACH(one_core)        \
    EACH(transfer)        \
    EACH(arguments)       \
    EACH(waiting)         \
    EACH(objects)         \
    EACH(idle)            \
    EACH(contention)      \
    EACH(soak)            \
    EACH(workload)
/* clang-format on */

/* The rest are rules that an experiment's spec.c and its measure.c must agree on. */

/* How many processes defeat the kernel cache. At least as many use it, for comparison. */
size_t cold_uncached_processes(const struct job *job);

/* Long pauses get fewer samples, or they would take most of a sweep. */
size_t idle_samples_after(const struct properties *values, double pause_ns);

/* Whether making so many objects would take more time than their result is worth. */
bool objects_take_too_long(double count, const struct speed_profile *speed);

/* Enough kernels for each way of waiting to last many steps of the clock that counts CPU time. */
size_t waiting_kernel_count(const struct properties *values);

/* Replaces the workload by a copy with the sizes that the parameters give, and sets the parameters
 * that follow from it. */
MUST_CHECK bool workload_fit_plan(struct arena *arena, struct workload *workload,
                                  struct properties *values, struct error *error);

/* What a buffer takes of a kernel's arguments, on any device that has more than 4 GiB. */
enum { POINTER_BYTES = 8 };
