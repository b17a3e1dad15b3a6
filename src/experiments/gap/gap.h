#pragma once

#include "experiments/spec.h"

/* The queues through which a chain of kernels goes. */
struct arrangement {
    const char *name;
    const char *label;
    size_t queue_count;
    bool linked; /* Each launch waits on the event of the one before. */
    bool out_of_order;
    bool priorities;
    bool primary;
};

enum { ARRANGEMENT_COUNT = 5 };
extern const struct arrangement gap_arrangements[ARRANGEMENT_COUNT];

/* NULL where the device can do it. */
const char *gap_why_unsupported(const struct job *job, const struct arrangement *arrangement);
