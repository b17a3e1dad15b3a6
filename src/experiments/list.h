/* The experiments, in the order in which a worker runs them. The folder NAME/ defines NAME_spec in
 * spec.c, NAME_method in measure.c and NAME_findings in findings.c. */
#pragma once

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
    EACH(soak)
/* clang-format on */
