#include "sweep/turns.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "sweep/process.h"

struct turns turns_begin(struct sweep *first, struct sweep *second)
{
    const struct turns turns = {{first, second}, clock_nonce()};
    first->report.pairing = arena_format(first->arena, "%016" PRIx64, turns.coins);
    second->report.pairing = first->report.pairing;

    /* A pair is one step of progress. */
    second->launcher.user = first;
    return turns;
}

/* Pairs come in twos, one of which each side leads; a coin says which. A drift of the host, or a
 * rhythm in it, then favours neither. */
static size_t leader_of(const struct turns *turns, size_t pair)
{
    const uint64_t coin = turns->coins >> (63 - pair / 2 % 64);
    return (size_t)(coin + pair) % 2;
}

static MUST_CHECK bool measure_pair(const struct turns *turns, struct device_run *run,
                                    const struct strings *experiments, struct error *error)
{
    struct device_run *runs[] = {run, run->partner};
    const size_t leader = leader_of(turns, run->processes.count);
    struct process_run pair[2];
    for (size_t side = 0; side < 2; side++) {
        const struct sweep *sweep = turns->sweeps[side];
        pair[side ^ leader] =
            (struct process_run){&sweep->launcher, &sweep->report.plan, runs[side], experiments};
    }

    struct sweep_progress *progress = &turns->sweeps[0]->progress;
    progress->device = run->found.identity.name;
    progress->process = run->processes.count + 1;
    TRY(process_measure_pair(pair, error));
    progress->workers_done++;
    return true;
}

bool turns_measure_plan(const struct turns *turns, struct error *error)
{
    struct sweep *first = turns->sweeps[0];
    struct sweep *second = turns->sweeps[1];
    for (size_t round = 0; !sweep_is_finished(first) || !sweep_is_finished(second); round++) {
        FOR_EACH (struct device_run, run, &first->runs)
            if (run->partner && !device_run_is_finished(run) &&
                !device_run_is_finished(run->partner))
                TRY(measure_pair(turns, run, &first->report.plan.experiments, error));

        /* Those without a partner, or whose partner has been given up. */
        TRY(sweep_round(first, round, error));
        TRY(sweep_round(second, round, error));
    }
    return true;
}

bool turns_add_pair(const struct turns *turns, struct device_run *run,
                    const struct strings *experiments, struct error *error)
{
    turns->sweeps[0]->progress.workers++;
    return measure_pair(turns, run, experiments, error);
}
