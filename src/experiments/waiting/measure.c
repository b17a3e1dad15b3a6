/* Waits for kernels of some milliseconds, and measures the CPU time that the process uses. */
#include <math.h>

#include "base/os/process.h"
#include "experiments/measure.h"

struct waiting {
    cl_command_queue queue;
    struct delay delay;
    double own_cpu_ns; /* What one kernel itself takes of the host's cores. */
};

static MUST_CHECK bool launch_and_wait(struct bench *bench, const struct waiting *waiting,
                                       struct way_to_wait way, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct command *command = command_next(bench);
        command->row.host_begin = clock_now_ns();
        TRY(kernel_enqueue(bench, waiting->queue, &waiting->delay.kernel, &command->event));
        command->row.host_enqueued = clock_now_ns();
        TRY(way.wait(bench, waiting->queue, command->event));
        TRY(commands_mark_done(bench, 1));
    }
    return queue_finish(bench, waiting->queue);
}

static MUST_CHECK bool warm_up(struct bench *bench, const struct waiting *waiting,
                               struct way_to_wait way)
{
    TRY(between_blocks(bench));
    TRY(delay_set_duration(bench, &waiting->delay, 0));
    TRY(launch_and_wait(bench, waiting, way, warm_up_launches(bench)));
    TRY(commands_release(bench, bench->error));
    return delay_set_duration(bench, &waiting->delay, (double)count_of(bench, "waiting.delay"));
}

static MUST_CHECK bool time_way(struct bench *bench, const struct waiting *waiting,
                                struct way_to_wait way)
{
    const size_t count = waiting_kernel_count(&bench->job->values);
    struct measurement *share;
    TRY(open_result(bench, &share, 1, "waiting.%s.cpu_share", way.name));

    /* After a wait that returns early, sound stamps would seem to exceed the host's time. */
    if (share->result.status != RESULT_OK)
        return true;

    TRY(bench_step(bench, "waiting by %s", way.name));
    TRY(warm_up(bench, waiting, way));

    const double cpu_before_ns = usage_cpu_ns();
    const int64_t begin_ns = clock_now_ns();
    TRY(launch_and_wait(bench, waiting, way, count));
    const double elapsed_ns = (double)(clock_now_ns() - begin_ns);
    const double cpu_ns = usage_cpu_ns() - cpu_before_ns;

    if (isnan(cpu_ns))
        mark_results(&bench->recording, share->result.id, RESULT_UNSUPPORTED,
                     "the system does not tell a process's CPU time");
    else
        add_sample(share, fmax(0, cpu_ns - (double)count * waiting->own_cpu_ns) / elapsed_ns);

    struct command_table *table;
    TRY(open_table(bench, &table, way.name, "delay", count));
    return commands_collect(bench, 0, table);
}

static MUST_CHECK bool prepare(struct bench *bench, struct waiting *waiting)
{
    *waiting = (struct waiting){0};
    TRY(open_queue(bench, PROFILING_QUEUE, &waiting->queue));
    TRY(delay_create(bench, &waiting->delay));
    if (!string_equal(bench->job->device.identity.type, "cpu"))
        return true;

    return delay_set_and_measure(bench, waiting->queue, &waiting->delay,
                                 (double)count_of(bench, "waiting.delay"), &waiting->own_cpu_ns);
}

static MUST_CHECK bool time_throttled(struct bench *bench, struct waiting waiting)
{
    bool has_hints = false;
    TRY(describe_extension(bench->arena, bench->device, "cl_khr_throttle_hints", &has_hints,
                           bench->error));
    if (!has_hints)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the device lacks cl_khr_throttle_hints");

    const struct queue_kind kind = {.profiling = true, .is_throttled = true};
    TRY(bench_queue(bench, kind, &waiting.queue));
    return time_way(bench, &waiting, (struct way_to_wait){"throttled", wait_by_finish});
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct waiting waiting;
    TRY(prepare(bench, &waiting));

    static const struct way_to_wait ways[] = {
        {"finish", wait_by_finish}, {"wait_event", wait_for_event}, {"sleep", wait_by_napping}};
    for (size_t turn = 0; turn < COUNT_OF(ways); turn++)
        TRY(time_way(bench, &waiting, ways[rotated(bench, turn, COUNT_OF(ways))]));

    if (!time_throttled(bench, waiting))
        return accept_unsupported(bench, "waiting.throttled");
    return true;
}

static MUST_CHECK bool measure_callback(struct bench *bench)
{
    struct waiting waiting;
    TRY(wait_prepare_callbacks(bench));
    TRY(prepare(bench, &waiting));

    if (!time_way(bench, &waiting, (struct way_to_wait){"callback", wait_for_callback}))
        return accept_unsupported(bench, "waiting.callback");
    return true;
}

const struct experiment_method waiting_method = {measure, measure_callback};
