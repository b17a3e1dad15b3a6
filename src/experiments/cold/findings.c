#include "experiments/findings.h"

#include <math.h>

#define WARM_UP_RATIO 1.5
#define WARM_UP_NS (250 * NS_PER_US)

void cold_findings(const struct finder *finder)
{
    const double cached_ns = median_of(finder, "cold.cached.first_launch");
    const double uncached_ns = median_of(finder, "cold.uncached.first_launch");
    const double second_ns = median_of(finder, "cold.cached.second_launch");
    const double threshold_ns = fmax(WARM_UP_RATIO * second_ns, second_ns + WARM_UP_NS);
    const double first_ns = cached_ns >= threshold_ns ? cached_ns : uncached_ns;
    if (!(first_ns >= threshold_ns))
        return;

    const char *without_cache = "";
    if (helped(uncached_ns, cached_ns))
        without_cache = say(finder, " (%s with an empty kernel cache)", DURATION(uncached_ns));

    const struct finding finding = {
        .id = "warm_up",
        .summary = say(finder, "A process's first launch takes %s%s, and its second %s.",
                       DURATION(cached_ns), without_cache, DURATION(second_ns)),
        .advice =
            say(finder, "Launch each kernel once before anything that is timed or urgent: %s here.",
                change_text(finder, first_ns, second_ns)),
        .time_lost_ns = first_ns - second_ns,
    };
    add_finding(finder, finding,
                "cold.cached.first_launch,cold.uncached.first_launch,cold.cached.second_launch");
}
