/* `grid` asks how the cost of an empty kernel grows with its number of work-groups. */
#include <math.h>

#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"grid.groups", "1,8,64,512,4096,32768,262144", "the sizes", TYPE_COUNTS, USE_SELECTS, 1,
     0x1p22},
    {"grid.group_size", "512", "items in a group, or the device's most", GROUP_SIZE},
    {"grid.longest", "2ms", "skip sizes that would take longer", TYPE_DURATION, USE_SELECTS, 1e3,
     LONGEST_DELAY_NS},
    {"grid.samples", "20", "launches of each size", SAMPLE_COUNT},
    {"grid.most_groups", .type = TYPE_COUNT, USE_DERIVED, 1, 0x1p32},
    {0},
};

/* Before the plan has been fitted to a device, grid.most_groups is NaN and no size is too long. */
static bool is_too_long(const struct properties *values, double groups)
{
    return groups > properties_number(values, "grid.most_groups");
}

static void fit_device(const struct fitting *fitting, const struct speed_profile *speed)
{
    const double groups =
        floor(properties_number(fitting->values, "grid.longest") / speed->group_ns);
    properties_set_number(fitting->arena, fitting->values, "grid.most_groups",
                          fmax(1, fmin(0x1p32, groups)));
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set sizes = parameter_items(values, "grid.groups");
    const double samples = properties_number(values, "grid.samples");
    struct cost cost = {0, 0};
    for (size_t i = 0; i < sizes.count && !is_too_long(values, sizes.items[i]); i++) {
        const double pair_ns =
            speed->launch_ns + speed->profiled_launch_ns + 2 * sizes.items[i] * speed->group_ns;
        cost.time_ns += (samples + WARM_UP_LAUNCHES) * pair_ns;
        cost.values += samples * (ROW_VALUES + 2);
    }
    return cost;
}

static void declare_curve(const struct declaring *out, enum result_clock clock,
                          const char *description)
{
    const char *clock_name = result_clock_names[clock];
    const char *series = FORMAT(out, "grid.%s", clock_name);
    const struct number_set sizes = parameter_items(out->values, "grid.groups");
    for (size_t i = 0; i < sizes.count; i++) {
        const size_t groups = (size_t)sizes.items[i];
        struct declaration point = {
            .id = FORMAT(out, "grid.groups_%zu.%s", groups, clock_name),
            .label = counted(out, sizes.items[i], "group"),
            .description = description,
            .clock = clock,
            .series = series,
            .x = sizes.items[i],
            .x_unit = "groups",
            .status = is_too_long(out->values, sizes.items[i]) ? RESULT_SKIPPED : RESULT_OK,
            .reason = "would take longer than grid.longest on this device",
        };
        if (clock == ON_EVENT_CLOCK)
            point.derivation = each_row(FORMAT(out, "groups_%zu", groups), STAMP_START, STAMP_END);
        declare(out, point);
    }

    DECLARE(out, FORMAT(out, "grid.fixed.%s", clock_name), "fixed cost",
            "Intercept of a robust line through the sizes' medians", clock, .series = series,
            .derivation = {FROM_FIT_FIXED, series});
    DECLARE(out, FORMAT(out, "grid.per_group.%s", clock_name), "cost per group",
            "Slope of that line", clock, .series = series, .derivation = {FROM_FIT_SLOPE, series});
}

static void declare_results(const struct declaring *out)
{
    declare_curve(out, ON_EVENT_CLOCK, "START to END of the empty kernel");
    declare_curve(out, ON_HOST_CLOCK,
                  "A launch of the empty kernel and clFinish, without profiling");
}

#define MANY_GROUPS 4096.0
#define GRID_NS (5 * NS_PER_US)

static void find(const struct finder *finder)
{
    const char *clock = result_of(finder, "grid.per_group.event") ? "event" : "host";
    const double per_group_ns = median_of(finder, say(finder, "grid.per_group.%s", clock));
    const double fixed_ns = median_of(finder, say(finder, "grid.fixed.%s", clock));

    const struct rise curve = ends_of(finder, say(finder, "grid.%s", clock));
    const struct result *fewest = curve.first;
    const struct result *most = curve.last;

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

const struct experiment_spec grid_spec = {
    .name = "grid",
    .question = "Why is an empty kernel not free?",
    .answers = {"grid.fixed.event,grid.fixed.host,grid.groups_1.host",
                "grid.per_group.event,grid.per_group.host,grid.groups_*.host"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_THROUGHPUT,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
    .fit_device = fit_device,
};
