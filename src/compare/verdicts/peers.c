#include "compare/verdicts/peers.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

/* A margin of error is about 1.8 standard errors, so this is about seven. */
#define USUAL_MARGINS 4
enum { FEWEST_PEERS = 10 };

/* The median margin of error of one result, among the devices of one name. */
struct usual_margin {
    const char *name;
    const struct compared_result *example;
    double log_ratio; /* NaN with too few peers. */
};

LIST_TYPE(usual_margins, struct usual_margin);

static double median_margin(struct arena *arena, const struct comparison *comparison,
                            const char *name, const struct compared_result *example)
{
    struct numbers margins = {0};
    FOR_EACH (const struct compared_device, peer, &comparison->devices) {
        if (!string_equal(peer->name, name))
            continue;

        const struct compared_result *result =
            compared_results_find(&peer->results, example->id, example->statistic);
        if (result && result->ratio_high > 0)
            LIST_PUSH(arena, &margins, log(result->ratio_high / result->ratio));
    }

    if (margins.count < FEWEST_PEERS)
        return NAN;
    return median_in_place(margins.items, margins.count);
}

/* Without the cache, a change on every device would take quadratic time. */
static double usual_margin(struct arena *arena, const struct comparison *comparison,
                           struct usual_margins *cache, const char *name,
                           const struct compared_result *result)
{
    FOR_EACH (const struct usual_margin, cached, cache)
        if (cached->example->statistic == result->statistic &&
            string_equal(cached->example->id, result->id) && string_equal(cached->name, name))
            return cached->log_ratio;

    const double log_ratio = median_margin(arena, comparison, name, result);
    LIST_PUSH(arena, cache, ((struct usual_margin){name, result, log_ratio}));
    return log_ratio;
}

static void put_down_to_noise(struct compared_device *device, struct compared_result *result)
{
    result->verdict = VERDICT_INCONCLUSIVE;
    result->reason = "within the noise of this result across the fleet; `cllatency check` on this "
                     "host would settle it";

    if (result->statistic == STATISTIC_MEDIAN && string_equal(device->moved_most, result->id))
        device->moved_most = NULL;
}

void peers_review_changes(struct arena *arena, struct comparison *comparison)
{
    struct usual_margins cache = {0};
    FOR_EACH (struct compared_device, device, &comparison->devices) {
        FOR_EACH (struct compared_result, result, &device->results) {
            if (!compared_result_changed(result))
                continue;

            const double margin = usual_margin(arena, comparison, &cache, device->name, result);
            if (fabs(log(result->ratio)) < USUAL_MARGINS * margin)
                put_down_to_noise(device, result);
        }
    }
}
