/* Measures on, round by round, until a comparison is settled or its time is up. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct looks {
    int64_t begin_ns;
    double budget_ns;
    size_t rounds; /* Since `begin_ns`. What came before the first counts as one. */

    /* Judges all that has been measured. */
    MUST_CHECK bool (*look)(void *user, bool *is_open, struct error *error);

    /* Clears `may_grow` if there must be no further round before the next look. */
    MUST_CHECK bool (*add_round)(void *user, bool *may_grow, struct error *error);
    void *user;
};

/* It leaves the last of MOST_LOOKS to its caller. */
MUST_CHECK bool looks_settle(const struct looks *looks, struct error *error);
