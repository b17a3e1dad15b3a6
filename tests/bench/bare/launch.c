/* cold and launch: the copy kernel on a profiling queue, read back after each launch. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bare.h"

enum { ROUND_TRIP, ENQUEUE, TO_START, TO_SUBMIT, FROM_SUBMIT, RUN, OUTSIDE, FIGURES };
static const char *const figure_names[FIGURES] = {
    "round_trip",      "enqueue",      "queued_to_start", "queued_to_submit",
    "submit_to_start", "start_to_end", "outside_stamps"};

struct copier {
    cl_command_queue queue;
    struct launch launch;
    cl_mem from, to;
    cl_uint *sent, *back;
    size_t bytes;
};

struct timed_launch {
    cl_event event;
    int64_t begin_ns, enqueued_ns, done_ns;
};

static struct launch new_copy_launch(size_t items, size_t group_size)
{
    static cl_program program;
    if (!program)
        program = build("kernel void copy(global const uint *from, global uint *to)\n"
                        "{ to[get_global_id(0)] = from[get_global_id(0)]; }",
                        "");
    return new_launch(program, "copy", items / group_size, group_size);
}

static struct copier new_copier(cl_command_queue queue, struct launch launch)
{
    struct copier copier = {queue, launch, .sent = allocate(launch.items, sizeof(cl_uint)),
                            .back = allocate(launch.items, sizeof(cl_uint)),
                            .bytes = launch.items * sizeof(cl_uint)};
    for (size_t i = 0; i < launch.items; i++)
        copier.sent[i] = (cl_uint)i + 1;
    copier.from = new_buffer(copier.bytes, NULL);
    copier.to = new_buffer(copier.bytes, NULL);
    CHECK(clEnqueueWriteBuffer, queue, copier.to, CL_TRUE, 0, copier.bytes, copier.back, 0, NULL,
          NULL);
    CHECK(clEnqueueWriteBuffer, queue, copier.from, CL_TRUE, 0, copier.bytes, copier.sent, 0, NULL,
          NULL);
    CHECK(clFinish, queue);
    CHECK(clSetKernelArg, launch.kernel, 0, sizeof(cl_mem), &copier.from);
    CHECK(clSetKernelArg, launch.kernel, 1, sizeof(cl_mem), &copier.to);
    return copier;
}

static void release_copier(const struct copier *copier)
{
    CHECK(clReleaseMemObject, copier->to);
    CHECK(clReleaseMemObject, copier->from);
    CHECK(clReleaseKernel, copier->launch.kernel);
    CHECK(clReleaseCommandQueue, copier->queue);
    free(copier->sent);
    free(copier->back);
}

static struct timed_launch copy_once(const struct copier *copier)
{
    struct timed_launch timed = {.begin_ns = now_ns()};
    enqueue(copier->queue, &copier->launch, &timed.event);
    timed.enqueued_ns = now_ns();
    CHECK(clFinish, copier->queue);
    timed.done_ns = now_ns();
    CHECK(clEnqueueReadBuffer, copier->queue, copier->to, CL_TRUE, 0, copier->bytes, copier->back,
          0, NULL, NULL);
    if (memcmp(copier->sent, copier->back, copier->bytes) != 0)
        die("the copy is wrong");
    return timed;
}

void run_cold(void)
{
    const int64_t begin_ns = now_ns();
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    const int64_t connected_ns = now_ns();
    const struct launch launch =
        new_copy_launch(option("cold.items", 1024), option("cold.group_size", 64));
    const int64_t built_ns = now_ns();
    const struct copier copier = new_copier(queue, launch);
    const struct timed_launch first = copy_once(&copier);
    const struct timed_launch second = copy_once(&copier);
    printf("cold.context %.0f\n", (double)(connected_ns - begin_ns));
    printf("cold.cached.build %.0f\n", (double)(built_ns - connected_ns));
    printf("cold.cached.first_launch %.0f\n", (double)(first.done_ns - first.begin_ns));
    printf("cold.cached.second_launch %.0f\n", (double)(second.done_ns - second.begin_ns));
    CHECK(clReleaseEvent, first.event);
    CHECK(clReleaseEvent, second.event);
    release_copier(&copier);
}

static void keep_figures(const struct timed_launch *timed, double *figures[FIGURES], size_t sample)
{
    const struct stamps stamps = stamps_of(timed->event);
    figures[ROUND_TRIP][sample] = (double)(timed->done_ns - timed->begin_ns);
    figures[ENQUEUE][sample] = (double)(timed->enqueued_ns - timed->begin_ns);
    figures[TO_START][sample] = (double)(stamps.start - stamps.queued);
    figures[TO_SUBMIT][sample] = (double)(stamps.submit - stamps.queued);
    figures[FROM_SUBMIT][sample] = (double)(stamps.start - stamps.submit);
    figures[RUN][sample] = (double)(stamps.end - stamps.start);
    figures[OUTSIDE][sample] = figures[ROUND_TRIP][sample] - (double)(stamps.end - stamps.queued);
}

static void time_batch(const struct copier *copier, double *figures[FIGURES], size_t first,
                       size_t count)
{
    struct timed_launch timed[1 + EVENT_BATCH];
    for (size_t i = 0; i < copier->launch.items; i++)
        copier->sent[i]++;
    CHECK(clEnqueueWriteBuffer, copier->queue, copier->from, CL_TRUE, 0, copier->bytes,
          copier->sent, 0, NULL, NULL);
    for (size_t i = 0; i <= count; i++)
        timed[i] = copy_once(copier);
    for (size_t i = 0; i < count; i++)
        keep_figures(&timed[1 + i], figures, first + i);
    for (size_t i = 0; i <= count; i++)
        CHECK(clReleaseEvent, timed[i].event);
}

void run_launch(void)
{
    const size_t samples = option("launch.samples", 1000);
    double *figures[FIGURES];
    for (size_t i = 0; i < FIGURES; i++)
        figures[i] = new_samples(samples);
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    const struct copier copier = new_copier(
        queue, new_copy_launch(option("launch.items", 1024), option("launch.group_size", 64)));
    for (size_t i = option("launch.warm_up", 20); i > 0; i--)
        CHECK(clReleaseEvent, copy_once(&copier).event);
    for (size_t done = 0; done < samples; done += EVENT_BATCH)
        time_batch(&copier, figures, done, at_most(samples - done, EVENT_BATCH));
    for (size_t i = 0; i < FIGURES; i++)
        print_median(figures[i], samples, "launch.%s", figure_names[i]);
    release_copier(&copier);
}
