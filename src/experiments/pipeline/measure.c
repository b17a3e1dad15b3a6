/* Each step's duration, and the idle time after it. */
#include "experiments/measure.h"

#include <math.h>
#include <string.h>

#include "experiments/pipeline/measure_held_work.h"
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

/* Both sides are touched now, so that no page fault lands in a timed region. */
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
    TRY(bench_step(bench, "creating queues"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &pipeline->plain_queue));
    TRY(bench_queue(bench, PROFILING_QUEUE, &pipeline->profiling_queue));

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

/* Profiled if there is a table. */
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
