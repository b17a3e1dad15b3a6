/* Plays the steps of pipeline.steps as a workload, with and without profiling. Analysis takes each
 * step's duration, and the idle time after it, from the stamps. */
#include <math.h>

#include "experiments/pipeline/steps.h"
#include "experiments/workload/player.h"

static const char *const variants[] = {"async", "flushed", "blocking"};

/* Notes how long each kernel really runs, and gives the least that all of them take. */
static MUST_CHECK bool check_kernels(struct bench *bench, cl_command_queue queue,
                                     const struct pipeline_steps *steps, double *work_ns)
{
    for (const struct pipeline_step *step = steps->items; step < steps->items + steps->count;
         step++) {
        if (step->kind != STEP_LAUNCH)
            continue;

        struct delay delay;
        double actual_ns = 0;
        TRY(delay_create(bench, &delay));
        TRY(kernel_shape_at_most(bench, &delay.kernel, step->size,
                                 count_of(bench, "pipeline.group_size")));
        TRY(delay_set_and_measure(bench, queue, &delay, step->duration_ns, &actual_ns));
        *work_ns += fmin(actual_ns, step->duration_ns);

        for (size_t i = 0; i < COUNT_OF(variants); i++)
            observe_delay(
                bench,
                arena_format(bench->arena, "pipeline.%s.%s.duration", variants[i], step->name),
                actual_ns);
    }
    return true;
}

/* The runs are profiled if there is a table for their stamps. */
static MUST_CHECK bool time_runs(struct player *player, struct measurement *out,
                                 struct command_table *table)
{
    struct bench *bench = player->bench;
    const struct pass pass = {1, table != NULL, .rows = table ? player->workload->commands : 0};
    TRY(bench_step(bench, "%s", out->result.label));
    TRY(between_blocks(bench));

    /* The first run warms up. */
    TRY(player_play(player, pass, &(double){0}));
    TRY(player_collect(player, NULL));

    for (size_t i = 0; i < count_of(bench, "pipeline.samples"); i++) {
        double elapsed_ns = 0;
        TRY(player_play(player, pass, &elapsed_ns));
        add_sample(out, elapsed_ns);
        if (commands_are_due(&player->lanes->bench))
            TRY(player_collect(player, table));
    }
    return player_collect(player, table);
}

static MUST_CHECK bool time_variant(struct bench *bench, const struct pipeline_steps *steps,
                                    const char *variant, double work_ns)
{
    struct kernel shape;
    TRY(kernel_shape_at_most(bench, &shape, 1, count_of(bench, "pipeline.group_size")));
    struct workload *workload = arena_alloc(bench->arena, 1, sizeof *workload);
    TRY(arena_check(bench->arena, bench->error));
    *workload = pipeline_workload(bench->arena, steps, variant, shape.group_size);
    TRY(workload_check(bench->arena, workload, bench->error));

    const size_t objects_before = bench->objects.count;
    const size_t samples = count_of(bench, "pipeline.samples");
    struct player *player;
    struct command_table *table;
    TRY(player_create(bench, workload, &player));
    TRY(open_table(bench, &table, variant, arena_copy(bench->arena, steps->items[0].name),
                   samples * steps->count));
    for (size_t i = 1; i < steps->count; i++)
        LIST_PUSH(bench->arena, &table->names, arena_copy(bench->arena, steps->items[i].name));

    for (size_t turn = 0; turn < 2; turn++) {
        const bool is_profiled = rotated(bench, turn, 2) == 0;
        struct measurement *out;
        TRY(open_result(bench, &out, samples, "pipeline.%s.%s", variant,
                        is_profiled ? "total" : "total_unprofiled"));
        expect_work(bench, out, work_ns);
        TRY(time_runs(player, out, is_profiled ? table : NULL));
    }

    /* Here each step has a name of its own. */
    for (size_t row = 0; row < table->rows.count; row++)
        table->rows.items[row].name = (uint32_t)(row % steps->count);
    return bench_release_since(bench, objects_before, bench->error);
}

/* The last part asks whether the driver holds work until a flush. The host enqueues a kernel, and
 * sleeps for longer than that takes. If the driver held it, all of it remains to be waited for. */

#define KERNEL_NS (500 * NS_PER_US)
enum { TRIALS = 3 };

struct trials {
    bool flushes;
    struct measurement *out;
    double completed; /* How often the kernel was done when the host came back. */
};

static MUST_CHECK bool run_trial(struct bench *bench, cl_command_queue queue,
                                 const struct kernel *kernel, struct trials *trials)
{
    const double pause_ns = 4 * KERNEL_NS + 5 * fmax(bench->job->profile.speed.launch_ns, 0);
    cl_event *event = &command_next(bench)->event;
    TRY(kernel_enqueue(bench, queue, kernel, event));
    const int64_t enqueued_ns = clock_now_ns();
    if (trials->flushes)
        TRY(queue_flush(bench, queue));
    const int64_t flushed_ns = clock_now_ns();

    clock_sleep_ns((int64_t)pause_ns);

    /* On some drivers asking for the status flushes. So it is asked only once, and timed. */
    cl_int status = CL_QUEUED;
    const int64_t back_ns = clock_now_ns();
    TRY(event_status(bench, *event, &status));
    TRY(queue_finish_as(bench, queue, trials->flushes ? WAIT_FLUSHED_FINISH : WAIT_FINISH));
    const int64_t done_ns = clock_now_ns();

    add_sample(trials->out, (double)(flushed_ns - enqueued_ns + done_ns - back_ns));
    if (status == CL_COMPLETE)
        trials->completed++;
    return bench_pulse(bench, done_ns);
}

static MUST_CHECK bool measure_held_work(struct bench *bench, cl_command_queue queue)
{
    struct trials kinds[] = {{.flushes = false}, {.flushes = true}};
    TRY(open_result(bench, &kinds[0].out, TRIALS, "pipeline.hold.unflushed"));
    TRY(open_result(bench, &kinds[1].out, TRIALS, "pipeline.hold.flushed"));

    struct delay delay;
    TRY(delay_create(bench, &delay));
    TRY(delay_set_duration(bench, &delay, KERNEL_NS));
    TRY(bench_step(bench, "looking for held work"));
    TRY(kernel_warm_up(bench, queue, &delay.kernel, true));

    for (size_t i = 0; i < TRIALS * COUNT_OF(kinds); i++)
        TRY(run_trial(bench, queue, &delay.kernel, &kinds[i % COUNT_OF(kinds)]));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        observe(bench, kinds[i].out->result.id, "completed_share", kinds[i].completed / TRIALS);
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const struct pipeline_steps steps = pipeline_steps_of(&bench->job->values);
    cl_command_queue queue;
    double work_ns = 0;
    TRY(open_queue(bench, PLAIN_QUEUE, &queue));
    TRY(check_kernels(bench, queue, &steps, &work_ns));

    for (size_t turn = 0; turn < COUNT_OF(variants); turn++) {
        const char *variant = variants[rotated(bench, turn, COUNT_OF(variants))];
        if (parameter_has(&bench->job->values, "pipeline.variants", variant))
            TRY(time_variant(bench, &steps, variant, work_ns));
    }
    return measure_held_work(bench, queue);
}

const struct experiment_method pipeline_method = {measure};
