/* pipeline: write, kernels, read. The check for held work is left out. */
#include <stdlib.h>
#include <string.h>

#include "bare.h"

enum variant { ASYNC, FLUSHED, BLOCKING, VARIANTS };
static const char *const variant_names[VARIANTS] = {"async", "flushed", "blocking"};
enum kind { WRITE, KERNEL, READ, KINDS };
static const char *const kind_names[KINDS] = {"write", "kernel", "read"};

struct step {
    enum kind kind;
    struct delay delay;
    cl_mem buffer;
    void *memory;
    size_t bytes;
};

struct pipeline {
    struct step steps[MOST_ITEMS];
    size_t count;
};

/* Reads write:BYTES, read:BYTES or kernel:GROUPS:NANOSECONDS. */
static struct step new_step(cl_command_queue queue, const char *text)
{
    struct step step = {WRITE};
    const size_t length = strcspn(text, ":");
    while (step.kind < KINDS && strncmp(text, kind_names[step.kind], length) != 0)
        step.kind++;
    char *end = NULL;
    const size_t size = text[length] ? strtoull(text + length + 1, &end, 10) : 0;
    if (step.kind == KINDS || size == 0 || (step.kind == KERNEL && *end != ':'))
        die("cannot read pipeline.steps at '%s'", text);
    if (step.kind == KERNEL) {
        step.delay =
            new_delay(queue, size, option("pipeline.group_size", 64), strtoull(end + 1, NULL, 10));
        return step;
    }
    step.bytes = size;
    step.memory = allocate(size, 1);
    step.buffer = new_buffer(size, NULL);
    CHECK(clEnqueueWriteBuffer, queue, step.buffer, CL_TRUE, 0, size, step.memory, 0, NULL, NULL);
    return step;
}

/* `events` is NULL without profiling. */
static double run_once(const struct pipeline *pipeline, cl_command_queue queue,
                       enum variant variant, cl_event *events)
{
    const int64_t begin_ns = now_ns();
    for (size_t i = 0; i < pipeline->count; i++) {
        const struct step *step = &pipeline->steps[i];
        cl_event *event = events ? &events[i] : NULL;
        if (step->kind == WRITE)
            CHECK(clEnqueueWriteBuffer, queue, step->buffer, variant == BLOCKING, 0, step->bytes,
                  step->memory, 0, NULL, event);
        else if (step->kind == READ)
            CHECK(clEnqueueReadBuffer, queue, step->buffer, variant == BLOCKING, 0, step->bytes,
                  step->memory, 0, NULL, event);
        else
            enqueue(queue, &step->delay.launch, event);
        if (variant == FLUSHED)
            CHECK(clFlush, queue);
    }
    CHECK(clFinish, queue);
    return (double)(now_ns() - begin_ns);
}

static void time_unprofiled(const struct pipeline *pipeline, cl_command_queue queue,
                            enum variant variant, size_t runs)
{
    double *totals = new_samples(runs);
    run_once(pipeline, queue, variant, NULL);
    for (size_t i = 0; i < runs; i++)
        totals[i] = run_once(pipeline, queue, variant, NULL);
    print_median(totals, runs, "pipeline.%s.total_unprofiled", variant_names[variant]);
}

static void print_steps(const struct pipeline *pipeline, enum variant variant,
                        const struct stamps *stamps, size_t runs)
{
    for (size_t i = 0; i < pipeline->count; i++) {
        const bool is_last = i + 1 == pipeline->count;
        double *durations = new_samples(runs);
        double *idles = new_samples(runs);
        for (size_t run = 0; run < runs; run++) {
            const struct stamps *step = &stamps[run * pipeline->count + i];
            durations[run] = (double)(step->end - step->start);
            idles[run] = is_last ? 0 : (double)(step[1].start - step->end);
        }
        const char *kind = kind_names[pipeline->steps[i].kind];
        print_median(durations, runs, "pipeline.%s.%zu_%s.duration", variant_names[variant], i + 1,
                     kind);
        print_median(idles, is_last ? 0 : runs, "pipeline.%s.%zu_%s.idle_after",
                     variant_names[variant], i + 1, kind);
    }
}

static void time_profiled(const struct pipeline *pipeline, cl_command_queue queue,
                          enum variant variant, size_t runs)
{
    double *totals = new_samples(runs);
    struct stamps *stamps = allocate(runs * pipeline->count, sizeof *stamps);
    cl_event events[EVENT_BATCH + MOST_ITEMS];
    run_once(pipeline, queue, variant, events);
    release_events(events, pipeline->count);
    for (size_t run = 0, live = 0, kept = 0; run < runs; run++) {
        totals[run] = run_once(pipeline, queue, variant, events + live);
        live += pipeline->count;
        if (live < EVENT_BATCH && run + 1 < runs)
            continue;
        for (size_t i = 0; i < live; i++)
            stamps[kept++] = stamps_of(events[i]);
        release_events(events, live);
        live = 0;
    }
    print_median(totals, runs, "pipeline.%s.total", variant_names[variant]);
    print_steps(pipeline, variant, stamps, runs);
    free(stamps);
}

static void release_step(const struct step *step)
{
    if (step->kind == KERNEL)
        release_delay(&step->delay);
    else
        CHECK(clReleaseMemObject, step->buffer);
    free(step->memory);
}

void run_pipeline(void)
{
    const size_t runs = option("pipeline.samples", 30);
    const char *text =
        option_text("pipeline.steps",
                    "write:4096,kernel:150:5000,kernel:120:100000,kernel:190:40000,read:4096");
    cl_command_queue plain = new_queue(0);
    cl_command_queue profiling = new_queue(CL_QUEUE_PROFILING_ENABLE);
    struct pipeline pipeline = {0};
    for (; *text && pipeline.count < MOST_ITEMS; text += *text == ',') {
        pipeline.steps[pipeline.count++] = new_step(plain, text);
        text += strcspn(text, ",");
    }
    for (size_t turn = 0; turn < VARIANTS; turn++) {
        const enum variant variant = (enum variant)in_turn(turn, VARIANTS);
        for (size_t half = 0; half < 2; half++) {
            if (in_turn(half, 2) == 0)
                time_profiled(&pipeline, profiling, variant, runs);
            else
                time_unprofiled(&pipeline, plain, variant, runs);
        }
    }
    for (size_t i = 0; i < pipeline.count; i++)
        release_step(&pipeline.steps[i]);
    CHECK(clReleaseCommandQueue, profiling);
    CHECK(clReleaseCommandQueue, plain);
}
