/* Pairs the devices of two sides, by the strongest likeness that leaves no doubt. */
#include "analysis/matching.h"

#include <string.h>

#include "base/string.h"

/* From the strongest to the weakest. */
enum likeness {
    SAME_ID,
    SAME_UUID_AND_PLATFORM,
    SAME_ADDRESS_AND_PLATFORM,
    SAME_NAME_AND_PLATFORM,
    SAME_TYPE_AND_PLATFORM,
    SAME_HARDWARE,
    LIKENESS_COUNT
};

/* Two values neither agree nor differ if one of them is unknown. */
static bool agree(const char *left, const char *right)
{
    return left && right && string_equal(left, right);
}

static bool differ(const char *left, const char *right)
{
    return left && right && !string_equal(left, right);
}

static bool are_alike(const struct identity *left, const struct identity *right,
                      enum likeness likeness, bool is_same_host)
{
    if (!string_equal(left->type, right->type) || left->simulated != right->simulated)
        return false;

    /* A CPU's UUID is made up by its driver. */
    const bool is_cpu = string_equal(left->type, "cpu");
    const bool same_platform = string_equal(left->platform, right->platform);
    const bool same_uuid = !is_cpu && agree(left->uuid, right->uuid);
    const bool other_uuid = is_same_host && !is_cpu && differ(left->uuid, right->uuid);
    const bool other_hardware = other_uuid || (is_same_host && differ(left->pci, right->pci));

    switch (likeness) {
    case SAME_ID:
        return string_equal(left->id, right->id) && !left->ambiguous && !right->ambiguous;
    case SAME_UUID_AND_PLATFORM:
        return same_platform && same_uuid;
    case SAME_ADDRESS_AND_PLATFORM:
        return same_platform && agree(left->pci, right->pci) && !other_uuid &&
               (is_same_host || string_equal(left->name, right->name));
    case SAME_NAME_AND_PLATFORM:
        return same_platform && string_equal(left->name, right->name) && !other_hardware;
    case SAME_TYPE_AND_PLATFORM:
        /* Only a new driver renames a GPU: under the old one, another name is another GPU. */
        return same_platform && !other_hardware &&
               (is_cpu || (is_same_host && differ(left->driver_version, right->driver_version)));
    default:
        return same_uuid || (is_same_host && !other_hardware && agree(left->pci, right->pci));
    }
}

bool matching_may_be_renamed(const struct identity *left, const struct identity *right)
{
    return are_alike(left, right, SAME_TYPE_AND_PLATFORM, true);
}

bool matching_any_selector(const struct identity *identity, size_t position,
                           const struct strings *selectors)
{
    FOR_EACH (const char *, selector, selectors)
        if (identity_matches_selector(identity, position, *selector))
            return true;
    return false;
}

static void join(struct candidate *base, struct candidate *new)
{
    base->partner = new;
    new->partner = base;
}

/* The only one of `others` that has no partner and is like `one`; else NULL. */
static struct candidate *only_match(const struct matching *matching, const struct candidate *one,
                                    const struct candidates *others, enum likeness likeness)
{
    struct candidate *match = NULL;
    FOR_EACH (struct candidate, other, others) {
        if (other->partner ||
            !are_alike(one->identity, other->identity, likeness, matching->is_same_host))
            continue;

        if (match)
            return NULL;
        match = other;
    }
    return match;
}

static void join_unique_matches(const struct matching *matching, enum likeness likeness)
{
    FOR_EACH (struct candidate, base, &matching->base) {
        if (base->partner)
            continue;

        struct candidate *new = only_match(matching, base, &matching->new, likeness);
        if (new != NULL && only_match(matching, new, &matching->base, likeness) == base)
            join(base, new);
    }
}

/* Two devices that are alike, and yet were not joined, must have had more than one match. */
static void mark_ambiguous(const struct matching *matching, enum likeness likeness)
{
    FOR_EACH (struct candidate, base, &matching->base)
        FOR_EACH (struct candidate, new, &matching->new)
            if (!base->partner && !new->partner &&
                are_alike(base->identity, new->identity, likeness, matching->is_same_host))
                base->is_ambiguous = new->is_ambiguous = true;
}

/* Leaves `*selected` NULL if none matches. */
static MUST_CHECK bool find_selected(const struct candidates *candidates, const char *selector,
                                     struct candidate **selected, struct error *error)
{
    FOR_EACH (struct candidate, candidate, candidates) {
        if (!identity_matches_selector(candidate->identity, SIZE_MAX, selector))
            continue;

        if (*selected)
            return FAIL(error, ERROR_USAGE, "'%s' matches both %s and %s; use one of these ids",
                        selector, (*selected)->identity->id, candidate->identity->id);
        *selected = candidate;
    }
    return true;
}

static MUST_CHECK bool join_by_hand(struct arena *arena, const struct matching *matching,
                                    const char *pair, struct strings *pairs_used,
                                    struct error *error)
{
    const char *equals = strchr(pair, '=');
    if (!equals)
        return FAIL(error, ERROR_USAGE, "write BASE=NEW, each a device's id or part of its name");
    const char *base_selector = arena_format(arena, "%.*s", (int)(equals - pair), pair);

    struct candidate *base = NULL;
    struct candidate *new = NULL;
    TRY(find_selected(&matching->base, base_selector, &base, error));
    TRY(find_selected(&matching->new, equals + 1, &new, error));

    /* In a fleet, a pair that matches no device here may be meant for another host. */
    if (!base || !new)
        return true;
    if (base->partner || new->partner)
        return FAIL(error, ERROR_USAGE, "one of these devices is paired already");

    join(base, new);
    LIST_PUSH(arena, pairs_used, pair);
    return true;
}

bool matching_solve(struct arena *arena, const struct matching *matching,
                    const struct strings *pairs, struct strings *pairs_used, struct error *error)
{
    FOR_EACH (const char *, pair, pairs)
        if (!join_by_hand(arena, matching, *pair, pairs_used, error))
            return FAIL_IN(error, "--pair %s", *pair);

    for (enum likeness likeness = SAME_ID; likeness < LIKENESS_COUNT; likeness++)
        join_unique_matches(matching, likeness);
    for (enum likeness likeness = SAME_ID; likeness < LIKENESS_COUNT; likeness++)
        mark_ambiguous(matching, likeness);

    return arena_check(arena, error);
}
