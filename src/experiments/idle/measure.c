/* Times a launch after a pause, in which device, driver and host may all have gone to sleep. */
#include "experiments/measure.h"
#include "base/quantile.h"

/* It sleeps in slices, so that the watchdog does not take a long pause for a hang. */
static MUST_CHECK bool pause_for(struct bench *bench, int64_t pause_ns)
{
    const int64_t slice_ns = 100000000;
    for (; pause_ns > slice_ns; pause_ns -= slice_ns) {
        TRY(bench_repeat_step(bench));
        clock_sleep_ns(slice_ns);
    }
    clock_sleep_ns(pause_ns);
    return true;
}

static MUST_CHECK bool time_after_pause(struct bench *bench, cl_command_queue queue,
                                        const struct kernel *kernel, const struct result *point)
{
    const double pause_ns = point->x;
    const size_t samples = idle_samples_after(&bench->job->values, pause_ns);
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "%s", point->id));
    double *slept_ns = arena_alloc(bench->arena, samples, sizeof *slept_ns);
    if (!slept_ns)
        return FAIL_MEMORY(bench->error);

    TRY(bench_step(bench, "pausing for %s", number_duration(pause_ns).text));
    TRY(begin_block(bench, queue, kernel, false));
    for (size_t i = 0; i < samples; i++) {
        const int64_t begin_ns = clock_now_ns();
        TRY(pause_for(bench, (int64_t)pause_ns));
        slept_ns[i] = (double)(clock_now_ns() - begin_ns);
        TRY(time_launches(bench, queue, kernel, false, 1, out));
    }

    observe(bench, out->result.id, "pause_actual_ns", median_in_place(slept_ns, samples));
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    cl_command_queue queue;
    struct kernel kernel;
    TRY(open_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_create_empty(bench, &kernel));

    const size_t samples = count_of(bench, "idle.samples");
    struct measurement *no_pause;
    TRY(open_result(bench, &no_pause, samples, "idle.no_pause"));
    TRY(bench_step(bench, "timing launches"));
    TRY(time_each(bench, queue, &kernel, samples, no_pause));

    /* The results of the pauses are declared after that one. */
    const struct measurement *pauses = no_pause + 1;
    const size_t count = parameter_length(&bench->job->values, "idle.pauses");
    for (size_t turn = 0; turn < count; turn++)
        TRY(time_after_pause(bench, queue, &kernel, &pauses[rotated(bench, turn, count)].result));
    return true;
}

const struct experiment_method idle_method = {measure};
