/* sync and one_core: the empty kernel, waited for more or less often and in several ways. */
#include <pthread.h>
#include <sched.h>

#include "bare.h"

enum way { WAIT_EVENT, POLL, CALLBACK, WAYS };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t called = PTHREAD_COND_INITIALIZER;
static bool was_called;

static void wait_each(cl_command_queue queue, const struct launch *launch)
{
    const size_t count = option("sync.samples", 1000);
    double *samples = new_samples(count);
    warm_up(queue, launch, false);
    for (size_t i = 0; i < count; i++)
        samples[i] = round_trip(queue, launch, NULL);
    print_median(samples, count, "sync.each");
}

/* Returns the time per launch, and gives that of the enqueue calls alone. */
static double time_batch(cl_command_queue queue, const struct launch *launch, size_t length,
                         double *enqueue_ns)
{
    const int64_t begin_ns = now_ns();
    for (size_t i = 0; i < length; i++)
        enqueue(queue, launch, NULL);
    const int64_t enqueued_ns = now_ns();
    CHECK(clFinish, queue);
    const int64_t done_ns = now_ns();
    *enqueue_ns = (double)(enqueued_ns - begin_ns) / (double)length;
    return (double)(done_ns - begin_ns) / (double)length;
}

static void wait_every(cl_command_queue queue, const struct launch *launch)
{
    size_t lengths[MOST_ITEMS];
    const size_t length_count = option_list("sync.every", "10,100", lengths);
    for (size_t n = 0; n < length_count; n++) {
        const size_t count = lengths[n] ? option("sync.samples", 1000) / lengths[n] : 0;
        double *samples = new_samples(count);
        double unused_ns = 0;
        warm_up(queue, launch, false);
        for (size_t i = 0; i < count; i++)
            samples[i] = time_batch(queue, launch, lengths[n], &unused_ns);
        print_median(samples, count, "sync.every_%zu", lengths[n]);
    }
}

static void wait_once(cl_command_queue queue, const struct launch *launch)
{
    const size_t count = option("sync.batches", 20);
    const size_t length = option("sync.launches", 1000);
    double *totals = new_samples(count);
    double *enqueues = new_samples(count);
    warm_up(queue, launch, false);
    for (size_t i = 0; i < count; i++)
        totals[i] = time_batch(queue, launch, length, &enqueues[i]);
    print_median(totals, count, "sync.once");
    print_median(enqueues, count, "sync.enqueue_only");
}

static void poll_until_complete(cl_command_queue queue, cl_event event)
{
    CHECK(clFlush, queue);
    for (cl_int status = CL_QUEUED;; sched_yield()) {
        CHECK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
              NULL);
        if (status <= CL_COMPLETE) {
            check(status, "the launch");
            return;
        }
    }
}

static void CL_CALLBACK wake_host(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)unused;
    check(status, "the launch");
    pthread_mutex_lock(&lock);
    was_called = true;
    pthread_cond_signal(&called);
    pthread_mutex_unlock(&lock);
}

static void sleep_until_called(cl_command_queue queue, cl_event event)
{
    CHECK(clSetEventCallback, event, CL_COMPLETE, wake_host, NULL);
    CHECK(clFlush, queue);
    pthread_mutex_lock(&lock);
    while (!was_called)
        pthread_cond_wait(&called, &lock);
    was_called = false;
    pthread_mutex_unlock(&lock);
}

static void wait_by(cl_command_queue queue, const struct launch *launch, enum way way)
{
    static const char *const names[WAYS] = {"wait_event", "poll", "callback"};
    const size_t untimed = 3;
    const size_t count = option("sync.wait_samples", 200);
    double *samples = new_samples(count);
    cl_event events[EVENT_BATCH];
    for (size_t i = 0; i < untimed + count; i++) {
        cl_event *event = &events[i % EVENT_BATCH];
        const int64_t begin_ns = now_ns();
        enqueue(queue, launch, event);
        if (way == WAIT_EVENT)
            CHECK(clWaitForEvents, 1, event);
        else if (way == POLL)
            poll_until_complete(queue, *event);
        else
            sleep_until_called(queue, *event);
        const int64_t done_ns = now_ns();
        if (i >= untimed)
            samples[i - untimed] = (double)(done_ns - begin_ns);
        if ((i + 1) % EVENT_BATCH == 0)
            release_events(events, EVENT_BATCH);
    }
    CHECK(clFinish, queue);
    release_events(events, (untimed + count) % EVENT_BATCH);
    print_median(samples, count, "sync.%s", names[way]);
}

void run_sync(void)
{
    void (*const loops[])(cl_command_queue, const struct launch *) = {wait_each, wait_every,
                                                                      wait_once};
    cl_command_queue queue = new_queue(0);
    const struct launch launch = new_empty_launch(1, 1);
    for (size_t turn = 0; turn < LENGTH(loops); turn++)
        loops[in_turn(turn, LENGTH(loops))](queue, &launch);
    for (size_t turn = 0; turn < WAYS - 1; turn++)
        wait_by(queue, &launch, (enum way)in_turn(turn, WAYS - 1));
    CHECK(clReleaseKernel, launch.kernel);
    CHECK(clReleaseCommandQueue, queue);
}

void run_callback(void)
{
    cl_command_queue queue = new_queue(0);
    const struct launch launch = new_empty_launch(1, 1);
    wait_by(queue, &launch, (enum way)(WAYS - 1));
    CHECK(clReleaseKernel, launch.kernel);
    CHECK(clReleaseCommandQueue, queue);
}

static void time_write_and_read(cl_command_queue queue, size_t count)
{
    cl_ulong word = 0;
    cl_mem buffer = new_buffer(sizeof word, &word);
    double *samples = new_samples(count);
    for (size_t i = 0; i < UNTIMED + count; i++) {
        const int64_t begin_ns = now_ns();
        CHECK(clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL);
        CHECK(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL);
        samples[past_untimed(i)] = (double)(now_ns() - begin_ns);
    }
    print_median(samples, count, "one_core.transfer");
    CHECK(clReleaseMemObject, buffer);
}

/* The caller confines the process. */
void run_one_core(void)
{
    const size_t count = option("one_core.samples", 1000);
    const size_t length = option("one_core.launches", 10);
    const size_t batches = length ? (count + length - 1) / length : 0;
    cl_command_queue queue = new_queue(0);
    const struct launch launch = new_empty_launch(1, 1);

    double *samples = new_samples(count);
    warm_up(queue, &launch, false);
    for (size_t i = 0; i < count; i++)
        samples[i] = round_trip(queue, &launch, NULL);
    print_median(samples, count, "one_core.each");

    double *totals = new_samples(batches);
    double *enqueues = new_samples(batches);
    for (size_t i = 0; i < batches; i++)
        totals[i] = time_batch(queue, &launch, length, &enqueues[i]);
    print_median(totals, batches, "one_core.once");
    print_median(enqueues, batches, "one_core.enqueue");
    time_write_and_read(queue, batches);

    CHECK(clReleaseKernel, launch.kernel);
    CHECK(clReleaseCommandQueue, queue);
}
