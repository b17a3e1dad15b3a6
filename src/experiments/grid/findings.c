#include "experiments/findings.h"

#include <math.h>

#define MANY_GROUPS 4096.0
#define GRID_NS (5 * NS_PER_US)

void grid_findings(const struct finder *finder)
{
    const char *clock = result_of(finder, "grid.per_group.event") ? "event" : "host";
    const double per_group_ns = median_of(finder, say(finder, "grid.per_group.%s", clock));
    const double fixed_ns = median_of(finder, say(finder, "grid.fixed.%s", clock));

    /* The sizes are in ascending order. */
    const char *series = say(finder, "grid.%s", clock);
    const struct result *fewest = NULL;
    const struct result *most = NULL;
    FOR_EACH (const struct result, point, &finder->device->results) {
        if (!is_in_series(point, series) || isnan(point->x))
            continue;
        if (!fewest)
            fewest = point;
        most = point;
    }

    const bool groups_cost = per_group_ns * MANY_GROUPS >= fmax(fixed_ns, GRID_NS);
    if (!groups_cost || !most || !helped(most->median, fewest->median))
        return;

    const struct finding finding = {
        .id = "grid_cost",
        .summary = say(finder, "An empty kernel costs %s plus %s for each group, by the %s clock.",
                       DURATION(fixed_ns), DURATION(per_group_ns), clock),
        .advice =
            say(finder,
                "Launch fewer groups that each do more: %s from %s to %s here. To time a launch "
                "alone, use one group.",
                change_text(finder, most->median, fewest->median), most->label, fewest->label),
        .time_lost_ns = RANKING_LAUNCHES * per_group_ns * fmin(MANY_GROUPS, most->x),
    };
    add_finding(
        finder, finding,
        say(finder, "grid.per_group.%s,grid.fixed.%s,%s,%s", clock, clock, fewest->id, most->id));
}
