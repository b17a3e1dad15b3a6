/* Finds the ways to wait that return before the work has ended. It launches a long kernel, waits,
 * and then makes a blocking read, which cannot end early. A wait that took less than half of the
 * kernel's time did not wait for it. */
#include "experiments/probes/probes.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"

#define LONG_ENOUGH_NS (2 * NS_PER_MS)
#define TOO_SHORT_TO_TELL_NS (200 * NS_PER_US)
enum { SIZING_RUNS = 3, JUDGING_RUNS = 6, MOST_SPINS = 1 << 28, CONFIRMING_FACTOR = 8 };

struct trial {
    struct bench *bench;
    cl_command_queue queue;
    struct delay delay;
    double idle_ns; /* A launch that does not spin, and the read. */

    /* These are for the kernel's present length. */
    cl_ulong spins;
    cl_ulong spins_done;
    double total_ns; /* The quickest launch and read so far. */
};

static MUST_CHECK bool launch_and_wait(const struct trial *trial, enum wait_way way)
{
    struct bench *bench = trial->bench;
    cl_event *event = event_if(bench, way == WAIT_EVENT);
    TRY(kernel_enqueue(bench, trial->queue, &trial->delay.kernel, event));
    if (way == WAIT_EVENT)
        return CL_CALL(bench->error, clWaitForEvents, 1, event);

    if (way == WAIT_FLUSHED_FINISH)
        TRY(queue_flush(bench, trial->queue));
    return CL_CALL(bench->error, clFinish, trial->queue);
}

/* Gives the shortest wait, because one that returns early only now and then is as unusable. */
static MUST_CHECK bool time_waits(struct trial *trial, enum wait_way way, size_t runs,
                                  double *wait_ns)
{
    struct bench *bench = trial->bench;
    *wait_ns = INFINITY;
    for (size_t i = 0; i < runs; i++) {
        struct delay_reading reading;
        const int64_t begin_ns = clock_now_ns();
        TRY(launch_and_wait(trial, way));
        *wait_ns = fmin(*wait_ns, (double)(clock_now_ns() - begin_ns));
        TRY(delay_read(bench, trial->queue, &trial->delay, &reading, 1));
        const int64_t read_ns = clock_now_ns();

        trial->total_ns = fmin(trial->total_ns, (double)(read_ns - begin_ns));
        trial->spins_done = reading.spins;
        TRY(bench_pulse(bench, read_ns));
    }
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool set_length(struct trial *trial, cl_ulong spins)
{
    trial->spins = spins;
    trial->total_ns = INFINITY;
    TRY(delay_set_limits(trial->bench, &trial->delay, 0, spins));
    return time_waits(trial, WAIT_FINISH, SIZING_RUNS, &(double){0});
}

static double work_ns(const struct trial *trial)
{
    return trial->total_ns - trial->idle_ns;
}

/* Makes the kernel longer until it stands out from its launch, or the driver cuts it short. */
static MUST_CHECK bool lengthen(struct trial *trial)
{
    const double wanted_ns = fmax(LONG_ENOUGH_NS, fmin(4 * trial->idle_ns, 100 * NS_PER_MS));
    TRY(set_length(trial, 16));
    while (work_ns(trial) < wanted_ns && trial->spins_done == trial->spins &&
           trial->spins < MOST_SPINS) {
        const double growth = fmin(16, 1.2 * wanted_ns / fmax(work_ns(trial), 1));
        TRY(set_length(trial, (cl_ulong)((double)trial->spins * growth)));
    }
    return true;
}

static MUST_CHECK bool find_early_waits(struct trial *trial, struct wait_profile *found)
{
    static const char *const names[] = {[WAIT_FINISH] = "clFinish",
                                        [WAIT_FLUSHED_FINISH] = "clFinish after clFlush",
                                        [WAIT_EVENT] = "clWaitForEvents"};
    struct arena *arena = trial->bench->arena;
    double waits_ns[COUNT_OF(names)];
    for (size_t way = 0; way < COUNT_OF(names); way++)
        TRY(time_waits(trial, (enum wait_way)way, JUDGING_RUNS, &waits_ns[way]));

    struct strings reasons = {0};
    found->early = 0;
    for (size_t way = 0; way < COUNT_OF(names); way++) {
        if (work_ns(trial) < TOO_SHORT_TO_TELL_NS || waits_ns[way] > work_ns(trial) / 2)
            continue;

        found->early |= WAIT_BIT(way);
        LIST_PUSH(arena, &reasons,
                  arena_format(arena, "%s returned %s into a kernel of %s", names[way],
                               number_duration(waits_ns[way]).text,
                               number_duration(work_ns(trial)).text));
    }
    found->reason = strings_join(arena, &reasons, "; ");
    return true;
}

bool probe_waits(struct bench *bench)
{
    struct wait_profile *found = &bench->job->profile.waits;
    struct trial trial = {.bench = bench};
    TRY(delay_create_with(bench, DELAY_LOOP_NAME, &trial.delay));
    TRY(bench_step(bench, "timing waits"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &trial.queue));

    TRY(set_length(&trial, 0));
    trial.idle_ns = trial.total_ns;
    TRY(lengthen(&trial));
    if (trial.spins_done == 0) {
        *found = (struct wait_profile){~WAIT_BIT(WAIT_NONE),
                                       "the driver calls kernels complete that have not run"};
        return true;
    }

    /* A busy host can make a short kernel look long, so an early wait is confirmed with a much
     * longer one. */
    TRY(find_early_waits(&trial, found));
    if (!found->early)
        return true;
    TRY(set_length(&trial, CONFIRMING_FACTOR * trial.spins));
    return find_early_waits(&trial, found);
}
