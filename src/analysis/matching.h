/* Which device of one side is which of the other: by identity, never by order. */
#pragma once

#include "model/identity.h"

struct candidate {
    const struct identity *identity;
    const struct candidate *partner;
    bool is_ambiguous; /* It has no partner because several would do. */
};

LIST_TYPE(candidates, struct candidate);

struct matching {
    struct candidates base;
    struct candidates new;
    bool is_same_host; /* Else UUIDs and addresses are expected to differ. */
};

/* `pairs` hold "BASE=NEW", each a selector of one device, and go first. Those that applied are
 * added to `pairs_used`. */
MUST_CHECK bool matching_solve(struct arena *arena, const struct matching *matching,
                               const struct strings *pairs, struct strings *pairs_used,
                               struct error *error);

/* Whether two devices of one host could be one and the same under two drivers. */
bool matching_may_be_renamed(const struct identity *left, const struct identity *right);

/* As identity_matches_selector, for any of several. */
bool matching_any_selector(const struct identity *identity, size_t position,
                           const struct strings *selectors);
