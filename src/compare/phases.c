/* Results that are parts of one another. */
#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "compare/internal.h"

const struct compared_result *phases_find_part(const struct compared_results *results,
                                               const struct result *result, const char *whole_id,
                                               enum statistic statistic)
{
    if (!string_equal(result->part_of, whole_id))
        return NULL;
    return compared_results_find(results, result->id, statistic);
}

/* Whether the other parts took up at least half of this part's change. */
static bool is_offset_by_siblings(const struct results *all, const struct compared_results *results,
                                  const struct compared_result *part, const char *whole_id)
{
    double siblings_delta = 0;
    FOR_EACH (const struct result, figure, all) {
        const struct compared_result *sibling =
            phases_find_part(results, figure, whole_id, part->statistic);
        if (sibling && sibling != part)
            siblings_delta += sibling->delta;
    }
    return -siblings_delta / part->delta >= 0.5;
}

void phases_excuse_moved_time(struct arena *arena, const struct results *all,
                              struct compared_results *results)
{
    FOR_EACH (struct compared_result, part, results) {
        if (!compared_result_changed(part))
            continue;
        const struct result *figure = results_find(all, part->id);
        if (!figure || !figure->split_varies)
            continue;

        const struct compared_result *whole =
            compared_results_find(results, figure->part_of, part->statistic);
        if (!whole || whole->verdict == part->verdict)
            continue;

        /* Tails do not add up, so a part's tail counts only together with the whole's. */
        if (part->statistic == STATISTIC_P99 ||
            is_offset_by_siblings(all, results, part, whole->id)) {
            part->verdict = VERDICT_NOT_COMPARED;
            part->reason = arena_format(arena, "%s moved %s this part of %s, which is what counts",
                                        number_duration(fabs(part->delta)).text,
                                        part->delta > 0 ? "into" : "out of", whole->id);
        }
    }
}

static bool has_changed_part(const struct results *all, const struct compared_results *results,
                             const char *id)
{
    FOR_EACH (const struct result, figure, all) {
        const struct compared_result *part =
            phases_find_part(results, figure, id, STATISTIC_MEDIAN);
        if (part && (compared_result_changed(part) || has_changed_part(all, results, part->id)))
            return true;
    }
    return false;
}

/* The phases of a launch are the results of an experiment whose split varies among drivers. */
static bool is_phase(const struct results *all, const struct result *kind)
{
    FOR_EACH (const struct result, figure, all)
        if (figure->split_varies && string_equal(figure->experiment, kind->experiment))
            return true;
    return false;
}

static const struct compared_result *
largest_change(const struct results *all, const struct compared_results *results, bool among_phases)
{
    const struct compared_result *largest = NULL;
    FOR_EACH (const struct compared_result, result, results) {
        const bool is_info = result->role == ROLE_INFO && !result->explains_span;
        if (!compared_result_changed(result) || is_info || result->statistic != STATISTIC_MEDIAN ||
            result->unit != UNIT_NS)
            continue;

        /* A part that changed says more than its whole. */
        const struct result *figure = results_find(all, result->id);
        if (!figure || is_phase(all, figure) != among_phases ||
            has_changed_part(all, results, result->id))
            continue;

        if (!largest || fabs(result->delta) > fabs(largest->delta))
            largest = result;
    }
    return largest;
}

const char *phases_moved_most(const struct results *all, const struct compared_results *results)
{
    const struct compared_result *largest = largest_change(all, results, true);
    if (!largest)
        largest = largest_change(all, results, false);
    return largest ? largest->id : NULL;
}
