#include "sweep/turns.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "sweep/process.h"

/* SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = *state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static void swap(size_t *left, size_t *right)
{
    const size_t kept = *left;
    *left = *right;
    *right = kept;
}

void turns_order(uint64_t seed, size_t round, size_t *order, size_t count)
{
    uint64_t state = seed + round / 2;
    for (size_t i = 0; i < count; i++) {
        order[i] = i;
        swap(&order[i], &order[next_random(&state) % (i + 1)]);
    }

    if (round % 2 == 1)
        for (size_t i = 0; i < count / 2; i++)
            swap(&order[i], &order[count - 1 - i]);
}

const char *turns_pairing(struct arena *arena, uint64_t seed)
{
    return arena_format(arena, "%016" PRIx64, seed);
}

struct turns turns_begin(struct sweep *first, struct sweep *second)
{
    const struct turns turns = {{first, second}, clock_nonce()};
    first->report.pairing = turns_pairing(first->arena, turns.seed);
    second->report.pairing = first->report.pairing;

    /* A pair is one step of progress. */
    second->launcher.user = first;
    return turns;
}

static MUST_CHECK bool measure_pair(const struct turns *turns, struct device_run *run,
                                    const struct strings *experiments, struct error *error)
{
    struct device_run *runs[] = {run, run->partner};
    size_t order[2];
    turns_order(turns->seed, run->processes.count, order, 2);

    struct process_run pair[2];
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t side = order[turn];
        const struct sweep *sweep = turns->sweeps[side];
        pair[turn] =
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
