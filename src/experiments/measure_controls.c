/* Times the controls: fixed work that involves no driver. */
#include "experiments/runner.h"

#include <math.h>
#include <stdlib.h>

#include "base/os/clock.h"
#include "base/os/machine.h"
#include "base/os/process.h"
#include "base/quantile.h"
#include "base/string.h"
#include "model/report.h"

enum { WAKE_ROUNDS = 200, ALLOCATOR_ROUNDS = 100, BLOCKS = 256, BLOCK_CONTROL_STEPS = 20 };

struct ping_pong {
    struct semaphore *there;
    struct semaphore *back;
};

static void answer_wakes(void *argument)
{
    const struct ping_pong *semaphores = argument;
    for (int i = 0; i < WAKE_ROUNDS; i++) {
        semaphore_wait(semaphores->there);
        semaphore_post(semaphores->back);
    }
}

/* Waking another thread and being woken by it, as a launch on most drivers does. */
static MUST_CHECK bool time_wakes(double *median_ns, struct error *error)
{
    struct ping_pong semaphores = {0};
    struct thread *partner = NULL;
    const bool started = semaphore_create(&semaphores.there, error) &&
                         semaphore_create(&semaphores.back, error) &&
                         thread_start(answer_wakes, &semaphores, &partner, error);

    if (started) {
        double times_ns[WAKE_ROUNDS];
        for (int i = 0; i < WAKE_ROUNDS; i++) {
            const int64_t begin_ns = clock_now_ns();
            semaphore_post(semaphores.there);
            semaphore_wait(semaphores.back);
            times_ns[i] = (double)(clock_now_ns() - begin_ns);
        }
        thread_join(partner);
        *median_ns = median_in_place(times_ns, WAKE_ROUNDS);
    }

    semaphore_destroy(semaphores.there);
    semaphore_destroy(semaphores.back);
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

    properties_set_number(arena, controls, WAKE_KEY, wake_ns);
    properties_set_number(arena, controls, ALLOCATOR_KEY, allocator_ns);
    return arena_check(arena, error);
}

static double time_system_calls(void)
{
    const int64_t begin_ns = clock_now_ns();
    for (size_t i = 0; i < BLOCK_CONTROL_STEPS; i++)
        machine_call_kernel();
    return (double)(clock_now_ns() - begin_ns);
}

/* With only one block allocated at a time, it always comes from the thread's own cache, whatever
 * the driver has done to the heap. */
static double time_library_calls(void)
{
    const int64_t begin_ns = clock_now_ns();
    for (size_t i = 0; i < BLOCK_CONTROL_STEPS; i++) {
        const size_t size = 32 + 16 * i;
        char *volatile block = malloc(size);
        if (!block)
            return NAN;
        string_format(block, size, "%zu of %s", size, "a control");
        free(block);
    }
    return (double)(clock_now_ns() - begin_ns);
}

/* The first round finds its code evicted from the caches. The median of three leaves it out. */
double time_block_control(void)
{
    double times_ns[3];
    for (size_t round = 0; round < COUNT_OF(times_ns); round++) {
        const double system_ns = time_system_calls();
        const double library_ns = time_library_calls();
        if (isnan(library_ns))
            return NAN;
        times_ns[round] = sqrt(system_ns * library_ns);
    }
    return median_in_place(times_ns, COUNT_OF(times_ns));
}
