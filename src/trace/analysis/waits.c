/* Relates the host's waits, flushes and user events to the commands that they concern. */
#include "trace/analysis/timeline.h"

#include <math.h>

#define SHORTEST_UNFLUSHED_NS (100 * NS_PER_US)
#define SHORTEST_HANG_NS NS_PER_S

static int order_of(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

static int compare_moments(const void *left_moment, const void *right_moment)
{
    const struct moment *left = left_moment;
    const struct moment *right = right_moment;

    if (left->queue != right->queue)
        return order_of(left->queue, right->queue);
    return order_of(left->begin_ns, right->begin_ns);
}

/* The position of the first moment that does not come before `wanted`. */
static size_t find_moment(const struct moments *sorted, struct moment wanted)
{
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_moments(&sorted->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A wait on another queue, or for an older event, does not wait for the thread's latest kernel. */
static bool covers_latest_kernel(const struct timeline *timeline, const struct traced_call *wait)
{
    const struct traced_command *commands = timeline->stream->commands.items;
    return wait->after > 0 && wait->awaited >= wait->after &&
           commands[wait->awaited - 1].row.queue == commands[wait->after - 1].row.queue;
}

static void take_wait(struct timed_command *kernel, const struct traced_call *wait)
{
    /* A blocking write may return early, and leave the waiting to the next call. */
    if (isnan(kernel->waited_ns) || wait->begin_ns < kernel->command->row.host_done)
        kernel->waited_with = wait->kind;
    kernel->waited_ns = fmax(kernel->waited_ns, 0) + (double)(wait->end_ns - wait->begin_ns);

    const struct timed_command *next = kernel->next_kernel;
    kernel->was_waited_for |= !next || next->command->row.host_begin >= wait->end_ns;
}

static bool is_flush(enum call_kind kind)
{
    return kind <= CALL_IMPLIED_FLUSH && kind != CALL_POLL;
}

void waits_attach(struct arena *arena, struct timeline *timeline)
{
    const struct traced_calls *calls = &timeline->stream->host.calls;
    LIST_RESERVE(arena, &timeline->flushes, calls->count);

    FOR_EACH (const struct traced_call, call, calls) {
        /* A user event may hold up any device. */
        if (call->kind == CALL_SET_USER_EVENT)
            LIST_PUSH(arena, &timeline->user_events, (struct moment){call->begin_ns});
        if (call->device != timeline->stream->device)
            continue;

        if (call->kind == CALL_UNFINISHED_POLL && call->awaited > 0)
            timeline->last_poll_ns = call->end_ns;
        if (is_flush(call->kind))
            LIST_PUSH(arena, &timeline->flushes, ((struct moment){call->begin_ns, call->queue}));
        if (covers_latest_kernel(timeline, call))
            take_wait(&timeline->commands.items[call->after - 1], call);
    }

    LIST_SORT(&timeline->flushes, compare_moments);
    LIST_SORT(&timeline->user_events, compare_moments);
}

double waits_gated_ns(const struct timed_command *timed, double queued_to_start_ns)
{
    const struct moments *user_events = &timed->timeline->user_events;
    const int64_t enqueued_ns = timed->command->row.host_enqueued;
    if (user_events->count == 0 || isnan(queued_to_start_ns))
        return 0;

    const size_t later =
        find_moment(user_events, (struct moment){enqueued_ns + (int64_t)queued_to_start_ns});
    if (later == 0)
        return 0;
    return fmax((double)(user_events->items[later - 1].begin_ns - enqueued_ns), 0);
}

/* The host's time from the enqueue to the next flush of the queue. NaN if there is none. */
static double until_flush_ns(const struct timed_command *timed)
{
    const struct command_row *row = &timed->command->row;
    const struct moments *flushes = &timed->timeline->flushes;
    const size_t next = find_moment(flushes, (struct moment){row->host_enqueued, row->queue});
    if (next == flushes->count || flushes->items[next].queue != row->queue)
        return NAN;
    return (double)(flushes->items[next].begin_ns - row->host_enqueued);
}

/* Of several such commands in a row, the first stands for all. */
static double polled_in_vain_ns(const struct timed_command *timed)
{
    const double polled_ns =
        (double)(timed->timeline->last_poll_ns - timed->command->row.host_enqueued);
    const bool is_first = timeline_position(timed) == 0 ||
                          timed[-1].command->state != STATE_UNFINISHED ||
                          !isnan(until_flush_ns(timed - 1));
    return polled_ns >= SHORTEST_HANG_NS && is_first && isnan(until_flush_ns(timed)) ? polled_ns
                                                                                     : (double)NAN;
}

double waits_unflushed_ns(const struct timed_command *timed)
{
    if (timed->command->state == STATE_UNFINISHED)
        return polled_in_vain_ns(timed);
    if (timed->command->blocking || !(timed->driver_ns > 0) || timed->was_ready_early ||
        timed->was_gated)
        return NAN;

    const double unflushed_ns = until_flush_ns(timed);
    return unflushed_ns < SHORTEST_UNFLUSHED_NS ? (double)NAN : unflushed_ns;
}

double waits_held_ns(const struct timed_command *timed)
{
    const double unflushed_ns = waits_unflushed_ns(timed);
    if (timed->command->state == STATE_UNFINISHED)
        return unflushed_ns;

    const double unsubmitted_ns = timeline_phase(timed, STAMP_QUEUED, STAMP_SUBMIT, NULL);
    return unsubmitted_ns >= 0.98 * unflushed_ns ? unflushed_ns : (double)NAN;
}

double waits_first_launch_ns(const struct timed_command *timed)
{
    const double held_ns = waits_held_ns(timed);
    return isnan(held_ns) ? timed->driver_ns : fmax(timed->driver_ns - held_ns, 0);
}
