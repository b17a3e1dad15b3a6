#include "experiments/grid/grid.h"

#include <math.h>

static const struct parameter parameters[] = {
    {"grid.groups", "1,8,64,512,4096,32768,262144", "the sizes", TYPE_COUNTS, USE_SELECTS, 1,
     0x1p22},
    {"grid.group_size", "512", "items in a group, or the device's most", TYPE_COUNT, USE_DEFINES, 1,
     MOST_GROUP_SIZE},
    {"grid.longest", "2ms", "skip sizes that would take longer", TYPE_DURATION, USE_SELECTS, 1e3,
     LONGEST_DELAY_NS},
    {"grid.samples", "20", "launches of each size", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {"grid.most_groups", .type = TYPE_COUNT, USE_DERIVED, 1, 0x1p32},
    {0},
};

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
    for (size_t i = 0; i < sizes.count && !grid_is_too_long(values, sizes.items[i]); i++) {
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
    const char *series = arena_format(out->arena, "grid.%s", clock_name);
    const struct number_set sizes = parameter_items(out->values, "grid.groups");
    for (size_t i = 0; i < sizes.count; i++) {
        const size_t groups = (size_t)sizes.items[i];
        struct declaration point = {
            .label = arena_format(out->arena, "%zu group%s", groups, groups == 1 ? "" : "s"),
            .description = description,
            .clock = clock,
            .series = series,
            .x = sizes.items[i],
            .x_unit = "groups",
            .status = grid_is_too_long(out->values, sizes.items[i]) ? RESULT_SKIPPED : RESULT_OK,
            .reason = "would take longer than grid.longest on this device",
        };
        if (clock == ON_EVENT_CLOCK)
            point.derivation =
                each_row(arena_format(out->arena, GRID_VARIANT, groups), STAMP_START, STAMP_END);
        declare(out, point, "grid.groups_%zu.%s", groups, clock_name);
    }

    declare(out,
            (struct declaration){"fixed cost",
                                 "Intercept of a robust line through the sizes' medians", clock,
                                 .series = series, .derivation = {FROM_FIT_FIXED, series}},
            "grid.fixed.%s", clock_name);
    declare(out,
            (struct declaration){"cost per group", "Slope of that line", clock, .series = series,
                                 .derivation = {FROM_FIT_SLOPE, series}},
            "grid.per_group.%s", clock_name);
}

static void declare_results(const struct declaring *out)
{
    declare_curve(out, ON_EVENT_CLOCK, "START to END of the empty kernel");
    declare_curve(out, ON_HOST_CLOCK,
                  "A launch of the empty kernel and clFinish, without profiling");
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
    .fit_device = fit_device,
};
