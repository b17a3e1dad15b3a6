/* What does a pause cost the next launch? Device, driver and host may all have gone to sleep. */
#include "base/number.h"
#include "base/quantile.h"
#include "experiments/estimates.h"
#include "experiments/experiment.h"

static const char *id_after(struct bench *bench, double pause_ns)
{
    const bool is_whole = (int64_t)pause_ns % 1000 == 0;
    return arena_format(bench->arena, "idle.after_%s%s",
                        number_exact(is_whole ? pause_ns / NS_PER_US : pause_ns).text,
                        is_whole ? "us" : "ns");
}

static void declare_idle(struct bench *bench, struct recording *recording)
{
    declare(bench, recording,
            (struct declaration){
                .label = "no pause",
                .description = "A launch of the empty kernel and clFinish, straight after another"},
            "idle.no_pause");
    const struct number_set pauses = parameter_items(&bench->job->values, "idle.pauses");
    for (size_t i = 0; i < pauses.count; i++)
        declare(bench, recording,
                (struct declaration){
                    .label = arena_format(bench->arena, "after %s",
                                          number_duration(pauses.items[i]).text),
                    .description =
                        "A launch of the empty kernel and clFinish, after the host has slept",
                    .series = "idle",
                    .x = pauses.items[i],
                    .x_unit = "ns",
                },
                "%s", id_after(bench, pauses.items[i]));
}

/* In slices, so that the watchdog does not take a long pause for a hang. */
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

static MUST_CHECK bool time_after_pause(struct bench *bench, struct recording *recording,
                                        cl_command_queue queue, const struct kernel *kernel,
                                        double pause_ns)
{
    const size_t samples = idle_samples_after(&bench->job->values, pause_ns);
    struct measurement *out =
        open_result(bench, recording, samples, "%s", id_after(bench, pause_ns));
    double *slept_ns = arena_alloc(bench->arena, samples, sizeof *slept_ns);
    TRY(out && (slept_ns || FAIL_MEMORY(bench->error)));
    TRY(bench_step(bench, "pausing for %s", number_duration(pause_ns).text) &&
        kernel_warm_up(bench, queue, kernel, false));
    for (size_t i = 0; i < samples; i++) {
        const int64_t begin_ns = clock_now_ns();
        TRY(pause_for(bench, (int64_t)pause_ns));
        slept_ns[i] = (double)(clock_now_ns() - begin_ns);
        TRY(time_launches(bench, queue, kernel, 1, out));
    }
    observe(bench, recording, out->result.id, "pause_actual_ns",
            median_in_place(slept_ns, samples));
    return true;
}

static MUST_CHECK bool measure_idle(struct bench *bench, struct recording *recording)
{
    const size_t samples = count_of(bench, "idle.samples");
    struct measurement *no_pause = open_result(bench, recording, samples, "idle.no_pause");
    cl_command_queue queue = NULL;
    struct kernel kernel;
    TRY(no_pause && bench_step(bench, "creating a queue") &&
        bench_queue(bench, (struct queue_kind){0}, &queue));
    TRY(kernel_create_empty(bench, &kernel) && bench_step(bench, "timing launches"));
    TRY(kernel_warm_up(bench, queue, &kernel, false) &&
        time_launches(bench, queue, &kernel, samples, no_pause));
    const struct number_set pauses = parameter_items(&bench->job->values, "idle.pauses");
    for (size_t turn = 0; turn < pauses.count; turn++)
        TRY(time_after_pause(bench, recording, queue, &kernel,
                             pauses.items[rotated(bench, turn, pauses.count)]));
    return true;
}

const struct experiment idle_experiment = {"idle", declare_idle, measure_idle};
