/* The delay kernel: sets its duration, and checks what it really takes. */
#include "device/kernel.h"

#include <math.h>
#include <string.h>

#include "base/string.h"
#include "kernel_sources.h"

static const char *build_option(struct bench *bench, const char *clock)
{
    char option[64];
    string_format(option, sizeof option, "-DDELAY_CLOCK_%s", clock);
    for (char *letter = option; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');

    /* The extension's functions exist only from OpenCL C 3.0 on. */
    return arena_format(bench->arena, "%s%s", option,
                        string_equal(clock, "khr_kernel_clock") ? " -cl-std=CL3.0" : "");
}

const char delay_source[] = DELAY_SOURCE;

static MUST_CHECK bool create(struct bench *bench, const char *source, const char *name,
                              const char *clock, struct delay *delay)
{
    if (!clock) {
        const struct properties *rejected = &bench->job->profile.delay.rejected;
        TRY(bench_step(bench, "the delay kernel could not be calibrated"));
        return FAIL(bench->error, ERROR_DRIVER, "%s",
                    string_or(properties_text(rejected, DELAY_LOOP_NAME), "probing failed"));
    }

    TRY(bench_step(bench, "building the delay kernel"));
    TRY(kernel_create(bench, name, source, build_option(bench, clock), &delay->kernel));
    TRY(CL_CALL(bench->error, clSetKernelArg, delay->kernel.handle, 0, sizeof(cl_mem),
                &delay->readings));
    TRY(delay_set_slot(bench, delay, 0));
    return delay_set_limits(bench, delay, 0, 0);
}

bool delay_create_with(struct bench *bench, const char *clock, struct delay *delay)
{
    struct delay_reading *zeros = arena_alloc(bench->arena, MOST_COMMANDS, sizeof *zeros);
    TRY(arena_check(bench->arena, bench->error));
    TRY(bench_buffer(bench, MOST_COMMANDS * sizeof *zeros, zeros, &delay->readings));
    return create(bench, delay_source, "delay", clock, delay);
}

bool delay_create(struct bench *bench, struct delay *delay)
{
    return delay_create_with(bench, bench->job->profile.delay.clock, delay);
}

bool delay_create_from(struct bench *bench, const char *source, const char *name,
                       struct delay *delay)
{
    return create(bench, source, name, bench->job->profile.delay.clock, delay);
}

bool delay_set_limits(struct bench *bench, const struct delay *delay, cl_ulong ticks,
                      cl_ulong max_spins)
{
    TRY(CL_CALL(bench->error, clSetKernelArg, delay->kernel.handle, 2, sizeof ticks, &ticks));
    return CL_CALL(bench->error, clSetKernelArg, delay->kernel.handle, 3, sizeof max_spins,
                   &max_spins);
}

bool delay_set_duration(struct bench *bench, const struct delay *delay, double duration_ns)
{
    const struct delay_profile *profile = &bench->job->profile.delay;
    const double spins = round(duration_ns / profile->spin_ns);
    if (string_equal(profile->clock, DELAY_LOOP_NAME))
        return delay_set_limits(bench, delay, 0, (cl_ulong)spins);

    /* This limit ends a kernel whose clock has stopped. It is generous, because the device may have
     * become faster since it was probed. */
    const double most_spins = 16 * spins + 1024;
    return delay_set_limits(bench, delay, (cl_ulong)round(duration_ns * profile->ticks_per_ns),
                            (cl_ulong)most_spins);
}

bool delay_read(struct bench *bench, cl_command_queue queue, const struct delay *delay,
                struct delay_reading *readings, size_t count)
{
    /* If the driver's read did nothing, old readings would pass for those of this kernel. */
    memset(readings, 0, count * sizeof *readings);
    return CL_CALL(bench->error, clEnqueueReadBuffer, queue, delay->readings, CL_TRUE, 0,
                   count * sizeof *readings, readings, 0, NULL, NULL);
}

bool delay_best_run(struct bench *bench, cl_command_queue queue, const struct delay *delay,
                    struct delay_run *best)
{
    enum { RUNS = 4 };
    for (int i = 0; i < RUNS; i++) {
        struct delay_run run = {.host_begin = clock_now_ns()};
        TRY(kernel_enqueue(bench, queue, &delay->kernel, NULL));
        TRY(queue_finish(bench, queue));
        run.host_done = clock_now_ns();

        TRY(delay_read(bench, queue, delay, &run.reading, 1));
        TRY(bench_pulse(bench, run.host_done));
        if (i == 0 || delay_run_ns(&run) < delay_run_ns(best))
            *best = run;
    }
    return true;
}

/* Measures how much longer the host waits than for a launch without delay. A launch's own noise
 * would swamp a short kernel, so a multiple of the duration is timed. */
static MUST_CHECK bool measure_by_host(struct bench *bench, cl_command_queue queue,
                                       const struct delay *delay, double duration_ns,
                                       double *actual_ns)
{
    struct delay_run idle = {0};
    TRY(delay_set_duration(bench, delay, 0));
    TRY(delay_best_run(bench, queue, delay, &idle));

    const double longest_ns = fmin(bench->job->profile.delay.longest_ns, 20 * NS_PER_MS);
    const double wanted_ns = fmin(10 * delay_run_ns(&idle), longest_ns);
    const double multiple = fmax(1, floor(wanted_ns / fmax(duration_ns, 1)));
    struct delay_run busy = {0};
    TRY(delay_set_duration(bench, delay, multiple * duration_ns));
    TRY(delay_best_run(bench, queue, delay, &busy));

    *actual_ns = round(fmax(0, delay_run_ns(&busy) - delay_run_ns(&idle)) / multiple);
    return delay_set_duration(bench, delay, duration_ns);
}

bool delay_set_and_measure(struct bench *bench, cl_command_queue queue, const struct delay *delay,
                           double duration_ns, double *actual_ns)
{
    const struct delay_profile *profile = &bench->job->profile.delay;
    TRY(bench_step(bench, "checking the delay kernel"));
    if (!profile->steady)
        return measure_by_host(bench, queue, delay, duration_ns, actual_ns);

    struct delay_run run = {0};
    TRY(delay_set_duration(bench, delay, duration_ns));
    TRY(delay_best_run(bench, queue, delay, &run));
    *actual_ns = round((double)(run.reading.end - run.reading.start) / profile->ticks_per_ns);
    return true;
}
