/* `soak` launches for a long time. That time is cut into slices, and only the first block of each
 * slice is kept, along with every launch that stalled. */
#pragma once

#include "base/list.h"
#include "experiments/spec.h"

enum { SOAK_SLICES = 100, SLICES_AT_AN_END = 10, GROWTH_SAMPLES = 3, MOST_STALLS = 1000 };

#define TOTAL_LAUNCHES_KEY "total_launches"
#define TOTAL_GROWTH_KEY "total_growth_bytes"

/* Stalls that come at a fixed period. */
struct periodic_run {
    size_t count; /* Of stalls in a row that keep the period; 0 if there is none. */
    double period_ns;
    double stall_ns; /* Their mean length. */
};

/* Finds the longest such run among stalls that also come by chance. `between_ns` has the times from
 * each of the stalls to the next. */
struct periodic_run period_find(const struct numbers *stalls_ns, const struct numbers *between_ns,
                                double duration_ns);
