/* Places each command on the host's clock.
 *
 * QUEUED is stamped somewhere within the enqueue call, and the other stamps follow from it. A
 * command without stamps is taken to behave as those of its name do. */
#include "trace/analysis/account.h"

#include <math.h>

#include "base/string.h"

/* The time since the previous QUEUED tells where in a long call this one lies. */
static void place_by_stamps(const struct timeline *timeline, struct placement *placement)
{
    const struct command_row *previous = NULL;
    double queued_ns = -HUGE_VAL;

    FOR_EACH (struct placed, placed, placement) {
        const struct timed_command *timed = placed->timed;
        const struct command_row *row = &timed->command->row;
        if (timed->entry.is_estimated)
            continue;

        const double start_ns = timeline_phase(timed, STAMP_QUEUED, STAMP_START, NULL);
        const double run_ns = timeline_phase(timed, STAMP_START, STAMP_END, NULL);
        if (previous)
            queued_ns +=
                stamp_difference(previous->stamps[STAMP_QUEUED], row->stamps[STAMP_QUEUED]);
        if (row->host_done)
            queued_ns =
                fmin(queued_ns, steady_time_ns(timeline, row->host_done) - start_ns - run_ns);
        queued_ns = fmin(queued_ns, steady_time_ns(timeline, row->host_enqueued));
        queued_ns = fmax(queued_ns, steady_time_ns(timeline, row->host_begin));
        previous = row;

        placed->ready_ns = queued_ns + waits_gated_ns(timed, start_ns);
        placed->start_ns = queued_ns + start_ns;
        placed->end_ns = placed->latest_ns = placed->start_ns + run_ns;
    }
}

/* A blocking write may return before it, or any command before it, has run. */
static bool shows_completion(const struct timeline *timeline, const struct traced_call *call)
{
    return call_is_wait(call->kind) && call->awaited > 0 &&
           call->device == timeline->stream->device &&
           !string_starts_with(function_name(call->function), "clEnqueueWrite");
}

/* Gives each command without stamps the time by which it had ended, and in `start_ns` the latest
 * start that leaves room for the commands after it. */
static void find_deadlines(struct arena *arena, const struct account *account,
                           const struct timeline *timeline, struct placement *placement)
{
    FOR_EACH (const struct traced_call, call, &timeline->stream->host.calls) {
        if (shows_completion(timeline, call) && call->awaited <= placement->count) {
            double *latest_ns = &placement->items[call->awaited - 1].latest_ns;
            *latest_ns = fmin(*latest_ns, steady_time_ns(timeline, call->end_ns));
        }
    }

    const struct placed **next_in_queue = arena_alloc(arena, UINT16_MAX + 1, sizeof(void *));
    for (size_t i = placement->count; next_in_queue && i > 0; i--) {
        struct placed *placed = &placement->items[i - 1];
        const struct placed *next = next_in_queue[placed->timed->command->row.queue];
        next_in_queue[placed->timed->command->row.queue] = placed;
        if (!placed->timed->entry.is_estimated)
            continue;

        if (next)
            placed->latest_ns =
                fmin(placed->latest_ns,
                     next->timed->entry.is_estimated ? next->latest_ns : next->start_ns);
        placed->start_ns = fmin(placed->latest_ns, next ? next->start_ns : (double)INFINITY) -
                           likely_run_ns(account, placed->timed);
    }
}

static void estimate(const struct account *account, double device_ns, struct placed *placed)
{
    const struct timed_command *timed = placed->timed;
    const struct command_type *type = account_type(account, timed);
    const bool is_sampled =
        timed->command->state == STATE_BETWEEN_BURSTS && !isnan(type->ns_per_size);
    placed->ready_ns = steady_time_ns(timed->timeline, timed->command->row.host_begin);

    const double held_ns = waits_held_ns(timed);
    if (timed->command->state == STATE_UNFINISHED && held_ns > 0) {
        placed->start_ns = placed->ready_ns + timeline_enqueue_ns(timed) + held_ns;
        placed->end_ns = placed->latest_ns = placed->start_ns;
        return;
    }

    /* Only a light trace's commands are a fair sample of the delays of the others. */
    double start_ns = fmax(placed->ready_ns, device_ns);
    if (is_sampled) {
        const double delayed_ns = fmax(placed->ready_ns + type->wake_ns, device_ns + type->gap_ns);
        start_ns = fmax(start_ns, fmin(fmax(delayed_ns, start_ns), placed->start_ns));
    } else if (!timed->command->blocking) {
        start_ns = fmax(start_ns, placed->ready_ns + timeline_enqueue_ns(timed));
    }

    placed->start_ns = fmin(start_ns, placed->latest_ns);
    placed->end_ns = fmin(placed->start_ns + likely_run_ns(account, timed), placed->latest_ns);
    if (is_sampled)
        placed->latest_ns = placed->end_ns;
}

static void place_the_rest(const struct account *account, struct placement *placement)
{
    const struct placed *oldest = placement->items;
    double device_ns = -HUGE_VAL;

    FOR_EACH (struct placed, placed, placement) {
        if (placed->timed->entry.is_estimated)
            estimate(account, device_ns, placed);
        device_ns = fmax(device_ns, placed->end_ns);

        while (oldest < placed && oldest->end_ns <= placed->ready_ns)
            oldest++;
        placed->timed->entry.depth = (uint32_t)(placed - oldest);
    }
}

static int compare_starts(const void *left_placed, const void *right_placed)
{
    const struct placed *left = left_placed;
    const struct placed *right = right_placed;

    if (left->start_ns != right->start_ns)
        return left->start_ns > right->start_ns ? 1 : -1;
    return (left->timed > right->timed) - (left->timed < right->timed);
}

/* A delay is passed on to the next command if that could have started sooner. It matters once it
 * reaches a command that the host waits for, is called back for, or ends the steady part with. */
static void mark_awaited(const struct account *account, const struct timeline *timeline,
                         struct placement *placement)
{
    const struct traced_calls *calls = &timeline->stream->host.calls;
    size_t later_calls = calls->count;
    double wait_begin_ns = steady_time_ns(timeline, timeline->steady.end_ns);

    for (size_t i = placement->count; i > 0; i--) {
        struct placed *placed = &placement->items[i - 1];
        for (; later_calls > 0; later_calls--) {
            const struct traced_call *call = &calls->items[later_calls - 1];
            if (steady_time_ns(timeline, call->end_ns) <= placed->ready_ns)
                break;
            if (call_is_wait(call->kind) || call->kind == CALL_UNFINISHED_POLL)
                wait_begin_ns = fmin(wait_begin_ns, steady_time_ns(timeline, call->begin_ns));
        }

        const struct placed *next = i < placement->count ? placed + 1 : NULL;
        const bool holds_up_next =
            next && next->ready_ns + fmax(account->quickest_start_ns, 0) < placed->end_ns;
        const bool is_called_back =
            placed->timed->command->callback_ns && (!next || next->ready_ns > placed->end_ns);
        placed->is_awaited = wait_begin_ns <= placed->end_ns || is_called_back ||
                             (holds_up_next && next->is_awaited);
    }
}

struct placement place_commands(struct arena *arena, const struct account *account,
                                struct timeline *timeline)
{
    struct placement placement = {0};
    if (!LIST_RESERVE(arena, &placement, timeline->steady.end))
        return placement;
    for (size_t i = 0; i < timeline->steady.end; i++)
        placement.items[placement.count++] =
            (struct placed){&timeline->commands.items[i], .latest_ns = INFINITY};

    place_by_stamps(timeline, &placement);
    find_deadlines(arena, account, timeline, &placement);
    place_the_rest(account, &placement);
    LIST_SORT(&placement, compare_starts);
    mark_awaited(account, timeline, &placement);
    return placement;
}
