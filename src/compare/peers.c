#include "compare/peers.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"

/* A margin is about 1.8 standard errors, so this is about seven. */
#define USUAL_MARGINS 4
enum { FEWEST_PEERS = 10 };

struct usual_margin {
    const char *name;
    const struct compared_result *example;
    double log_ratio; /* NaN with too few peers. */
};

LIST_TYPE(usual_margins, struct usual_margin);

static double margin_among_peers(struct arena *arena, const struct comparison *comparison,
                                 const char *name, const struct compared_result *example)
{
    struct numbers margins = {0};
    FOR_EACH (const struct compared_device, peer, &comparison->devices) {
        const struct compared_result *result =
            string_equal(peer->name, name)
                ? compared_results_find(&peer->results, example->id, example->statistic)
                : NULL;
        if (result && result->ratio_high > 0)
            LIST_PUSH(arena, &margins, log(result->ratio_high / result->ratio));
    }
    return margins.count >= FEWEST_PEERS ? median_in_place(margins.items, margins.count)
                                         : (double)NAN;
}

static double usual_margin(struct arena *arena, const struct comparison *comparison,
                           struct usual_margins *known, const char *name,
                           const struct compared_result *result)
{
    FOR_EACH (const struct usual_margin, margin, known)
        if (margin->example->statistic == result->statistic &&
            string_equal(margin->example->id, result->id) && string_equal(margin->name, name))
            return margin->log_ratio;
    const struct usual_margin margin = {name, result,
                                        margin_among_peers(arena, comparison, name, result)};
    LIST_PUSH(arena, known, margin);
    return margin.log_ratio;
}

void peers_review_changes(struct arena *arena, struct comparison *comparison)
{
    struct usual_margins known = {0};
    FOR_EACH (struct compared_device, device, &comparison->devices) {
        FOR_EACH (struct compared_result, result, &device->results) {
            if (!compared_result_changed(result) ||
                !(fabs(log(result->ratio)) <
                  USUAL_MARGINS * usual_margin(arena, comparison, &known, device->name, result)))
                continue;
            result->verdict = VERDICT_INCONCLUSIVE;
            result->reason = "within the noise of this result across the fleet; `cllatency check` "
                             "on this host would settle it";
            if (result->statistic == STATISTIC_MEDIAN &&
                string_equal(device->moved_most, result->id))
                device->moved_most = NULL;
        }
    }
}
