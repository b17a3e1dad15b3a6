/* Where does write, kernels, read lose time? Each step's duration, and the idle time after it. */
#include <string.h>

#include "base/string.h"
#include "experiments/held_work.h"
#include "experiments/pipeline/steps.h"

static const struct variant {
    const char *name;
    bool flushes;
    cl_bool blocks;
} variants[] = {
    {"async", false, CL_FALSE}, {"flushed", true, CL_FALSE}, {"blocking", false, CL_TRUE}};

struct stage {
    struct delay delay;
    cl_mem buffer;
    void *memory;
};

struct pipeline {
    struct bench *bench;
    struct recording *recording;
    struct pipeline_steps steps;
    struct stage stages[MAX_PIPELINE_STEPS];
    cl_command_queue plain_queue;
    cl_command_queue profiling_queue;
};

static MUST_CHECK bool read_steps(struct bench *bench, struct pipeline_steps *steps)
{
    return pipeline_steps_parse(properties_text(&bench->job->values, "pipeline.steps"), steps,
                                bench->error);
}

static bool is_wanted(const struct bench *bench, const struct variant *variant)
{
    return string_list_has(properties_text(&bench->job->values, "pipeline.variants"), ',',
                           variant->name);
}

static const char *step_name(struct bench *bench, const struct pipeline_steps *steps, size_t step)
{
    return arena_format(bench->arena, "%zu_%s", step + 1, step_kind_names[steps->items[step].kind]);
}

static void declare_variant(struct bench *bench, struct recording *recording,
                            const struct pipeline_steps *steps, const char *variant)
{
    struct arena *arena = bench->arena;
    const char *series = arena_format(arena, "pipeline.%s", variant);
    const char *total_id = arena_format(arena, "%s.total", series);
    declare(bench, recording,
            (struct declaration){
                .label = arena_format(arena, "%s, total", variant),
                .description =
                    "From the first enqueue until clFinish returns, with an event for each step",
                .series = "pipeline.total"},
            "%s", total_id);
    declare(bench, recording,
            (struct declaration){.label = arena_format(arena, "%s, unprofiled", variant),
                                 .description = "The same without profiling or events",
                                 .series = "pipeline.total"},
            "%s.total_unprofiled", series);
    declare(
        bench, recording,
        (struct declaration){
            .label = arena_format(arena, "%s, idle share", variant),
            .description = "The share of first START to last END in which no step ran",
            .clock = ON_EVENT_CLOCK,
            .unit = UNIT_RATIO,
            .role = ROLE_INFO,
            .derivation = {.source = FROM_IDLE_SHARE, .input = variant, .period = steps->count}},
        "%s.idle_share", series);
    for (size_t i = 0; i < steps->count; i++) {
        const char *name = step_name(bench, steps, i);
        struct declaration part = {
            .label = arena_format(arena, "%zu %s", i + 1, step_kind_names[steps->items[i].kind]),
            .description = "START to END of the step",
            .clock = ON_EVENT_CLOCK,
            .part_of = total_id,
            .series = series,
            .derivation = {FROM_SPAN, variant, STAMP_START, STAMP_END, .period = steps->count,
                           .first = i, .rows = 1},
        };
        declare(bench, recording, part, "%s.%s.duration", series, name);
        part.label = arena_format(arena, "idle after %s", part.label);
        part.description = "From the step's END to the next one's START";
        part.derivation = (struct derivation){
            FROM_SPAN,  variant,   STAMP_END, STAMP_START, .period = steps->count,
            .first = i, .rows = 1, .reach = 1};
        if (i + 1 < steps->count)
            declare(bench, recording, part, "%s.%s.idle_after", series, name);
    }
}

static void declare_pipeline(struct bench *bench, struct recording *recording)
{
    struct pipeline_steps steps;
    if (!read_steps(bench, &steps))
        return; /* Measuring fails with the same error. */
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        if (is_wanted(bench, &variants[i]))
            declare_variant(bench, recording, &steps, variants[i].name);
    declare_held_work(bench, recording);
}

static MUST_CHECK bool prepare_kernel(struct pipeline *pipeline, size_t index)
{
    struct bench *bench = pipeline->bench;
    const struct pipeline_step *step = &pipeline->steps.items[index];
    struct delay *delay = &pipeline->stages[index].delay;
    double actual_ns = 0;
    TRY(delay_create(bench, delay));
    TRY(kernel_shape_at_most(bench, &delay->kernel, step->size,
                             count_of(bench, "pipeline.group_size")));
    TRY(delay_set_and_measure(bench, pipeline->plain_queue, delay, step->duration_ns, &actual_ns));
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        observe_delay(bench, pipeline->recording,
                      arena_format(bench->arena, "pipeline.%s.%s.duration", variants[i].name,
                                   step_name(bench, &pipeline->steps, index)),
                      actual_ns);
    return true;
}

static MUST_CHECK bool prepare_transfer(struct bench *bench, struct stage *stage, size_t bytes)
{
    TRY(bench_buffer(bench, bytes, NULL, &stage->buffer));
    stage->memory = arena_alloc(bench->arena, bytes, 1);
    TRY(stage->memory || FAIL_MEMORY(bench->error));
    memset(stage->memory, 1, bytes);
    return true;
}

static MUST_CHECK bool prepare(struct pipeline *pipeline)
{
    struct bench *bench = pipeline->bench;
    TRY(bench_step(bench, "creating queues") && read_steps(bench, &pipeline->steps));
    TRY(bench_queue(bench, (struct queue_kind){0}, &pipeline->plain_queue));
    TRY(bench_queue(bench, (struct queue_kind){.profiling = true}, &pipeline->profiling_queue));
    for (size_t i = 0; i < pipeline->steps.count; i++) {
        const struct pipeline_step *step = &pipeline->steps.items[i];
        struct stage *stage = &pipeline->stages[i];
        if (step->kind == STEP_KERNEL) {
            TRY(prepare_kernel(pipeline, i));
            continue;
        }
        TRY(prepare_transfer(bench, stage, step->size));
        TRY(CL_CALL(bench->error, clEnqueueWriteBuffer, pipeline->plain_queue, stage->buffer,
                    CL_TRUE, 0, step->size, stage->memory, 0, NULL, NULL));
    }
    return queue_finish(bench, pipeline->plain_queue);
}

static bool enqueue_step(const struct pipeline *pipeline, cl_command_queue queue, size_t index,
                         cl_bool blocks, cl_event *event)
{
    const struct pipeline_step *step = &pipeline->steps.items[index];
    const struct stage *stage = &pipeline->stages[index];
    struct error *error = pipeline->bench->error;
    if (step->kind == STEP_WRITE)
        return CL_CALL(error, clEnqueueWriteBuffer, queue, stage->buffer, blocks, 0, step->size,
                       stage->memory, 0, NULL, event);
    if (step->kind == STEP_READ)
        return CL_CALL(error, clEnqueueReadBuffer, queue, stage->buffer, blocks, 0, step->size,
                       stage->memory, 0, NULL, event);
    return kernel_enqueue(pipeline->bench, queue, &stage->delay.kernel, event);
}

static MUST_CHECK bool run_once(const struct pipeline *pipeline, const struct variant *variant,
                                bool profiling, double *total_ns)
{
    struct bench *bench = pipeline->bench;
    cl_command_queue queue = profiling ? pipeline->profiling_queue : pipeline->plain_queue;
    struct command *commands = &bench->commands[bench->command_count];
    for (size_t i = 0; i < pipeline->steps.count; i++) {
        struct command *command = command_next(bench);
        command->row.name = (uint32_t)i;
        command->row.host_begin = clock_now_ns();
        TRY(enqueue_step(pipeline, queue, i, variant->blocks, profiling ? &command->event : NULL));
        TRY(!variant->flushes || queue_flush(bench, queue));
        command->row.host_enqueued = clock_now_ns();
    }
    TRY(queue_finish(bench, queue));
    const int64_t done_ns = clock_now_ns();
    for (size_t i = 0; i < pipeline->steps.count; i++)
        commands[i].row.host_done = done_ns;
    *total_ns = (double)(done_ns - commands[0].row.host_begin);
    return bench_pulse(bench, done_ns);
}

/* Profiled if there is a table. */
static MUST_CHECK bool time_runs(const struct pipeline *pipeline, const struct variant *variant,
                                 struct command_table *table)
{
    struct bench *bench = pipeline->bench;
    const size_t samples = count_of(bench, "pipeline.samples");
    struct measurement *out = open_result(bench, pipeline->recording, samples, "pipeline.%s.%s",
                                          variant->name, table ? "total" : "total_unprofiled");
    double total_ns = 0;
    TRY(out && bench_step(bench, "%s%s", variant->name, table ? ", profiled" : ""));
    TRY(run_once(pipeline, variant, table != NULL, &total_ns) &&
        commands_release(bench, bench->error));
    for (size_t i = 0; i < samples; i++) {
        TRY(run_once(pipeline, variant, table != NULL, &total_ns));
        add_sample(out, total_ns);
        if (commands_are_due(bench) || i + 1 == samples)
            TRY(table ? commands_collect(bench, 0, table) : commands_release(bench, bench->error));
    }
    return true;
}

static MUST_CHECK bool time_variant(const struct pipeline *pipeline, const struct variant *variant)
{
    struct bench *bench = pipeline->bench;
    struct command_table *table =
        open_table(bench, pipeline->recording, variant->name, step_name(bench, &pipeline->steps, 0),
                   count_of(bench, "pipeline.samples") * pipeline->steps.count);
    TRY(table);
    for (size_t i = 1; i < pipeline->steps.count; i++)
        LIST_PUSH(bench->arena, &table->names, step_name(bench, &pipeline->steps, i));
    for (size_t turn = 0; turn < 2; turn++)
        TRY(time_runs(pipeline, variant, rotated(bench, turn, 2) == 0 ? table : NULL));
    return true;
}

static MUST_CHECK bool measure_pipeline(struct bench *bench, struct recording *recording)
{
    struct pipeline pipeline = {.bench = bench, .recording = recording};
    TRY(prepare(&pipeline));
    for (size_t turn = 0; turn < COUNT_OF(variants); turn++) {
        const struct variant *variant = &variants[rotated(bench, turn, COUNT_OF(variants))];
        TRY(!is_wanted(bench, variant) || time_variant(&pipeline, variant));
    }
    return measure_held_work(bench, recording, pipeline.plain_queue);
}

const struct experiment pipeline_experiment = {"pipeline", declare_pipeline, measure_pipeline};
