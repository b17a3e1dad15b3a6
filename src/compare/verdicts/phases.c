#include "compare/verdicts/phases.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

const struct figure *phases_find_whole(const struct run *run, const struct figure_kind *kind)
{
    const struct figure *whole = NULL;
    while (kind->part_of) {
        const struct figure *next = run_find_figure(run, kind->part_of, 0);
        if (!next)
            break;
        whole = next;
        kind = next->kind;
    }
    return whole;
}

const struct compared_result *phases_find_part(const struct compared_results *results,
                                               const struct figure *figure, const char *whole_id,
                                               enum statistic statistic)
{
    if (!string_equal(figure->kind->part_of, whole_id))
        return NULL;
    return compared_results_find(results, figure->kind->id, statistic);
}

/* Whether the other parts took up at least half of this part's change. */
static bool is_offset_by_siblings(const struct run *run, const struct compared_results *results,
                                  const struct compared_result *part, const char *whole_id)
{
    double siblings_delta = 0;
    FOR_EACH (const struct figure, figure, &run->figures) {
        const struct compared_result *sibling =
            phases_find_part(results, figure, whole_id, part->statistic);
        if (sibling && sibling != part)
            siblings_delta += sibling->delta;
    }
    return -siblings_delta / part->delta >= 0.5;
}

void phases_excuse_moved_time(struct arena *arena, const struct run *run,
                              struct compared_results *results)
{
    FOR_EACH (struct compared_result, part, results) {
        if (!compared_result_changed(part))
            continue;
        const struct figure *figure = run_find_figure(run, part->id, 0);
        if (!figure || !figure->kind->split_varies)
            continue;

        const struct compared_result *whole =
            compared_results_find(results, figure->kind->part_of, part->statistic);
        if (!whole || whole->verdict == part->verdict)
            continue;

        /* Tails do not add up, so a part's tail counts only together with the whole's. */
        if (part->statistic == STATISTIC_P99 ||
            is_offset_by_siblings(run, results, part, whole->id)) {
            part->verdict = VERDICT_NOT_COMPARED;
            part->reason = arena_format(arena, "%s moved %s this part of %s, which is what counts",
                                        number_duration(fabs(part->delta)).text,
                                        part->delta > 0 ? "into" : "out of", whole->id);
        }
    }
}

static bool has_changed_part(const struct run *run, const struct compared_results *results,
                             const char *id)
{
    FOR_EACH (const struct figure, figure, &run->figures) {
        const struct compared_result *part =
            phases_find_part(results, figure, id, STATISTIC_MEDIAN);
        if (part && (compared_result_changed(part) || has_changed_part(run, results, part->id)))
            return true;
    }
    return false;
}

/* The phases of a launch are the results of an experiment whose split varies among drivers. */
static bool is_phase(const struct run *run, const struct figure_kind *kind)
{
    FOR_EACH (const struct figure, figure, &run->figures)
        if (figure->kind->split_varies && string_equal(figure->kind->experiment, kind->experiment))
            return true;
    return false;
}

static const struct compared_result *
largest_change(const struct run *run, const struct compared_results *results, bool among_phases)
{
    const struct compared_result *largest = NULL;
    FOR_EACH (const struct compared_result, result, results) {
        const bool is_info = result->role == ROLE_INFO && !result->explains_span;
        if (!compared_result_changed(result) || is_info || result->statistic != STATISTIC_MEDIAN ||
            result->unit != UNIT_NS)
            continue;

        /* A part that changed says more than its whole. */
        const struct figure *figure = run_find_figure(run, result->id, 0);
        if (!figure || is_phase(run, figure->kind) != among_phases ||
            has_changed_part(run, results, result->id))
            continue;

        if (!largest || fabs(result->delta) > fabs(largest->delta))
            largest = result;
    }
    return largest;
}

const char *phases_moved_most(const struct run *run, const struct compared_results *results)
{
    const struct compared_result *largest = largest_change(run, results, true);
    if (!largest)
        largest = largest_change(run, results, false);
    return largest ? largest->id : NULL;
}
