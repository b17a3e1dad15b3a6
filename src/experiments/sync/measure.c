/* No profiling: all is by the host clock, per launch. */
#include "experiments/measure.h"

#include "base/os/thread.h"

struct sync {
    cl_command_queue queue;
    struct kernel kernel;
};

/* Waiting after every launch exposes the whole trip to the device and back. */
static MUST_CHECK bool time_wait_each(struct bench *bench, const struct sync *sync)
{
    const size_t samples = count_of(bench, "sync.samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "sync.each"));

    TRY(bench_step(bench, "waiting after each launch"));
    TRY(kernel_warm_up(bench, sync->queue, &sync->kernel, false));
    return time_launches(bench, sync->queue, &sync->kernel, samples, out);
}

/* `enqueues` may be NULL. */
static MUST_CHECK bool time_batches(struct bench *bench, const struct sync *sync, size_t batches,
                                    size_t length, struct measurement *totals,
                                    struct measurement *enqueues)
{
    TRY(bench_step(bench, "waiting after %zu launches", length));
    TRY(kernel_warm_up(bench, sync->queue, &sync->kernel, false));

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

static MUST_CHECK bool time_wait_every(struct bench *bench, const struct sync *sync)
{
    const struct number_set every = parameter_items(&bench->job->values, "sync.every");
    for (size_t i = 0; i < every.count; i++) {
        const size_t length = (size_t)every.items[i];
        const size_t batches = count_of(bench, "sync.samples") / length;
        struct measurement *out;
        TRY(open_result(bench, &out, batches, "sync.every_%zu", length));
        TRY(time_batches(bench, sync, batches, length, out, NULL));
    }
    return true;
}

static MUST_CHECK bool time_wait_once(struct bench *bench, const struct sync *sync)
{
    const size_t batches = count_of(bench, "sync.batches");
    const size_t length = count_of(bench, "sync.launches");
    struct measurement *totals;
    struct measurement *enqueues;
    TRY(open_result(bench, &totals, batches, "sync.once"));
    TRY(open_result(bench, &enqueues, batches, "sync.enqueue_only"));

    observe(bench, totals->result.id, "launches", (double)length);
    observe(bench, enqueues->result.id, "launches", (double)length);
    return time_batches(bench, sync, batches, length, totals, enqueues);
}

static MUST_CHECK bool wait_for_event(struct bench *bench, cl_command_queue queue, cl_event event)
{
    (void)queue;
    return CL_CALL(bench->error, clWaitForEvents, 1, &event);
}

static MUST_CHECK bool wait_by_polling(struct bench *bench, cl_command_queue queue, cl_event event)
{
    TRY(queue_flush(bench, queue));
    for (;;) {
        cl_int status = CL_QUEUED;
        TRY(event_status(bench, event, &status));
        if (status <= CL_COMPLETE) /* Below it are the errors. */
            return opencl_check(bench->error, "the launch", status);
        thread_yield(); /* A CPU device may need this very core. */
    }
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
    (void)event;
    (void)status;
    gate_open(gate);
}

static MUST_CHECK bool wait_for_callback(struct bench *bench, cl_command_queue queue,
                                         cl_event event)
{
    const cl_int status = clSetEventCallback(event, CL_COMPLETE, open_gate, bench->callback_gate);
    if (status == CL_INVALID_OPERATION) /* As under Wine. */
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the driver refuses event callbacks");
    TRY(opencl_check(bench->error, "clSetEventCallback", status));

    TRY(queue_flush(bench, queue));
    gate_wait(bench->callback_gate);
    return true;
}

struct way_to_wait {
    const char *id;
    /* Returns once the event's command is complete. */
    MUST_CHECK bool (*wait)(struct bench *bench, cl_command_queue queue, cl_event event);
};

static MUST_CHECK bool time_way_to_wait(struct bench *bench, const struct sync *sync,
                                        struct way_to_wait way)
{
    enum { WARM_UP = 3 };
    const size_t samples = count_of(bench, "sync.wait_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "%s", way.id));
    TRY(bench_step(bench, "waiting by %s", out->result.label));

    for (size_t i = 0; i < WARM_UP + samples; i++) {
        cl_event *event = &command_next(bench)->event;
        const int64_t begin_ns = clock_now_ns();
        TRY(kernel_enqueue(bench, sync->queue, &sync->kernel, event));
        if (!way.wait(bench, sync->queue, *event)) {
            TRY(accept_unsupported(bench, way.id));
            break;
        }
        const int64_t done_ns = clock_now_ns();

        if (i >= WARM_UP)
            add_sample(out, (double)(done_ns - begin_ns));
        if (commands_are_due(bench))
            TRY(commands_release(bench, bench->error));
        TRY(bench_pulse(bench, done_ns));
    }

    TRY(queue_finish(bench, sync->queue));
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool prepare(struct bench *bench, struct sync *sync)
{
    TRY(bench_step(bench, "creating a queue"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &sync->queue));
    return create_chosen_kernel(bench, "sync.kernel", "sync.delay", sync->queue, &sync->kernel);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct sync sync;
    TRY(prepare(bench, &sync));

    static const struct {
        MUST_CHECK bool (*time)(struct bench *bench, const struct sync *sync);
    } batchings[] = {{time_wait_each}, {time_wait_every}, {time_wait_once}};
    for (size_t turn = 0; turn < COUNT_OF(batchings); turn++)
        TRY(batchings[rotated(bench, turn, COUNT_OF(batchings))].time(bench, &sync));

    static const struct way_to_wait ways[] = {{"sync.wait_event", wait_for_event},
                                              {"sync.poll", wait_by_polling}};
    for (size_t turn = 0; turn < COUNT_OF(ways); turn++)
        TRY(time_way_to_wait(bench, &sync, ways[rotated(bench, turn, COUNT_OF(ways))]));
    return true;
}

static MUST_CHECK bool measure_callback(struct bench *bench)
{
    if (!bench->callback_gate)
        TRY(gate_create(&bench->callback_gate, bench->error));

    struct sync sync;
    TRY(prepare(bench, &sync));
    return time_way_to_wait(bench, &sync, (struct way_to_wait){"sync.callback", wait_for_callback});
}

const struct experiment_method sync_method = {measure, measure_callback};
