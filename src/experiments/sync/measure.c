/* Times launches with more or fewer waits between them, by the host clock and without profiling. */
#include "experiments/measure.h"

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
    return time_each(bench, sync->queue, &sync->kernel, samples, out);
}

static MUST_CHECK bool time_wait_every(struct bench *bench, const struct sync *sync)
{
    const struct number_set every = parameter_items(&bench->job->values, "sync.every");
    for (size_t i = 0; i < every.count; i++) {
        struct batches batches = {.length = (size_t)every.items[i]};
        batches.count = count_of(bench, "sync.samples") / batches.length;
        TRY(open_result(bench, &batches.totals, batches.count, "sync.every_%zu", batches.length));
        TRY(time_batches(bench, sync->queue, &sync->kernel, batches));
    }
    return true;
}

static MUST_CHECK bool time_wait_once(struct bench *bench, const struct sync *sync)
{
    struct batches batches = {count_of(bench, "sync.batches"), count_of(bench, "sync.launches")};
    TRY(open_result(bench, &batches.totals, batches.count, "sync.once"));
    TRY(open_result(bench, &batches.enqueues, batches.count, "sync.enqueue_only"));

    observe(bench, "sync.once", LAUNCHES_KEY, (double)batches.length);
    observe(bench, "sync.enqueue_only", LAUNCHES_KEY, (double)batches.length);
    return time_batches(bench, sync->queue, &sync->kernel, batches);
}

static MUST_CHECK bool time_block(struct bench *bench, const struct sync *sync,
                                  struct way_to_wait way, size_t launches, struct measurement *out)
{
    TRY(between_blocks(bench));
    const size_t warm_up = warm_up_launches(bench);

    for (size_t i = 0; i < warm_up + launches; i++) {
        cl_event *event = &command_next(bench)->event;
        const int64_t begin_ns = clock_now_ns();
        TRY(kernel_enqueue(bench, sync->queue, &sync->kernel, event));
        TRY(way.wait(bench, sync->queue, *event));
        const int64_t done_ns = clock_now_ns();

        if (i >= warm_up)
            add_sample(out, (double)(done_ns - begin_ns));
        TRY(bench_pulse(bench, done_ns));
    }

    TRY(queue_finish(bench, sync->queue));
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool time_way_to_wait(struct bench *bench, const struct sync *sync,
                                        struct way_to_wait way)
{
    const size_t samples = count_of(bench, "sync.wait_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "%s", way.name));
    TRY(bench_step(bench, "waiting by %s", out->result.label));

    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES)
        if (!time_block(bench, sync, way, at_most(samples - done, BLOCK_LAUNCHES), out))
            return accept_unsupported(bench, way.name);
    return true;
}

static MUST_CHECK bool prepare(struct bench *bench, struct sync *sync)
{
    TRY(open_queue(bench, PLAIN_QUEUE, &sync->queue));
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
    TRY(wait_prepare_callbacks(bench));

    struct sync sync;
    TRY(prepare(bench, &sync));
    return time_way_to_wait(bench, &sync, (struct way_to_wait){"sync.callback", wait_for_callback});
}

const struct experiment_method sync_method = {measure, measure_callback};
