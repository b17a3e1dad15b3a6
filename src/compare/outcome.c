/* What the verdicts of a comparison add up to. */
#include "compare/internal.h"
#include <math.h>

static enum verdict more_severe(enum verdict left, enum verdict right)
{
    static const int severity[VERDICT_COUNT] = {
        [VERDICT_UNCHANGED] = 1, [VERDICT_INCONCLUSIVE] = 2, [VERDICT_IMPROVED] = 3,
        [VERDICT_MISSING] = 4,   [VERDICT_FAILED] = 5,       [VERDICT_REGRESSED] = 6,
    };
    return severity[left] >= severity[right] ? left : right;
}

/* Doubt counts only among the decisive results. */
static enum verdict sum_up_results(const struct compared_results *results, bool *conclusive)
{
    enum verdict verdict = VERDICT_NOT_COMPARED;
    bool is_blind = false;
    FOR_EACH (const struct compared_result, result, results) {
        if (result->role == ROLE_INFO ||
            (result->verdict == VERDICT_INCONCLUSIVE && !result->decisive))
            continue;

        verdict = more_severe(verdict, result->verdict);
        is_blind |= compared_result_is_blind(result);
        *conclusive &= result->verdict != VERDICT_INCONCLUSIVE && !is_blind;
    }
    return is_blind && verdict == VERDICT_UNCHANGED ? VERDICT_INCONCLUSIVE : verdict;
}

/* That of its noisiest decisive result. NaN if one of them was measured too seldom to have any. */
static double resolution_of(const struct compared_results *results)
{
    double resolution = NAN;
    FOR_EACH (const struct compared_result, result, results) {
        if (result->decisive && isnan(result->delta_low) && !compared_result_is_blind(result))
            return NAN;
        resolution = fmax(resolution, result->resolution);
    }
    return resolution;
}

void comparison_sum_up(struct comparison *comparison)
{
    comparison->complete = comparison->problems.count == 0;
    comparison->conclusive = true;
    comparison->verdict = VERDICT_NOT_COMPARED;

    FOR_EACH (struct compared_device, device, &comparison->devices) {
        if (device->results.count > 0)
            device->verdict = sum_up_results(&device->results, &comparison->conclusive);
        device->resolution = resolution_of(&device->results);
        comparison->conclusive &= device->verdict != VERDICT_INCONCLUSIVE;
        comparison->verdict = more_severe(comparison->verdict, device->verdict);
    }

    FOR_EACH (struct compared_model, model, &comparison->models) {
        model->verdict = sum_up_results(&model->results, &comparison->conclusive);
        comparison->verdict = more_severe(comparison->verdict, model->verdict);
    }

    if (verdict_is_bad(comparison->verdict))
        comparison->verdict = VERDICT_REGRESSED;
    if (comparison->verdict == VERDICT_UNCHANGED && !comparison->complete)
        comparison->verdict = VERDICT_INCONCLUSIVE;
}

enum outcome comparison_outcome(const struct comparison *comparison, enum strictness strictness)
{
    if (comparison->verdict == VERDICT_REGRESSED) {
        if (strictness == STRICTNESS_BISECT && !comparison_measured_regression(comparison))
            return OUTCOME_UNDECIDED;
        return OUTCOME_REGRESSION;
    }

    if (!comparison->complete || comparison->verdict == VERDICT_NOT_COMPARED)
        return OUTCOME_UNDECIDED;
    if (!comparison->conclusive && strictness != STRICTNESS_DEFAULT)
        return OUTCOME_UNDECIDED;
    return OUTCOME_PASS;
}
