#pragma once

#include "model/comparison.h"

struct usual_variance {
    const char *model;
    const struct compared_result *example;
    double variance;
};

LIST_TYPE(usual_variances, struct usual_variance);

/* The median variance of this result among the devices of one name; zero with fewer than ten.
 * Without the cache, which starts empty, a change on every device would take quadratic time. */
double fleet_usual_variance(struct arena *arena, const struct compared_devices *devices,
                            const char *model, const struct compared_result *result,
                            struct usual_variances *cache);

/* Adds a verdict for each device name that was compared on five hosts or more, with the hosts as
 * the replicates. It sees a small change that is everywhere, which no single device could show. The
 * devices must be in the order of their hosts. Check the arena afterwards. */
void fleet_add_models(struct arena *arena, struct comparison *comparison);
