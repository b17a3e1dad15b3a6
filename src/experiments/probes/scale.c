/* Checks that the stamps run at the rate of the host's clock. It times a shorter and a longer
 * kernel by both clocks. The launch's overhead cancels in the difference, and the best of several
 * runs removes most of the noise. */
#include "experiments/probes/probes.h"

#include <math.h>

struct timing {
    double host_ns;
    double event_ns;
};

static double disagreement_ns(struct timing timing)
{
    return fabs(timing.host_ns - timing.event_ns);
}

/* The run on which the clocks agree best. NaN if none had a START and an END in order. */
static MUST_CHECK bool time_kernel(struct bench *bench, cl_command_queue queue,
                                   const struct delay *delay, double duration_ns,
                                   struct timing *best)
{
    enum { RUNS = 4 };
    *best = (struct timing){NAN, NAN};
    TRY(delay_set_duration(bench, delay, duration_ns));

    for (size_t i = 0; i < RUNS; i++) {
        TRY(kernel_record(bench, queue, &delay->kernel));
        struct command_row *row = &bench->commands[i].row;
        stamps_read(bench->commands[i].event, row);

        const uint64_t *stamps = row->stamps;
        const struct timing run = {round_trip_ns(row),
                                   (double)(int64_t)(stamps[STAMP_END] - stamps[STAMP_START])};
        const bool is_usable =
            stamps[STAMP_START] != 0 && stamps[STAMP_END] != 0 && run.event_ns >= 0;
        if (is_usable && (isnan(best->host_ns) || disagreement_ns(run) < disagreement_ns(*best)))
            *best = run;
    }
    return commands_release(bench, bench->error);
}

bool probe_scale(struct bench *bench)
{
    struct profile *profile = &bench->job->profile;
    if (!profile->delay.clock)
        return true;

    struct delay delay;
    cl_command_queue queue;
    TRY(delay_create(bench, &delay));
    TRY(bench_step(bench, "timing long kernels"));
    TRY(bench_queue(bench, PROFILING_QUEUE, &queue));

    /* A busy host or a coarse clock can spoil a short trial, so a bad scale is tried again with
     * longer kernels before it is believed. */
    static const double trials_ns[] = {3 * NS_PER_MS, 25 * NS_PER_MS, 250 * NS_PER_MS};
    double scale = NAN;
    for (size_t i = 0; i < COUNT_OF(trials_ns) && !(fabs(scale - 1) <= 0.02); i++) {
        const double duration_ns = fmin(trials_ns[i], profile->delay.longest_ns);
        struct timing shorter;
        struct timing longer;
        TRY(time_kernel(bench, queue, &delay, duration_ns / 8, &shorter));
        TRY(time_kernel(bench, queue, &delay, duration_ns, &longer));

        if (isnan(shorter.event_ns) && isnan(longer.event_ns))
            break;
        if (longer.host_ns > shorter.host_ns)
            scale = (longer.event_ns - shorter.event_ns) / (longer.host_ns - shorter.host_ns);
    }

    profile->stamp_scale = round(scale * 1e4) / 1e4;
    return true;
}
