/* Chooses and calibrates the delay kernel's clock. No driver says how fast such a clock or a loop
 * runs, so both are timed against the host's clock. */
#include "experiments/probes/probes.h"

#include <math.h>

#include "base/string.h"
#include "model/driver.h"

#define LONG_ENOUGH_NS (2 * NS_PER_MS)
#define COARSEST_STEP_NS (10 * NS_PER_US)
#define TYPICAL_DELAY_NS (100 * NS_PER_US)

struct calibration {
    struct bench *bench;
    cl_command_queue queue;
    struct delay delay;
    struct delay_run shorter;
    struct delay_run longer;
    bool is_cut_short;
};

bool clock_is_worth_trying(const struct job *job, const char *clock)
{
    const struct found_device *device = &job->device;
    const size_t vendor = device->capabilities.vendor_id;
    const bool is_cpu = string_equal(device->identity.type, "cpu");
    if (job->profile.delay.clock)
        return false;
    if (string_equal(properties_text(&job->values, "delay.clock"), clock))
        return true;

    if (string_equal(clock, "khr_kernel_clock"))
        return device->capabilities.kernel_clock;

    /* Mesa's compilers end the process when they meet a builtin that they do not know. */
    if (device_driver(device) == DRIVER_RUSTICL || device_driver(device) == DRIVER_CLOVER)
        return false;

    if (string_equal(clock, "globaltimer"))
        return vendor == VENDOR_NVIDIA && !is_cpu;
    if (string_equal(clock, "intel_cycle_counter"))
        return vendor == VENDOR_INTEL && !is_cpu;
    /* On a GPU the cycle counter is per unit, and on AMD's gfx11 only 20 bits wide. */
    if (string_equal(clock, "cycle_counter"))
        return is_cpu;
    return vendor == VENDOR_AMD && !is_cpu;
}

static MUST_CHECK bool spin(const struct calibration *calibration, cl_ulong ticks, cl_ulong spins,
                            struct delay_run *run)
{
    TRY(delay_set_limits(calibration->bench, &calibration->delay, ticks, spins));
    return delay_best_run(calibration->bench, calibration->queue, &calibration->delay, run);
}

/* Times a shorter and a longer kernel, so that the launch's own cost cancels in the difference. */
static MUST_CHECK bool find_two_lengths(struct calibration *calibration)
{
    const cl_ulong most_spins = (cl_ulong)1 << 30;
    struct delay_run none;
    TRY(spin(calibration, CL_ULONG_MAX, 0, &none));
    const double wanted_ns = fmax(LONG_ENOUGH_NS, fmin(4 * delay_run_ns(&none), 100 * NS_PER_MS));

    for (cl_ulong spins = 16;;) {
        TRY(spin(calibration, CL_ULONG_MAX, spins, &calibration->longer));
        const double spent_ns = delay_run_ns(&calibration->longer) - delay_run_ns(&none);
        calibration->is_cut_short = calibration->longer.reading.spins < spins;
        if (spent_ns >= wanted_ns || calibration->is_cut_short)
            break;

        if (spins >= most_spins)
            return FAIL(calibration->bench->error, ERROR_UNSUPPORTED,
                        "the kernel's loop takes no time");
        spins = (cl_ulong)((double)spins * fmin(16, 1.2 * wanted_ns / fmax(spent_ns, 1)));
    }

    return spin(calibration, CL_ULONG_MAX, calibration->longer.reading.spins / 4,
                &calibration->shorter);
}

static double extra_host_ns(const struct calibration *calibration)
{
    return delay_run_ns(&calibration->longer) - delay_run_ns(&calibration->shorter);
}

static MUST_CHECK bool calibrate(struct calibration *calibration, const char *clock,
                                 struct delay_profile *profile)
{
    struct bench *bench = calibration->bench;
    TRY(delay_create_with(bench, clock, &calibration->delay));
    TRY(bench_step(bench, "calibrating"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &calibration->queue));

    /* A busy host can delay all of the shorter runs, so this may take several attempts. */
    for (int attempt = 0; attempt < 5; attempt++) {
        TRY(find_two_lengths(calibration));
        const cl_ulong spins = calibration->longer.reading.spins;
        if (extra_host_ns(calibration) <= 0.1 * delay_run_ns(&calibration->longer) ||
            spins <= calibration->shorter.reading.spins)
            continue;

        profile->clock = clock;
        profile->spin_ns =
            extra_host_ns(calibration) / (double)(spins - calibration->shorter.reading.spins);
        profile->longest_ns =
            calibration->is_cut_short ? round(profile->spin_ns * (double)spins) : (double)NAN;
        return true;
    }
    return FAIL(bench->error, ERROR_UNSUPPORTED, "a longer loop does not take longer");
}

static double ticks_within(const struct delay_run *run)
{
    return (double)(int64_t)(run->reading.end - run->reading.start);
}

struct rate_bounds {
    double low;
    double middle;
    double high;
};

/* Each reading was taken somewhere within its launch's round trip. */
static struct rate_bounds rate_between(const struct delay_run *earlier,
                                       const struct delay_run *later)
{
    const double ticks = (double)(int64_t)(later->reading.start - earlier->reading.start);
    const double longest_ns = (double)(later->host_done - earlier->host_begin);
    const double shortest_ns = (double)(later->host_begin - earlier->host_done);
    return (struct rate_bounds){ticks / longest_ns, 2 * ticks / (longest_ns + shortest_ns),
                                ticks / shortest_ns};
}

/* A steady clock keeps running between kernels, so it can time the gaps between them. It advances
 * as fast over a pause as over busy kernels, and no more slowly than it does inside one. */
static MUST_CHECK bool check_steadiness(const struct calibration *calibration,
                                        struct delay_profile *profile)
{
    const double tolerance = 1.01;
    struct delay_run before;
    struct delay_run rested;
    struct delay_run busy;
    struct delay_run after;

    TRY(spin(calibration, 0, 0, &before));
    clock_sleep_ns((int64_t)fmin(fmax(5 * NS_PER_MS, 50 * delay_run_ns(&before)), 100 * NS_PER_MS));
    TRY(spin(calibration, 0, 0, &rested));
    TRY(spin(calibration, CL_ULONG_MAX, calibration->longer.reading.spins, &busy));
    TRY(spin(calibration, 0, 0, &after));

    const struct rate_bounds resting = rate_between(&before, &rested);
    const struct rate_bounds working = rate_between(&rested, &after);
    profile->steady = resting.low > 0 && resting.low <= working.high * tolerance &&
                      working.low <= resting.high * tolerance &&
                      ticks_within(&busy) / delay_run_ns(&busy) <= resting.high * tolerance;
    if (profile->steady)
        profile->ticks_per_ns = rate_between(&before, &after).middle;
    return true;
}

bool probe_clock(struct bench *bench, const char *clock)
{
    struct calibration calibration = {.bench = bench};
    struct delay_profile profile = bench->job->profile.delay;
    TRY(calibrate(&calibration, clock, &profile));

    profile.ticks_per_ns =
        (ticks_within(&calibration.longer) - ticks_within(&calibration.shorter)) /
        extra_host_ns(&calibration);
    if (ticks_within(&calibration.shorter) <= 0 || !(profile.ticks_per_ns > 0))
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the clock does not advance");

    /* Intel's clock follows the GPU's frequency, which may not change during a short check. */
    if (!string_equal(clock, "intel_cycle_counter"))
        TRY(check_steadiness(&calibration, &profile));
    if (string_equal(clock, "globaltimer") && fabs(profile.ticks_per_ns - 1) < 0.01)
        profile.ticks_per_ns = 1; /* It counts nanoseconds by definition. */

    struct delay_run one_step;
    TRY(spin(&calibration, 1, calibration.longer.reading.spins, &one_step));
    profile.step_ns = ceil(ticks_within(&one_step) / profile.ticks_per_ns);
    if (profile.step_ns <= 0 || profile.step_ns > COARSEST_STEP_NS)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the clock's step is coarser than 10 µs");

    bench->job->profile.delay = profile;
    return true;
}

bool probe_loop(struct bench *bench)
{
    struct delay_profile *profile = &bench->job->profile.delay;
    struct calibration calibration = {.bench = bench};
    if (profile->clock) {
        TRY(delay_create(bench, &calibration.delay));
        TRY(bench_queue(bench, PLAIN_QUEUE, &calibration.queue));
    } else if (!calibrate(&calibration, DELAY_LOOP_NAME, profile)) {
        properties_set_text(bench->arena, &profile->rejected, DELAY_LOOP_NAME,
                            arena_copy(bench->arena, bench->error->message));
        return false;
    }

    profile->requested_ns = TYPICAL_DELAY_NS;
    return delay_set_and_measure(bench, calibration.queue, &calibration.delay, TYPICAL_DELAY_NS,
                                 &profile->actual_ns);
}
