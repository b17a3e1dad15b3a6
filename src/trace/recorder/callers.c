/* Notes who makes a call: the thread, and now and then its stack. */
#include "trace/recorder/recorder.h"

#include "base/os/clock.h"

/* Unwinding a stack takes as long as several launches. So each OpenCL function is sampled at its
 * first calls, then ever more rarely, and whenever it has had no sample for a while. A long
 * call may be the one that matters, and can afford it. */
enum { FIRST_CALLS = 8, SAMPLE_INTERVAL_NS = 50000000, LONG_CALL_NS = 5000000 };

/* Threads may lose each other's counts, which only moves a sample. */
static struct sampler {
    _Atomic uint64_t calls;
    _Atomic int64_t paid_until_ns;
    _Atomic uint64_t next_call;
    _Atomic int64_t next_ns;
} samplers[FUNCTION_COUNT];

/* What it costs to read the clock. Half of each reading lies on either side of its answer. */
static _Atomic int64_t reading_ns;

static bool is_sample_due(struct sampler *sampler, int64_t begin_ns, int64_t now_ns)
{
    const uint64_t calls = atomic_load_explicit(&sampler->calls, memory_order_relaxed) + 1;
    atomic_store_explicit(&sampler->calls, calls, memory_order_relaxed);
    if (calls < sampler->next_call && now_ns < sampler->next_ns && now_ns - begin_ns < LONG_CALL_NS)
        return false;

    if (calls >= FIRST_CALLS)
        sampler->next_call = calls + 1 + calls / 4;
    sampler->next_ns = now_ns + SAMPLE_INTERVAL_NS;
    return spool_has_room() &&
           (calls <= FIRST_CALLS || stack_is_affordable(&sampler->paid_until_ns, now_ns));
}

static uint32_t take_time(int64_t *time_ns)
{
    const uint32_t taken_ns = *time_ns < UINT32_MAX ? (uint32_t)*time_ns : UINT32_MAX;
    *time_ns = 0;
    return taken_ns;
}

struct caller caller_of(enum function function, int64_t begin_ns, int64_t end_ns)
{
    static atomic_uint thread_count;
    struct thread *thread = this_thread();
    if (thread->number == 0)
        thread->number = (uint16_t)(atomic_fetch_add(&thread_count, 1) % UINT16_MAX + 1);

    struct caller caller = {take_time(&thread->recorder_ns), take_time(&thread->brief_ns),
                            thread->number};
    if (is_sample_due(&samplers[function], begin_ns, end_ns))
        caller.stack = stack_take();
    return caller;
}

void callers_time_clock(void)
{
    enum { TRIES = 4, READINGS = 8 };

    int64_t least_ns = INT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        const int64_t begin_ns = clock_now_ns();
        int64_t time_ns = 0;
        for (int i = 0; i < READINGS; i++)
            time_ns = clock_now_ns() - begin_ns;
        least_ns = time_ns < least_ns ? time_ns : least_ns;
    }
    reading_ns = least_ns / READINGS;
}

/* Two of a recorded call's three readings lie outside the time that is measured here. */
void caller_leaves(int64_t entered_ns)
{
    struct thread *thread = this_thread();
    const int64_t since_ns = entered_ns > thread->left_ns ? entered_ns : thread->left_ns;
    thread->left_ns = clock_now_ns();
    thread->recorder_ns += thread->left_ns - since_ns + 2 * reading_ns;
}

/* A timed call costs two readings, one of which is in its time. Counting it costs about half of one
 * more. */
void caller_add_brief(int64_t time_ns, bool was_timed)
{
    struct thread *thread = this_thread();
    const int64_t cost_ns = reading_ns;
    thread->brief_ns += time_ns > cost_ns ? time_ns - cost_ns : 0;
    thread->recorder_ns += cost_ns / 2 + (was_timed ? 2 * cost_ns : 0);
}
