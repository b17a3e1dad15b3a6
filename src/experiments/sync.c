/* Wait after each launch, or once? And how? No profiling: all is by the host clock, per launch. */
#include "base/os/thread.h"
#include "experiments/experiment.h"

struct sync {
    struct bench *bench;
    struct recording *recording;
    cl_command_queue queue;
    struct kernel kernel;
};

/* Returns once the event's command is complete. */
typedef bool (*waiter)(const struct sync *sync, cl_event event);

static MUST_CHECK bool check_status(const struct sync *sync, cl_int status)
{
    return status >= 0 || opencl_check(sync->bench->error, "the launch", status);
}

static MUST_CHECK bool wait_for_event(const struct sync *sync, cl_event event)
{
    return CL_CALL(sync->bench->error, clWaitForEvents, 1, &event);
}

static MUST_CHECK bool wait_by_polling(const struct sync *sync, cl_event event)
{
    TRY(queue_flush(sync->bench, sync->queue));
    for (;;) {
        cl_int status = CL_QUEUED;
        TRY(CL_CALL(sync->bench->error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                    sizeof status, &status, NULL));
        if (status <= CL_COMPLETE)
            return check_status(sync, status);
        thread_yield(); /* A CPU device may need this very core. */
    }
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    (void)status;
    gate_open(gate);
}

static MUST_CHECK bool wait_for_callback(const struct sync *sync, cl_event event)
{
    const cl_int status =
        clSetEventCallback(event, CL_COMPLETE, open_gate, sync->bench->callback_gate);
    if (status == CL_INVALID_OPERATION) /* As under Wine. */
        return FAIL(sync->bench->error, ERROR_UNSUPPORTED, "the driver refuses event callbacks");
    TRY(opencl_check(sync->bench->error, "clSetEventCallback", status));
    TRY(queue_flush(sync->bench, sync->queue));
    gate_wait(sync->bench->callback_gate);
    return true;
}

static const struct way_to_wait {
    const char *name;
    const char *label;
    const char *description;
    waiter wait;
} ways_to_wait[] = {
    {"wait_event", "clWaitForEvents", "A launch with an event, and clWaitForEvents",
     wait_for_event},
    {"poll", "polling", "A launch with an event, clFlush, and polling its status", wait_by_polling},
    {"callback", "callback", "A launch with an event, clFlush, and a callback that wakes the host",
     wait_for_callback},
};

enum { BY_CALLBACK = COUNT_OF(ways_to_wait) - 1 };

static void declare_sync(struct bench *bench, struct recording *recording)
{
    declare(bench, recording,
            (struct declaration){.label = "wait after each",
                                 .description = "A launch and clFinish",
                                 .role = ROLE_PRIMARY,
                                 .series = "sync"},
            "sync.each");
    const struct number_set every = parameter_items(&bench->job->values, "sync.every");
    for (size_t i = 0; i < every.count; i++) {
        const size_t length = (size_t)every.items[i];
        declare(bench, recording,
                (struct declaration){
                    .label = arena_format(bench->arena, "wait after every %zu", length),
                    .description = arena_format(
                        bench->arena, "%zu launches and one clFinish, per launch", length),
                    .series = "sync",
                    .status = length > count_of(bench, "sync.samples") ? RESULT_SKIPPED : RESULT_OK,
                    .reason = "more launches than sync.samples allows",
                },
                "sync.every_%zu", length);
    }
    declare(
        bench, recording,
        (struct declaration){.label = "wait once",
                             .description = "A long batch of launches and one clFinish, per launch",
                             .role = ROLE_PRIMARY,
                             .series = "sync"},
        "sync.once");
    declare(bench, recording,
            (struct declaration){.label = "enqueue only",
                                 .description = "The enqueue calls of that batch alone, per launch",
                                 .series = "sync"},
            "sync.enqueue_only");
    for (const struct way_to_wait *way = ways_to_wait; way < ways_to_wait + COUNT_OF(ways_to_wait);
         way++)
        declare(bench, recording,
                (struct declaration){
                    .label = way->label, .description = way->description, .series = "sync"},
                "sync.%s", way->name);
}

/* Waiting after every launch exposes the whole trip to the device and back. */
static MUST_CHECK bool time_wait_each(const struct sync *sync)
{
    const size_t samples = count_of(sync->bench, "sync.samples");
    struct measurement *out = open_result(sync->bench, sync->recording, samples, "sync.each");
    TRY(out && bench_step(sync->bench, "waiting after each launch"));
    return kernel_warm_up(sync->bench, sync->queue, &sync->kernel, false) &&
           time_launches(sync->bench, sync->queue, &sync->kernel, samples, out);
}

/* `enqueues` may be NULL. */
static MUST_CHECK bool time_batches(const struct sync *sync, size_t batches, size_t length,
                                    struct measurement *totals, struct measurement *enqueues)
{
    struct bench *bench = sync->bench;
    TRY(bench_step(bench, "waiting after %zu launches", length) &&
        kernel_warm_up(bench, sync->queue, &sync->kernel, false));
    for (size_t batch = 0; batch < batches; batch++) {
        const int64_t begin_ns = clock_now_ns();
        for (size_t i = 0; i < length; i++)
            TRY(kernel_enqueue(bench, sync->queue, &sync->kernel, NULL));
        const int64_t enqueued_ns = clock_now_ns();
        TRY(queue_finish(bench, sync->queue));
        const int64_t done_ns = clock_now_ns();
        add_sample(totals, (double)(done_ns - begin_ns) / (double)length);
        if (enqueues)
            add_sample(enqueues, (double)(enqueued_ns - begin_ns) / (double)length);
        TRY(bench_pulse(bench, done_ns));
    }
    return true;
}

static MUST_CHECK bool time_wait_once(const struct sync *sync)
{
    const size_t batches = count_of(sync->bench, "sync.batches");
    const size_t length = count_of(sync->bench, "sync.launches");
    struct measurement *totals = open_result(sync->bench, sync->recording, batches, "sync.once");
    struct measurement *enqueues =
        open_result(sync->bench, sync->recording, batches, "sync.enqueue_only");
    TRY(totals && enqueues);
    observe(sync->bench, sync->recording, totals->result.id, "launches", (double)length);
    observe(sync->bench, sync->recording, enqueues->result.id, "launches", (double)length);
    return time_batches(sync, batches, length, totals, enqueues);
}

static MUST_CHECK bool time_wait_every(const struct sync *sync)
{
    const struct number_set every = parameter_items(&sync->bench->job->values, "sync.every");
    for (size_t i = 0; i < every.count; i++) {
        const size_t length = (size_t)every.items[i];
        const size_t batches = count_of(sync->bench, "sync.samples") / length;
        struct measurement *out =
            open_result(sync->bench, sync->recording, batches, "sync.every_%zu", length);
        TRY(out && time_batches(sync, batches, length, out, NULL));
    }
    return true;
}

static MUST_CHECK bool time_way_to_wait(const struct sync *sync, const struct way_to_wait *way)
{
    enum { WARM_UP = 3 };
    struct bench *bench = sync->bench;
    const size_t samples = count_of(bench, "sync.wait_samples");
    struct measurement *out = open_result(bench, sync->recording, samples, "sync.%s", way->name);
    TRY(out && bench_step(bench, "waiting by %s", way->label));
    for (size_t i = 0; i < WARM_UP + samples; i++) {
        cl_event *event = &command_next(bench)->event;
        const int64_t begin_ns = clock_now_ns();
        TRY(kernel_enqueue(bench, sync->queue, &sync->kernel, event));
        if (!way->wait(sync, *event)) {
            TRY(bench->error->kind == ERROR_UNSUPPORTED);
            mark_results(sync->recording, out->result.id, RESULT_UNSUPPORTED,
                         arena_copy(bench->arena, bench->error->message));
            break;
        }
        const int64_t done_ns = clock_now_ns();
        if (i >= WARM_UP)
            add_sample(out, (double)(done_ns - begin_ns));
        TRY(!commands_are_due(bench) || commands_release(bench, bench->error));
        TRY(bench_pulse(bench, done_ns));
    }
    return queue_finish(bench, sync->queue) && commands_release(bench, bench->error);
}

static MUST_CHECK bool prepare(struct sync *sync)
{
    struct bench *bench = sync->bench;
    TRY(bench_step(bench, "creating a queue") &&
        bench_queue(bench, (struct queue_kind){0}, &sync->queue));
    return create_chosen_kernel(bench, sync->recording, sync->queue, &sync->kernel);
}

static MUST_CHECK bool measure_sync(struct bench *bench, struct recording *recording)
{
    static bool (*const batchings[])(const struct sync *) = {time_wait_each, time_wait_every,
                                                             time_wait_once};
    struct sync sync = {.bench = bench, .recording = recording};
    TRY(prepare(&sync));
    for (size_t turn = 0; turn < COUNT_OF(batchings); turn++)
        TRY(batchings[rotated(bench, turn, COUNT_OF(batchings))](&sync));
    for (size_t turn = 0; turn < BY_CALLBACK; turn++)
        TRY(time_way_to_wait(&sync, &ways_to_wait[rotated(bench, turn, BY_CALLBACK)]));
    return true;
}

/* After its first callback, NVIDIA's driver takes 2 µs longer over every launch in the process. */
static MUST_CHECK bool measure_callback(struct bench *bench, struct recording *recording)
{
    struct sync sync = {.bench = bench, .recording = recording};
    TRY(bench->callback_gate || gate_create(&bench->callback_gate, bench->error));
    return prepare(&sync) && time_way_to_wait(&sync, &ways_to_wait[BY_CALLBACK]);
}

const struct experiment sync_experiment = {"sync", declare_sync, measure_sync, measure_callback};
