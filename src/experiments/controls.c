#include "experiments/controls.h"

#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/thread.h"
#include "base/quantile.h"

enum { WAKE_ROUNDS = 200, ALLOCATOR_ROUNDS = 100, BLOCKS = 256 };

struct ping_pong {
    struct gate *there;
    struct gate *back;
};

static void answer_wakes(void *argument)
{
    const struct ping_pong *gates = argument;
    for (int i = 0; i < WAKE_ROUNDS; i++) {
        gate_wait(gates->there);
        gate_open(gates->back);
    }
}

/* Waking another thread and being woken by it, as a launch on most drivers does. */
static MUST_CHECK bool time_wakes(double *median_ns, struct error *error)
{
    struct ping_pong gates = {0};
    struct thread *partner = NULL;
    const bool started = gate_create(&gates.there, error) && gate_create(&gates.back, error) &&
                         thread_start(answer_wakes, &gates, &partner, error);

    if (started) {
        double times_ns[WAKE_ROUNDS];
        for (int i = 0; i < WAKE_ROUNDS; i++) {
            const int64_t begin_ns = clock_now_ns();
            gate_open(gates.there);
            gate_wait(gates.back);
            times_ns[i] = (double)(clock_now_ns() - begin_ns);
        }
        thread_join(partner);
        *median_ns = median_in_place(times_ns, WAKE_ROUNDS);
    }

    gate_destroy(gates.there);
    gate_destroy(gates.back);
    return started;
}

/* Branchy, cache-bound work of the kind that a driver's bookkeeping is. */
static MUST_CHECK bool time_allocator(double *median_ns, struct error *error)
{
    double times_ns[ALLOCATOR_ROUNDS];
    bool allocated = true;
    for (int round = 0; round < ALLOCATOR_ROUNDS; round++) {
        void *volatile blocks[BLOCKS];
        const int64_t begin_ns = clock_now_ns();
        for (size_t i = 0; i < BLOCKS; i++) {
            blocks[i] = calloc(1, 16 + i * 37 % 400);
            allocated &= blocks[i] != NULL;
        }
        for (size_t i = 0; i < BLOCKS; i++)
            free(blocks[i * 101 % BLOCKS]);
        times_ns[round] = (double)(clock_now_ns() - begin_ns);
    }

    *median_ns = median_in_place(times_ns, ALLOCATOR_ROUNDS);
    if (!allocated)
        return FAIL_MEMORY(error);
    return true;
}

bool time_host_controls(struct arena *arena, struct properties *controls, struct error *error)
{
    double wake_ns = 0;
    double allocator_ns = 0;
    TRY(time_wakes(&wake_ns, error));
    TRY(time_allocator(&allocator_ns, error));

    properties_set_number(arena, controls, "wake_ns", wake_ns);
    properties_set_number(arena, controls, "allocator_ns", allocator_ns);
    return arena_check(arena, error);
}
