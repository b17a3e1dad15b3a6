/* A change to the program, for which its steady part is played again. */
#pragma once

#include "trace/analysis/steps.h"

enum mend {
    MEND_NOTHING,
    MEND_FREE_LAUNCHES, /* No program can have this: it shows what launches cost. */
    MEND_WAITS,         /* None after the named kernels. */
    MEND_SHORT_KERNELS, /* The named kernels are merged in pairs. */
    MEND_SMALL_TRANSFERS,
    MEND_HOST_CALLS, /* No builds, allocations or new kernels. */
    MEND_OWN_WORK,
    MEND_FLUSHES,
    MEND_CROSSINGS, /* All goes through one queue. */
    MEND_GROWTH,    /* Launches stay as fast as the first ones. */
};

struct what_if {
    enum mend mend;
    struct strings kernels;
    double first_call_ns;    /* No launch call takes longer, unless this is 0. */
    double driver_excess_ns; /* The device takes so much less for each launch. */
};

static inline bool activity_is_avoidable(enum host_activity activity)
{
    return activity == HOST_BUILDS || activity == HOST_ALLOCATIONS ||
           activity == HOST_KERNEL_CREATION;
}

/* Whether it is a small transfer that could go with the next one, or be a kernel's argument. */
bool transfer_is_avoidable(const struct timed_command *timed);
