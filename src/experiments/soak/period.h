/* Finds stalls that keep time, among others that come by chance. */
#pragma once

#include "base/list.h"

struct beat {
    size_t count; /* Of stalls in a row that keep the period; 0 if there is none. */
    double period_ns;
    double stall_ns; /* Their mean length. */
};

/* `between_ns` has the times from each of the stalls to the next. */
struct beat period_find(const struct numbers *stalls_ns, const struct numbers *between_ns,
                        double duration_ns);
