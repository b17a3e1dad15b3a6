#include "compare/confirmation.h"

#include <math.h>

#include "compare/outcome.h"

#define REFUTED "only one of two measurements showed it, and the other rules it out"

static bool is_refuted(const struct compared_result *result, const struct compared_device *other)
{
    const struct compared_result *again =
        compared_results_find(&other->results, result->id, result->statistic);
    if (!again)
        return false;

    /* That a result is missing or has failed is refuted by any figure. */
    if (result->verdict != VERDICT_REGRESSED)
        return !isnan(again->new);
    return again->verdict == VERDICT_UNCHANGED || again->verdict == VERDICT_IMPROVED;
}

void withdraw_refuted(struct comparison *comparison, const struct comparison *other)
{
    FOR_EACH (struct compared_device, device, &comparison->devices) {
        const struct compared_device *again = comparison_find_device(other, device->id);
        if (!again || again->results.count == 0)
            continue;

        if (device->results.count == 0 && verdict_is_bad(device->verdict)) {
            device->verdict = VERDICT_INCONCLUSIVE;
            device->reason = REFUTED;
        }

        FOR_EACH (struct compared_result, result, &device->results) {
            if (verdict_is_bad(result->verdict) && is_refuted(result, again)) {
                result->verdict = VERDICT_INCONCLUSIVE;
                result->reason = REFUTED;
            }
        }
    }
    comparison_sum_up(comparison);
}
