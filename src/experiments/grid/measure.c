/* The empty kernel is launched over more and more groups. */
#include "experiments/measure.h"

#include "experiments/grid/grid.h"

struct grid {
    cl_command_queue plain_queue;
    cl_command_queue profiling_queue;
    struct kernel kernel;
};

static MUST_CHECK bool time_size(struct bench *bench, struct grid *grid, size_t groups)
{
    const size_t samples = count_of(bench, "grid.samples");
    struct measurement *by_host;
    struct command_table *table;
    TRY(open_result(bench, &by_host, samples, "grid.groups_%zu.host", groups));
    TRY(open_table(bench, &table, arena_format(bench->arena, GRID_VARIANT, groups), "empty",
                   samples));
    TRY(bench_step(bench, "timing %zu groups", groups));
    TRY(kernel_shape_at_most(bench, &grid->kernel, groups, count_of(bench, "grid.group_size")));

    TRY(time_each(bench, grid->plain_queue, &grid->kernel, samples, by_host));

    while (table->rows.count < samples) {
        TRY(begin_block(bench, grid->profiling_queue, &grid->kernel, true));
        for (size_t left = at_most(samples - table->rows.count, BLOCK_LAUNCHES); left > 0; left--)
            TRY(kernel_record(bench, grid->profiling_queue, &grid->kernel));
        TRY(commands_collect(bench, 0, table));
    }
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct grid grid;
    TRY(bench_step(bench, "creating queues"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &grid.plain_queue));
    TRY(bench_queue(bench, PROFILING_QUEUE, &grid.profiling_queue));

    TRY(kernel_create_empty(bench, &grid.kernel));
    TRY(kernel_shape_at_most(bench, &grid.kernel, 1, count_of(bench, "grid.group_size")));
    observe(bench, "", "group_size", (double)grid.kernel.group_size);

    const struct number_set sizes = parameter_items(&bench->job->values, "grid.groups");
    for (size_t turn = 0; turn < sizes.count; turn++) {
        const double groups = sizes.items[rotated(bench, turn, sizes.count)];
        if (!grid_is_too_long(&bench->job->values, groups))
            TRY(time_size(bench, &grid, (size_t)groups));
    }
    return true;
}

const struct experiment_method grid_method = {measure};
