#include "analysis/matching.h"

#include <string.h>

#include "base/string.h"

/* From the strongest to the weakest. */
enum likeness {
    SAME_ID,
    SAME_UUID_AND_PLATFORM,
    SAME_ADDRESS_AND_PLATFORM,
    SAME_NAME_AND_PLATFORM,
    SAME_KIND_AND_PLATFORM,
    SAME_HARDWARE,
    LIKENESS_COUNT
};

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
    /* A CPU's UUID is made up by its driver. */
    const bool is_cpu = string_equal(left->type, "cpu");
    const bool same_platform = string_equal(left->platform, right->platform);
    const bool same_uuid = !is_cpu && agree(left->uuid, right->uuid);
    const bool other_uuid = is_same_host && !is_cpu && differ(left->uuid, right->uuid);
    const bool other_hardware = other_uuid || (is_same_host && differ(left->pci, right->pci));
    TRY(string_equal(left->type, right->type) && left->simulated == right->simulated);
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
    case SAME_KIND_AND_PLATFORM:
        /* Only a new driver renames a GPU: under the old one, another name is another GPU. */
        return same_platform && !other_hardware &&
               (is_cpu ||
                (is_same_host && !string_equal(left->driver_version, right->driver_version)));
    default:
        return same_uuid || (is_same_host && !other_hardware && agree(left->pci, right->pci));
    }
}

bool matching_may_be_renamed(const struct identity *left, const struct identity *right)
{
    return are_alike(left, right, SAME_KIND_AND_PLATFORM, true);
}

static bool is_open(const struct candidate *candidate)
{
    return !candidate->partner && !candidate->is_ambiguous;
}

static void join(struct candidate *base, struct candidate *new)
{
    base->partner = new;
    new->partner = base;
}

static size_t count_alike(const struct matching *matching, const struct candidate *one,
                          const struct candidates *others, enum likeness likeness)
{
    size_t count = 0;
    FOR_EACH (const struct candidate, other, others)
        count += is_open(other) &&
                 are_alike(one->identity, other->identity, likeness, matching->is_same_host);
    return count;
}

static void join_the_unique(const struct matching *matching, enum likeness likeness)
{
    FOR_EACH (struct candidate, base, &matching->base)
        FOR_EACH (struct candidate, new, &matching->new)
            if (is_open(base) && is_open(new) &&
                are_alike(base->identity, new->identity, likeness, matching->is_same_host) &&
                count_alike(matching, base, &matching->new, likeness) == 1 &&
                count_alike(matching, new, &matching->base, likeness) == 1)
                join(base, new);
}

static void mark_the_ambiguous(const struct matching *matching)
{
    FOR_EACH (struct candidate, base, &matching->base)
        FOR_EACH (struct candidate, new, &matching->new)
            for (int likeness = 0; likeness < LIKENESS_COUNT && !base->partner && !new->partner;
                 likeness++)
                if (are_alike(base->identity, new->identity, (enum likeness)likeness,
                              matching->is_same_host))
                    base->is_ambiguous = new->is_ambiguous = true;
}

static MUST_CHECK bool find_selected(const struct candidates *candidates, const char *selector,
                                     struct candidate **selected, struct error *error)
{
    *selected = NULL;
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
    struct candidate *base = NULL;
    struct candidate *new = NULL;
    TRY(equals ||
        FAIL(error, ERROR_USAGE, "write BASE=NEW, each a device's id or part of its name"));
    TRY(find_selected(&matching->base, arena_format(arena, "%.*s", (int)(equals - pair), pair),
                      &base, error) &&
        find_selected(&matching->new, equals + 1, &new, error));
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
        TRY(join_by_hand(arena, matching, *pair, pairs_used, error) ||
            FAIL_IN(error, "--pair %s", *pair));
    for (int likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        join_the_unique(matching, (enum likeness)likeness);
    mark_the_ambiguous(matching);
    return arena_check(arena, error);
}
