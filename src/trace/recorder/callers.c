/* Notes who makes a call: the thread, and now and then its stack. */
#include "trace/recorder/recorder.h"

#include <stdatomic.h>

#include "base/os/clock.h"

/* Unwinding a stack takes as long as several launches. So each OpenCL function is sampled at its
 * first calls, then ever more rarely, and whenever it has had no sample for a while. */
enum { FIRST_CALLS = 8, SAMPLE_INTERVAL_NS = 50000000 };

/* Threads may lose each other's counts, which only moves a sample. */
static struct sampler {
    _Atomic uint64_t calls;
    _Atomic int64_t paid_until_ns;
    _Atomic uint64_t next_call;
    _Atomic int64_t next_ns;
} samplers[FUNCTION_COUNT];

static _Thread_local uint16_t thread;
static _Thread_local int64_t recorder_ns;

static bool is_sample_due(struct sampler *sampler, int64_t now_ns)
{
    const uint64_t calls = atomic_load_explicit(&sampler->calls, memory_order_relaxed) + 1;
    atomic_store_explicit(&sampler->calls, calls, memory_order_relaxed);
    if (calls < sampler->next_call && now_ns < sampler->next_ns)
        return false;

    if (calls >= FIRST_CALLS)
        sampler->next_call = calls + 1 + calls / 4;
    sampler->next_ns = now_ns + SAMPLE_INTERVAL_NS;
    return spool_has_room() &&
           (calls <= FIRST_CALLS || stack_is_affordable(&sampler->paid_until_ns, now_ns));
}

static uint16_t thread_number(void)
{
    static atomic_uint thread_count;

    if (thread == 0)
        thread = (uint16_t)(atomic_fetch_add(&thread_count, 1) % UINT16_MAX + 1);
    return thread;
}

struct caller caller_of(enum function function, int64_t now_ns)
{
    struct caller caller = {.thread = thread_number()};
    caller.recorder_ns = recorder_ns < UINT32_MAX ? (uint32_t)recorder_ns : UINT32_MAX;
    recorder_ns = 0;

    if (is_sample_due(&samplers[function], now_ns)) {
        caller.stack = stack_take();
        recorder_ns = clock_now_ns() - now_ns;
    }
    return caller;
}

void caller_add_recorder_time(int64_t time_ns)
{
    recorder_ns += time_ns;
}
