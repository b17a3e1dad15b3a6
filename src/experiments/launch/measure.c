/* Launches, waits and reads back, and keeps every stamp. */
#include "experiments/measure.h"

struct launch {
    cl_command_queue queue;
    struct copy copy; /* Only its kernel, unless `copies`. */
    bool copies;
};

static MUST_CHECK bool prepare(struct bench *bench, struct launch *launch)
{
    const size_t items = count_of(bench, "launch.items");
    const size_t group_size = count_of(bench, "launch.group_size");
    TRY(open_queue(bench, PROFILING_QUEUE, &launch->queue));

    if (!launch->copies) {
        TRY(create_chosen_kernel(bench, "launch.kernel", "launch.delay", launch->queue,
                                 &launch->copy.kernel));
        return kernel_shape(bench, &launch->copy.kernel, items / group_size, group_size);
    }

    TRY(bench_step(bench, "building the copy kernel"));
    TRY(copy_build(bench, 0, &launch->copy));
    return copy_attach_buffers(bench, launch->queue, &launch->copy, items, group_size);
}

static MUST_CHECK bool launch_and_verify(struct bench *bench, const struct launch *launch)
{
    TRY(kernel_record(bench, launch->queue, &launch->copy.kernel));
    if (launch->copies)
        TRY(copy_verify(bench, launch->queue, &launch->copy));
    return true;
}

static MUST_CHECK bool warm_up(struct bench *bench, const struct launch *launch)
{
    TRY(bench_step(bench, "warming up"));
    for (size_t left = count_of(bench, "launch.warm_up"); left > 0; left--) {
        TRY(launch_and_verify(bench, launch));
        TRY(commands_release(bench, bench->error));
    }
    return true;
}

/* The first launches pay for the new source and for the pause between blocks, and are not kept. */
static MUST_CHECK bool run_block(struct bench *bench, struct launch *launch, size_t launches,
                                 struct command_table *table)
{
    TRY(between_blocks(bench));
    if (launch->copies)
        TRY(copy_change_source(bench, launch->queue, &launch->copy));

    const size_t unkept = warm_up_launches(bench);
    for (size_t i = 0; i < unkept + launches; i++)
        TRY(launch_and_verify(bench, launch));
    return commands_collect(bench, unkept, table);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const struct properties *values = &bench->job->values;
    const size_t samples = count_of(bench, "launch.samples");
    struct measurement *round_trip;
    struct measurement *enqueue;
    struct command_table *table;
    TRY(open_result(bench, &round_trip, samples, "launch.round_trip"));
    TRY(open_result(bench, &enqueue, samples, "launch.enqueue"));
    TRY(open_table(bench, &table, "", properties_text(values, "launch.kernel"), samples));

    struct launch launch = {.copies = parameter_has(values, "launch.kernel", "copy")};
    TRY(prepare(bench, &launch));
    TRY(warm_up(bench, &launch));

    TRY(bench_step(bench, "timing launches"));
    while (table->rows.count < samples) {
        const size_t first = table->rows.count;
        TRY(run_block(bench, &launch, at_most(samples - first, BLOCK_LAUNCHES), table));

        for (size_t i = first; i < table->rows.count; i++) {
            const struct command_row *row = &table->rows.items[i];
            add_sample(round_trip, round_trip_ns(row));
            add_sample(enqueue, (double)(row->host_enqueued - row->host_begin));
        }
    }
    return true;
}

const struct experiment_method launch_method = {measure};
