/* Taking turns is how `ab` and `scan` compare drivers or settings on a host whose speed changes.
 *
 * A host may be a tenth slower from one minute to the next. If side A were measured first and side
 * B afterwards, that change would pass for a difference between them. So each side has a sweep of
 * its own, and the sweeps advance together, at two scales:
 *
 * - In a round, every side gets one process on a device. The comparison later pairs the processes
 *   of a round. The order of the sides is random, and is reversed in the next round.
 * - Within a round, the sides' workers are alive at the same time, but only one runs. After each
 *   block of about 50 launches it yields, is stopped with all its driver's threads, and the next
 *   one goes on, on the same CPU. So the blocks that are compared lie about a millisecond apart.
 *
 * Where workers cannot be alive together, they take turns by whole processes instead. That is so
 * for experiments that need the device to themselves, for a device that admits only one process,
 * and for Intel's GPUs.
 *
 * turns.c orders the rounds, process.c decides what can be shared, and watchdog.c passes the
 * turn. */
#pragma once

#include "sweep/sweep.h"

enum { MOST_SIDES = 64 };

struct turns {
    struct sweep *sweeps[MOST_SIDES];
    size_t count;
    uint64_t seed;
};

/* Fills `order` with the numbers below `count`. Rounds come in twos: a shuffled order, and then its
 * reverse. Neither a drift in the host's speed nor a rhythm in it then favours any side. */
void turns_order(uint64_t seed, size_t round, size_t *order, size_t count);

/* Gives the `pairing` of the reports that took turns by this seed. */
const char *turns_pairing(struct arena *arena, uint64_t seed);

/* Measures all the rounds that the sweeps' plans ask for, and marks their reports as belonging
 * together. The caller has set `sweeps` and `count`, and each run's `follows`. */
MUST_CHECK bool turns_measure_plan(struct turns *turns, struct error *error);

/* Whether a run of the first sweep may have another round. More rounds cannot make up for a
 * failure, and the reports must stay within their limits of size. */
bool turns_may_add_round(const struct turns *turns, const struct device_run *run);

/* Measures one round beyond the plan, of only these experiments. Sides that have failed are left
 * out. */
MUST_CHECK bool turns_add_round(const struct turns *turns, const struct device_run *run,
                                const struct strings *experiments, struct error *error);
