#include "compare/phases.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

static double siblings_delta(const struct run *run, const struct compared_results *results,
                             const struct figure_kind *part, enum statistic statistic)
{
    double delta = 0;
    FOR_EACH (const struct figure, figure, &run->figures) {
        const bool is_sibling =
            figure->kind != part && string_equal(figure->kind->part_of, part->part_of);
        const struct compared_result *sibling =
            is_sibling ? compared_results_find(results, figure->kind->id, statistic) : NULL;
        delta += sibling ? sibling->delta : 0;
    }
    return delta;
}

void phases_excuse_moved_time(struct arena *arena, const struct run *run,
                              struct compared_results *results)
{
    FOR_EACH (struct compared_result, result, results) {
        const struct figure *figure =
            compared_result_changed(result) ? run_find_figure(run, result->id, 0) : NULL;
        if (!figure || !figure->kind->split_varies)
            continue;
        const struct compared_result *whole =
            compared_results_find(results, figure->kind->part_of, result->statistic);
        const double offset =
            -siblings_delta(run, results, figure->kind, result->statistic) / result->delta;
        /* Tails do not add up, so a part's tail counts only together with the whole's. */
        if (whole && whole->verdict != result->verdict &&
            (offset >= 0.5 || result->statistic == STATISTIC_P99)) {
            result->verdict = VERDICT_NOT_COMPARED;
            result->reason =
                arena_format(arena, "%s moved %s this part of %s, which is what counts",
                             number_duration(fabs(result->delta)).text,
                             result->delta > 0 ? "into" : "out of", whole->id);
        }
    }
}

static bool has_changed_part(const struct run *run, const struct compared_results *results,
                             const char *id)
{
    FOR_EACH (const struct figure, figure, &run->figures) {
        const struct compared_result *part =
            string_equal(figure->kind->part_of, id)
                ? compared_results_find(results, figure->kind->id, STATISTIC_MEDIAN)
                : NULL;
        if (part && (compared_result_changed(part) || has_changed_part(run, results, part->id)))
            return true;
    }
    return false;
}

static bool is_phase(const struct run *run, const struct figure_kind *kind)
{
    FOR_EACH (const struct figure, figure, &run->figures)
        if (figure->kind->split_varies && string_equal(figure->kind->experiment, kind->experiment))
            return true;
    return false;
}

const char *phases_moved_most(const struct run *run, const struct compared_results *results)
{
    const struct compared_result *most = NULL;
    bool most_is_phase = false;
    FOR_EACH (const struct compared_result, result, results) {
        const bool is_eligible = compared_result_changed(result) && result->role != ROLE_INFO &&
                                 result->statistic == STATISTIC_MEDIAN && result->unit == UNIT_NS;
        const struct figure *figure = is_eligible ? run_find_figure(run, result->id, 0) : NULL;
        if (!figure || has_changed_part(run, results, result->id))
            continue;
        const bool phase = is_phase(run, figure->kind);
        if (!most || phase > most_is_phase ||
            (phase == most_is_phase && fabs(result->delta) > fabs(most->delta))) {
            most = result;
            most_is_phase = phase;
        }
    }
    return most ? most->id : NULL;
}
