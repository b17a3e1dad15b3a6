#include "compare/compare.h"

#include "base/string.h"
#include "compare/outcome.h"
#include "compare/verdicts/fleet.h"
#include "compare/verdicts/judge.h"
#include "compare/verdicts/pair.h"
#include "compare/verdicts/peers.h"

static bool has_result_like(const struct side *side, const char *pattern)
{
    FOR_EACH (const struct source, source, &side->sources)
        FOR_EACH (const struct run, run, &source->runs)
            FOR_EACH (const struct figure, figure, &run->figures)
                if (string_matches_glob(figure->kind->id, pattern))
                    return true;
    return false;
}

/* A device on which no test could have failed must not pass for unchanged. */
static void check_coverage(struct arena *arena, struct comparison *comparison,
                           const struct compared_device *device)
{
    bool was_tested = false;
    FOR_EACH (const struct compared_result, result, &device->results) {
        if (result->role == ROLE_INFO)
            continue;
        if (result->base_values.count >= FEWEST_REPLICATES &&
            result->new_values.count >= FEWEST_REPLICATES)
            return;
        was_tested |= result->base_values.count > 0;
    }

    if (was_tested)
        ADD_PROBLEM(arena, comparison,
                    "%s on %s has fewer than five processes a side (%zu and %zu)", device->name,
                    device->host, device->base_processes, device->new_processes);
    else
        ADD_PROBLEM(arena, comparison, "no result of %s on %s could be compared", device->name,
                    device->host);
}

bool compare_sides(struct arena *arena, struct sides *sides, const struct compare_options *options,
                   struct comparison *comparison, struct error *error)
{
    *comparison = (struct comparison){
        .format = COMPARISON_FORMAT,
        .format_version = COMPARISON_FORMAT_VERSION,
        .threshold = options->threshold,
    };
    FOR_EACH (const char *, problem, &sides->problems)
        LIST_PUSH(arena, &comparison->problems, *problem);

    struct pairs pairs = {0};
    TRY(pair_sides(arena, sides, options, comparison, &pairs, error));
    FOR_EACH (const char *, note, &sides->notes)
        LIST_PUSH(arena, &comparison->notes, *note);

    pairs_compare(arena, &pairs, options, &comparison->devices);
    peers_review_changes(arena, comparison);
    fleet_add_models(arena, comparison);

    FOR_EACH (const char *, pattern, &options->only)
        if (!has_result_like(&sides->base, *pattern))
            ADD_PROBLEM(arena, comparison, "--only %s matches no result of the baseline", *pattern);
    FOR_EACH (const struct pair, pair, &pairs)
        check_coverage(arena, comparison, &comparison->devices.items[pair->position]);
    if (pairs.count == 0)
        ADD_PROBLEM(arena, comparison, "no device could be compared");

    comparison_sum_up(comparison);
    return arena_check(arena, error);
}
