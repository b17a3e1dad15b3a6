/* The arrangements of queues through which `gap` sends a chain of dependent kernels. spec.c
 * declares results for each, and measure.c creates its queues. */
#pragma once

#include "experiments/spec.h"

struct arrangement {
    const char *name;
    const char *label;
    size_t queue_count;
    bool linked; /* Each launch waits on the event of the one before. */
    bool out_of_order;
    bool priorities; /* The first queue has a high priority, and the second a low one. */
    bool primary;    /* Its gap, by the best clock that the device has, is a primary result. */
};

enum { ARRANGEMENT_COUNT = 5 };
extern const struct arrangement gap_arrangements[ARRANGEMENT_COUNT];

/* Says why the device cannot arrange its queues in this way, or gives NULL if it can. */
const char *gap_why_unsupported(const struct job *job, const struct arrangement *arrangement);
