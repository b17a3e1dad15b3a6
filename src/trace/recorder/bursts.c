/* Chooses the commands that get stamps in a light trace.
 *
 * Even without an event, a queue with profiling doubles what a transfer or a marker costs on
 * NVIDIA's driver. So there the queue has profiling only during the chosen enqueue calls. That
 * takes clSetCommandQueueProperty, which OpenCL 1.1 dropped: other drivers lack it, or forget a
 * command's stamps once profiling is off again. */
#include "trace/recorder/recorder.h"

#include <stdlib.h>

#include "base/string.h"

/* At 10 µs an event, which is what NVIDIA's cost, the bursts take 0.6% of the time. */
enum { BURST_COMMANDS = 32, BURST_INTERVAL_NS = 50000000 };

/* A kernel that is launched rarely could fall between the bursts every time. */
enum { FIRST_OF_A_KIND = 4, KINDS = 1024 };

static bool is_light;
static atomic_int left_in_burst = BURST_COMMANDS;
static atomic_int taken_of_kind[KINDS];
static int64_t next_burst_ns;

void bursts_start(void)
{
    is_light = string_equal(secure_getenv(SPOOL_LIGHT_VARIABLE), "1");
}

bool bursts_are_on(void)
{
    return is_light;
}

/* False while another thread has it on, since that may turn it off at any moment. */
SELDOM static bool switch_on(struct enqueueing *call)
{
    layer_lock();
    struct queue *queue = queue_find(call->queue);
    const bool is_switched = queue && queue->is_switched;
    layer_unlock();
    if (!is_switched)
        return true;
    if (atomic_exchange(&queue->is_switched_on, true))
        return false;

    call->switched = queue;
    return queue_set_profiling(call->queue, CL_TRUE);
}

bool burst_takes(struct enqueueing *call)
{
    if (!is_light)
        return true;

    const void *kind = call->kernel ? (const void *)call->kernel : function_name(call->function);
    atomic_int *taken = &taken_of_kind[handle_slot(kind, KINDS)];
    if (*taken < FIRST_OF_A_KIND) {
        ++*taken;
        return switch_on(call);
    }
    return left_in_burst > 0 && left_in_burst-- > 0 && switch_on(call);
}

void burst_ends_call(const struct enqueueing *call)
{
    if (call->switched) {
        (void)queue_set_profiling(call->queue, CL_FALSE); /* To leave it on only costs time. */
        call->switched->is_switched_on = false;
    }
}

void burst_renew(int64_t now_ns)
{
    if (now_ns >= next_burst_ns) {
        next_burst_ns = now_ns + BURST_INTERVAL_NS;
        left_in_burst = BURST_COMMANDS;
    }
}
