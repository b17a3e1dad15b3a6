/* Runs the steps of pipeline.steps in one queue, with and without profiling. Analysis takes each
 * step's duration, and the idle time after it, from the stamps. */
#include <math.h>
#include <string.h>

#include "experiments/measure.h"
#include "experiments/pipeline/steps.h"

static const struct variant {
    const char *name;
    bool flushes;
    cl_bool blocks;
} variants[] = {
    {"async", false, CL_FALSE},
    {"flushed", true, CL_FALSE},
    {"blocking", false, CL_TRUE},
};

/* What one step works with. */
struct stage {
    struct delay delay;
    double work_ns;
    cl_mem buffer;
    void *memory;
};

struct pipeline {
    struct pipeline_steps steps;
    struct stage stages[MAX_PIPELINE_STEPS];
    cl_command_queue plain_queue;
    cl_command_queue profiling_queue;
};

static MUST_CHECK bool prepare_kernel(struct bench *bench, cl_command_queue queue,
                                      const struct pipeline_step *step, struct stage *stage)
{
    struct delay *delay = &stage->delay;
    TRY(delay_create(bench, delay));
    TRY(kernel_shape_at_most(bench, &delay->kernel, step->size,
                             count_of(bench, "pipeline.group_size")));
    TRY(delay_set_and_measure(bench, queue, delay, step->duration_ns, &stage->work_ns));

    for (size_t i = 0; i < COUNT_OF(variants); i++)
        observe_delay(
            bench,
            arena_format(bench->arena, "pipeline.%s.%s.duration", variants[i].name, step->name),
            stage->work_ns);
    return true;
}

/* The memory on both sides is touched now, so that no page fault lands in a timed region. */
static MUST_CHECK bool prepare_transfer(struct bench *bench, cl_command_queue queue, size_t bytes,
                                        struct stage *stage)
{
    TRY(bench_buffer(bench, bytes, NULL, &stage->buffer));
    stage->memory = arena_alloc(bench->arena, bytes, 1);
    if (!stage->memory)
        return FAIL_MEMORY(bench->error);

    memset(stage->memory, 1, bytes);
    return CL_CALL(bench->error, clEnqueueWriteBuffer, queue, stage->buffer, CL_TRUE, 0, bytes,
                   stage->memory, 0, NULL, NULL);
}

static MUST_CHECK bool prepare(struct bench *bench, struct pipeline *pipeline)
{
    TRY(open_queues(bench, &pipeline->plain_queue, &pipeline->profiling_queue));

    for (size_t i = 0; i < pipeline->steps.count; i++) {
        const struct pipeline_step *step = &pipeline->steps.items[i];
        if (step->kind == STEP_KERNEL)
            TRY(prepare_kernel(bench, pipeline->plain_queue, step, &pipeline->stages[i]));
        else
            TRY(prepare_transfer(bench, pipeline->plain_queue, step->size, &pipeline->stages[i]));
    }
    return queue_finish(bench, pipeline->plain_queue);
}

static MUST_CHECK bool enqueue_step(struct bench *bench, cl_command_queue queue,
                                    const struct pipeline_step *step, const struct stage *stage,
                                    cl_bool blocks, cl_event *event)
{
    if (step->kind == STEP_WRITE)
        return CL_CALL(bench->error, clEnqueueWriteBuffer, queue, stage->buffer, blocks, 0,
                       step->size, stage->memory, 0, NULL, event);
    if (step->kind == STEP_READ)
        return CL_CALL(bench->error, clEnqueueReadBuffer, queue, stage->buffer, blocks, 0,
                       step->size, stage->memory, 0, NULL, event);
    return kernel_enqueue(bench, queue, &stage->delay.kernel, event);
}

static MUST_CHECK bool run_once(struct bench *bench, const struct pipeline *pipeline,
                                const struct variant *variant, bool profiling)
{
    cl_command_queue queue = profiling ? pipeline->profiling_queue : pipeline->plain_queue;
    for (size_t i = 0; i < pipeline->steps.count; i++) {
        struct command *command = command_next(bench);
        cl_event *event = profiling ? &command->event : NULL;
        command->row.name = (uint32_t)i;

        command->row.host_begin = clock_now_ns();
        TRY(enqueue_step(bench, queue, &pipeline->steps.items[i], &pipeline->stages[i],
                         variant->blocks, event));
        if (variant->flushes)
            TRY(queue_flush(bench, queue));
        command->row.host_enqueued = clock_now_ns();
    }

    TRY(queue_finish_as(bench, queue, variant->flushes ? WAIT_FLUSHED_FINISH : WAIT_FINISH));
    return commands_mark_done(bench, pipeline->steps.count);
}

/* The runs are profiled if there is a table for their stamps. */
static MUST_CHECK bool time_runs(struct bench *bench, const struct pipeline *pipeline,
                                 const struct variant *variant, struct command_table *table)
{
    const size_t samples = count_of(bench, "pipeline.samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "pipeline.%s.%s", variant->name,
                    table ? "total" : "total_unprofiled"));

    double work_ns = 0;
    for (size_t i = 0; i < pipeline->steps.count; i++)
        work_ns += fmin(pipeline->stages[i].work_ns, pipeline->steps.items[i].duration_ns);
    expect_work(bench, out, work_ns);

    /* The first run warms up. */
    TRY(bench_step(bench, "%s%s", variant->name, table ? ", profiled" : ""));
    TRY(between_blocks(bench));
    TRY(run_once(bench, pipeline, variant, table != NULL));
    TRY(commands_release(bench, bench->error));

    for (size_t i = 0; i < samples; i++) {
        const struct command *first = &bench->commands[bench->command_count];
        TRY(run_once(bench, pipeline, variant, table != NULL));
        add_sample(out, round_trip_ns(&first->row));
        if (commands_are_due(bench))
            TRY(commands_collect(bench, 0, table));
    }
    return commands_collect(bench, 0, table);
}

static MUST_CHECK bool time_variant(struct bench *bench, const struct pipeline *pipeline,
                                    const struct variant *variant)
{
    const struct pipeline_steps *steps = &pipeline->steps;
    const size_t rows = count_of(bench, "pipeline.samples") * steps->count;
    struct command_table *table;
    TRY(open_table(bench, &table, variant->name, arena_copy(bench->arena, steps->items[0].name),
                   rows));
    for (size_t i = 1; i < steps->count; i++)
        LIST_PUSH(bench->arena, &table->names, arena_copy(bench->arena, steps->items[i].name));

    for (size_t turn = 0; turn < 2; turn++)
        TRY(time_runs(bench, pipeline, variant, rotated(bench, turn, 2) == 0 ? table : NULL));
    return true;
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
    struct pipeline pipeline = {pipeline_steps_of(&bench->job->values)};
    TRY(prepare(bench, &pipeline));

    for (size_t turn = 0; turn < COUNT_OF(variants); turn++) {
        const struct variant *variant = &variants[rotated(bench, turn, COUNT_OF(variants))];
        if (parameter_has(&bench->job->values, "pipeline.variants", variant->name))
            TRY(time_variant(bench, &pipeline, variant));
    }
    return measure_held_work(bench, pipeline.plain_queue);
}

const struct experiment_method pipeline_method = {measure};
