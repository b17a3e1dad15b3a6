/* The empty kernel and clFinish, while something else wants the device too. */
#include "experiments/measure.h"
#include <math.h>

#include "base/os/thread.h"
#include "experiments/contention/measure_parts.h"

/* The long kernel gets at most this share of its time to start. */
#define HEAD_START 0.2

static MUST_CHECK bool time_plain_launches(struct bench *bench, const char *id)
{
    const size_t samples = count_of(bench, "contention.samples");
    struct measurement *out;
    cl_command_queue queue;
    struct kernel kernel;
    TRY(open_result(bench, &out, samples, "%s", id));
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_create_empty(bench, &kernel));

    TRY(bench_step(bench, "launching %s", out->result.label));
    return time_each(bench, queue, &kernel, samples, out);
}

struct two_queues {
    cl_command_queue short_queue;
    cl_command_queue long_queue;
    struct kernel empty;
    struct delay delay;
    double delay_ns;
};

/* The host spins, since after a sleep any launch is slow. Not every driver says CL_RUNNING. */
static MUST_CHECK bool start_long_kernel(struct bench *bench, const struct two_queues *queues,
                                         cl_int *status)
{
    cl_event *event = event_if(bench, true);
    TRY(kernel_enqueue(bench, queues->long_queue, &queues->delay.kernel, event));
    TRY(queue_flush(bench, queues->long_queue));

    const int64_t started_ns = clock_now_ns() + (int64_t)(HEAD_START * queues->delay_ns);
    do {
        thread_yield();
        TRY(event_status(bench, *event, status));
    } while (*status > CL_RUNNING && clock_now_ns() < started_ns);
    return true;
}

/* NaN if the long kernel had already ended. */
static MUST_CHECK bool time_beside_long_kernel(struct bench *bench, const struct two_queues *queues,
                                               double *elapsed_ns)
{
    cl_int status = CL_QUEUED;
    TRY(start_long_kernel(bench, queues, &status));
    TRY(kernel_time(bench, queues->short_queue, &queues->empty, NULL, elapsed_ns));
    if (status <= CL_COMPLETE)
        *elapsed_ns = NAN;

    TRY(queue_finish_flushed(bench, queues->long_queue));
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool time_beside_queue(struct bench *bench, const char *id,
                                         enum queue_priority of_short, enum queue_priority of_long)
{
    struct two_queues queues = {.delay_ns = (double)count_of(bench, "contention.delay")};
    TRY(bench_queue(bench, (struct queue_kind){.priority = of_short}, &queues.short_queue));
    TRY(bench_queue(bench, (struct queue_kind){.priority = of_long}, &queues.long_queue));
    TRY(kernel_create_empty(bench, &queues.empty));
    TRY(delay_create(bench, &queues.delay));
    TRY(delay_set_duration(bench, &queues.delay, queues.delay_ns));

    const size_t samples = count_of(bench, "contention.long_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "%s", id));
    TRY(bench_step(bench, "launching %s", out->result.label));
    TRY(between_blocks(bench));
    TRY(time_beside_long_kernel(bench, &queues, &(double){0}));

    for (size_t i = 0; i < samples; i++) {
        double elapsed_ns = 0;
        TRY(time_beside_long_kernel(bench, &queues, &elapsed_ns));
        if (!isnan(elapsed_ns))
            add_sample(out, elapsed_ns);
    }

    if (out->samples.count == 0 && out->result.status == RESULT_OK) {
        out->result.status = RESULT_UNSUPPORTED;
        out->result.reason = "the long kernel had ended before the host could launch another";
    }
    return bench_tidy(bench, bench->error);
}

static MUST_CHECK bool time_with_priorities(struct bench *bench)
{
    const char *id = "contention.beside_queue_priority";
    if (!bench->job->device.capabilities.priority_hints)
        return true;

    if (!time_beside_queue(bench, id, PRIORITY_HIGH, PRIORITY_LOW))
        return accept_unsupported(bench, id);
    return true;
}

static MUST_CHECK bool time_beside_process(struct bench *bench)
{
    return time_plain_launches(bench, "contention.beside_process");
}

static MUST_CHECK bool time_with_neighbour(struct bench *bench)
{
    if (!bench->beside_neighbour)
        return true;

    TRY(bench_step(bench, "starting another process"));
    if (!bench->beside_neighbour(bench, time_beside_process))
        return accept_unsupported(bench, "contention.beside_process");
    return true;
}

/* In a fixed order, from what leaves the least mark on the driver. */
static MUST_CHECK bool measure(struct bench *bench)
{
    observe_flag(bench, "", CROWDED_KEY);
    TRY(time_plain_launches(bench, "contention.alone"));
    TRY(bench_tidy(bench, bench->error));

    TRY(time_beside_queue(bench, "contention.beside_queue", PRIORITY_DEFAULT, PRIORITY_DEFAULT));
    TRY(time_with_priorities(bench));

    const struct number_set counts = parameter_items(&bench->job->values, "contention.threads");
    for (size_t turn = 0; turn < counts.count; turn++)
        TRY(measure_threads(bench, (size_t)counts.items[rotated(bench, turn, counts.count)]));

    TRY(time_with_neighbour(bench));
    if (!measure_two_devices(bench))
        return accept_unsupported(bench, "contention.two_");
    return true;
}

const struct experiment_method contention_method = {measure};
