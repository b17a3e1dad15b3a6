/* Why is an empty kernel not free? It is launched over more and more groups. */
#include "experiments/estimates.h"
#include "experiments/experiment.h"

struct grid {
    cl_command_queue plain_queue;
    cl_command_queue profiling_queue;
    struct kernel kernel;
};

static bool is_too_long(const struct bench *bench, size_t groups)
{
    return (double)groups > properties_number(&bench->job->values, GRID_LIMIT_KEY);
}

static const char *variant_of(struct bench *bench, size_t groups)
{
    return arena_format(bench->arena, "groups_%zu", groups);
}

static void declare_curve(struct bench *bench, struct recording *recording, enum result_clock clock)
{
    const char *clock_name = result_clock_names[clock];
    const char *series = arena_format(bench->arena, "grid.%s", clock_name);
    const struct number_set sizes = parameter_items(&bench->job->values, "grid.groups");
    for (size_t i = 0; i < sizes.count; i++) {
        const size_t groups = (size_t)sizes.items[i];
        struct declaration point = {
            .label = arena_format(bench->arena, "%zu group%s", groups, groups == 1 ? "" : "s"),
            .description = clock == ON_EVENT_CLOCK
                               ? "START to END of the empty kernel"
                               : "A launch of the empty kernel and clFinish, without profiling",
            .clock = clock,
            .series = series,
            .x = sizes.items[i],
            .x_unit = "groups",
            .status = is_too_long(bench, groups) ? RESULT_SKIPPED : RESULT_OK,
            .reason = "would take longer than grid.longest on this device",
        };
        if (clock == ON_EVENT_CLOCK)
            point.derivation = each_row(variant_of(bench, groups), STAMP_START, STAMP_END);
        declare(bench, recording, point, "grid.groups_%zu.%s", groups, clock_name);
    }
    declare(
        bench, recording,
        (struct declaration){.label = "fixed cost",
                             .description = "Intercept of a robust line through the sizes' medians",
                             .clock = clock,
                             .series = series,
                             .derivation = {.source = FROM_FIT_FIXED, .input = series}},
        "grid.fixed.%s", clock_name);
    declare(bench, recording,
            (struct declaration){.label = "cost per group",
                                 .description = "Slope of that line",
                                 .clock = clock,
                                 .series = series,
                                 .derivation = {.source = FROM_FIT_SLOPE, .input = series}},
            "grid.per_group.%s", clock_name);
}

static void declare_grid(struct bench *bench, struct recording *recording)
{
    declare_curve(bench, recording, ON_EVENT_CLOCK);
    declare_curve(bench, recording, ON_HOST_CLOCK);
}

static MUST_CHECK bool time_size(struct bench *bench, struct recording *recording,
                                 struct grid *grid, size_t groups)
{
    const size_t samples = count_of(bench, "grid.samples");
    struct measurement *by_host =
        open_result(bench, recording, samples, "grid.groups_%zu.host", groups);
    struct command_table *table =
        open_table(bench, recording, variant_of(bench, groups), "empty", samples);
    TRY(by_host && table && bench_step(bench, "timing %zu groups", groups));
    TRY(kernel_shape_at_most(bench, &grid->kernel, groups, count_of(bench, "grid.group_size")));
    TRY(kernel_warm_up(bench, grid->plain_queue, &grid->kernel, false));
    TRY(time_launches(bench, grid->plain_queue, &grid->kernel, samples, by_host));
    TRY(kernel_warm_up(bench, grid->profiling_queue, &grid->kernel, true));
    for (size_t i = 0; i < samples; i++) {
        TRY(kernel_record(bench, grid->profiling_queue, &grid->kernel));
        TRY(!commands_are_due(bench) || commands_collect(bench, 0, table));
    }
    return commands_collect(bench, 0, table);
}

static MUST_CHECK bool measure_grid(struct bench *bench, struct recording *recording)
{
    struct grid grid;
    TRY(bench_step(bench, "creating queues") &&
        bench_queue(bench, (struct queue_kind){0}, &grid.plain_queue));
    TRY(bench_queue(bench, (struct queue_kind){.profiling = true}, &grid.profiling_queue));
    TRY(kernel_create_empty(bench, &grid.kernel));
    TRY(kernel_shape_at_most(bench, &grid.kernel, 1, count_of(bench, "grid.group_size")));
    observe(bench, recording, "", "group_size", (double)grid.kernel.group_size);
    const struct number_set sizes = parameter_items(&bench->job->values, "grid.groups");
    for (size_t turn = 0; turn < sizes.count; turn++) {
        const size_t groups = (size_t)sizes.items[rotated(bench, turn, sizes.count)];
        TRY(is_too_long(bench, groups) || time_size(bench, recording, &grid, groups));
    }
    return true;
}

const struct experiment grid_experiment = {"grid", declare_grid, measure_grid};
