/* Launches the empty kernel over more and more groups. */
#include "experiments/measure.h"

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
    if (by_host->result.status == RESULT_SKIPPED)
        return true;

    TRY(open_table(bench, &table, arena_format(bench->arena, "groups_%zu", groups), "empty",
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
    TRY(open_queues(bench, &grid.plain_queue, &grid.profiling_queue));

    TRY(kernel_create_empty(bench, &grid.kernel));
    TRY(kernel_shape_at_most(bench, &grid.kernel, 1, count_of(bench, "grid.group_size")));
    observe(bench, "", "group_size", (double)grid.kernel.group_size);

    const struct number_set sizes = parameter_items(&bench->job->values, "grid.groups");
    for (size_t turn = 0; turn < sizes.count; turn++)
        TRY(time_size(bench, &grid, (size_t)sizes.items[rotated(bench, turn, sizes.count)]));
    return true;
}

const struct experiment_method grid_method = {measure};
