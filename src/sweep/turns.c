/* Orders the rounds of sweeps that take turns, and the sides within each round. */
#include "sweep/turns.h"

#include <inttypes.h>

#include "base/os/clock.h"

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

/* The sides that take part in one round on one device. */
struct participants {
    struct process_run items[MOST_SIDES];
    size_t count;
};

static void add_participant(struct participants *participants, const struct sweep *sweep,
                            struct device_run *run, const struct strings *experiments)
{
    participants->items[participants->count++] =
        (struct process_run){&sweep->launcher, &sweep->report.plan, run, experiments};
}

/* More sides than may be alive together are split into groups of nearly equal size. The groups
 * follow the round's order, so they are drawn anew for every two rounds. */
static MUST_CHECK bool measure_round(const struct turns *turns,
                                     const struct participants *participants, struct error *error)
{
    if (participants->count < 2)
        return true;

    const struct device_run *run = participants->items[0].run;
    struct sweep_progress *progress = &turns->sweeps[0]->progress;
    progress->device = run->found.identity.name;
    progress->process = run->processes.count + 1;

    size_t order[MOST_SIDES];
    struct process_run drawn[MOST_SIDES];
    turns_order(turns->seed, run->processes.count, order, participants->count);
    for (size_t turn = 0; turn < participants->count; turn++)
        drawn[turn] = participants->items[order[turn]];

    const size_t groups = (participants->count + MOST_LIVE_WORKERS - 1) / MOST_LIVE_WORKERS;
    for (size_t group = 0; group < groups; group++) {
        const size_t begin = group * participants->count / groups;
        const size_t end = (group + 1) * participants->count / groups;
        TRY(process_measure_in_turns(&drawn[begin], end - begin, error));
    }

    progress->workers_done++;
    return true;
}

static MUST_CHECK bool measure_planned_round(const struct turns *turns,
                                             const struct device_run *run, struct error *error)
{
    struct participants participants = {0};
    for (size_t i = 0; i < turns->count; i++) {
        const struct sweep *sweep = turns->sweeps[i];
        struct device_run *own = sweep_counterpart(sweep, run);
        if (own && !device_run_is_finished(own))
            add_participant(&participants, sweep, own, &sweep->report.plan.experiments);
    }
    return measure_round(turns, &participants, error);
}

static bool are_finished(const struct turns *turns)
{
    for (size_t i = 0; i < turns->count; i++)
        if (!sweep_is_finished(turns->sweeps[i]))
            return false;
    return true;
}

bool turns_measure_plan(struct turns *turns, struct error *error)
{
    struct sweep *first = turns->sweeps[0];
    turns->seed = clock_nonce();
    for (size_t i = 0; i < turns->count; i++) {
        turns->sweeps[i]->report.pairing = turns_pairing(first->arena, turns->seed);
        turns->sweeps[i]->launcher.user = first; /* A round is one step of progress. */
    }

    for (size_t round = 0; !are_finished(turns); round++) {
        FOR_EACH (const struct device_run, run, &first->runs)
            TRY(measure_planned_round(turns, run, error));

        /* A device that only one side has, or still has, is measured alone. */
        for (size_t i = 0; i < turns->count; i++)
            TRY(sweep_round(turns->sweeps[i], round, error));
    }
    return true;
}

static struct participants sound_runs(const struct turns *turns, const struct device_run *run,
                                      const struct strings *experiments)
{
    struct participants participants = {0};
    for (size_t i = 0; i < turns->count; i++) {
        struct device_run *own = sweep_counterpart(turns->sweeps[i], run);
        if (own && own->failures.count == 0)
            add_participant(&participants, turns->sweeps[i], own, experiments);
    }
    return participants;
}

bool turns_may_add_round(const struct turns *turns, const struct device_run *run)
{
    const struct sweep *first = turns->sweeps[0];
    struct plan grown = first->report.plan;
    grown.processes = run->processes.count + 1;

    return run->failures.count == 0 && sound_runs(turns, run, NULL).count >= 2 &&
           grown.processes <= MOST_PROCESSES &&
           plan_check_size(first->arena, &grown, first->runs.count, &(struct error){0});
}

bool turns_add_round(const struct turns *turns, const struct device_run *run,
                     const struct strings *experiments, struct error *error)
{
    const struct participants participants = sound_runs(turns, run, experiments);
    turns->sweeps[0]->progress.workers++;
    return measure_round(turns, &participants, error);
}
