/* Where does one launch's time go? Launch, wait, read back, and keep every stamp. */
#include "base/string.h"
#include "device/copy.h"
#include "experiments/phases.h"

struct launcher {
    cl_command_queue queue;
    struct copy copy; /* Only its kernel, unless `copies`. */
    bool copies;
};

static void declare_launch(struct bench *bench, struct recording *recording)
{
    declare(
        bench, recording,
        (struct declaration){.label = "round trip",
                             .description = "From before the enqueue call until clFinish returns",
                             .role = ROLE_PRIMARY},
        "launch.round_trip");
    declare_phases(
        bench, recording,
        (struct phased_launch){
            .variant = "", .whole_id = "launch.round_trip", .prefix = "launch", .period = 1});
    declare(bench, recording,
            (struct declaration){.label = "enqueue call",
                                 .description = "The host's time inside clEnqueueNDRangeKernel",
                                 .role = ROLE_PRIMARY},
            "launch.enqueue");
}

static MUST_CHECK bool prepare(struct bench *bench, struct recording *recording,
                               struct launcher *launcher)
{
    const size_t items = count_of(bench, "launch.items");
    const size_t group_size = count_of(bench, "launch.group_size");
    TRY(bench_step(bench, "creating a queue"));
    TRY(bench_queue(bench, (struct queue_kind){.profiling = true}, &launcher->queue));
    if (!launcher->copies)
        return create_chosen_kernel(bench, recording, launcher->queue, &launcher->copy.kernel) &&
               kernel_shape(bench, &launcher->copy.kernel, items / group_size, group_size);
    TRY(bench_step(bench, "building the copy kernel"));
    return copy_build(bench, 0, &launcher->copy) &&
           copy_attach_buffers(bench, launcher->queue, &launcher->copy, items, group_size);
}

static MUST_CHECK bool launch_and_verify(struct bench *bench, const struct launcher *launcher)
{
    TRY(kernel_record(bench, launcher->queue, &launcher->copy.kernel));
    return !launcher->copies || copy_verify(bench, launcher->queue, &launcher->copy);
}

static MUST_CHECK bool warm_up(struct bench *bench, const struct launcher *launcher)
{
    TRY(bench_step(bench, "warming up"));
    for (size_t left = count_of(bench, "launch.warm_up"); left > 0; left--)
        TRY(launch_and_verify(bench, launcher) && commands_release(bench, bench->error));
    return true;
}

/* The first launch pays for the new source and for the pause between batches, and is not kept. */
static MUST_CHECK bool run_batch(struct bench *bench, struct launcher *launcher, size_t launches,
                                 struct command_table *table)
{
    TRY(!launcher->copies || copy_change_source(bench, launcher->queue, &launcher->copy));
    for (size_t i = 0; i < 1 + launches; i++)
        TRY(launch_and_verify(bench, launcher));
    return commands_collect(bench, 1, table);
}

static MUST_CHECK bool measure_launch(struct bench *bench, struct recording *recording)
{
    const char *kernel_name = properties_text(&bench->job->values, "launch.kernel");
    const size_t samples = count_of(bench, "launch.samples");
    struct launcher launcher = {.copies = string_equal(kernel_name, "copy")};
    struct measurement *round_trip = open_result(bench, recording, samples, "launch.round_trip");
    struct measurement *enqueue = open_result(bench, recording, samples, "launch.enqueue");
    struct command_table *table = open_table(bench, recording, "", kernel_name, samples);
    TRY(round_trip && enqueue && table);
    TRY(prepare(bench, recording, &launcher) && warm_up(bench, &launcher));

    TRY(bench_step(bench, "timing launches"));
    while (table->rows.count < samples) {
        const size_t left = samples - table->rows.count;
        TRY(run_batch(bench, &launcher, left < COMMAND_BATCH ? left : COMMAND_BATCH, table));
    }
    FOR_EACH (const struct command_row, row, &table->rows) {
        add_sample(round_trip, (double)(row->host_done - row->host_begin));
        add_sample(enqueue, (double)(row->host_enqueued - row->host_begin));
    }
    return true;
}

const struct experiment launch_experiment = {"launch", declare_launch, measure_launch};
