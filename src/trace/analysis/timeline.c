#include "trace/analysis/timeline.h"

#include <math.h>
#include <stdlib.h>

#define SHORTEST_UNFLUSHED_NS (100 * NS_PER_US)

static int order_of(int64_t left, int64_t right)
{
    return (left > right) - (left < right);
}

static int compare_calls(const void *left_call, const void *right_call)
{
    const struct traced_call *left = left_call;
    const struct traced_call *right = right_call;

    if (left->queue != right->queue)
        return order_of(left->queue, right->queue);
    return order_of(left->begin_ns, right->begin_ns);
}

/* The position of the first call that does not come before `wanted`. */
static size_t find_call(const struct traced_calls *sorted, struct traced_call wanted)
{
    size_t low = 0;
    for (size_t high = sorted->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (compare_calls(&sorted->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void link_kernels(struct timeline *timeline)
{
    const struct timed_command *next = NULL;
    for (size_t i = timeline->commands.count; i > 0; i--) {
        struct timed_command *timed = &timeline->commands.items[i - 1];
        timed->next_kernel = next;
        if (timed->kind == COMMAND_KERNEL)
            next = timed;
    }
}

static void take_calls(struct arena *arena, struct timeline *timeline)
{
    FOR_EACH (const struct traced_call, call, &timeline->stream->calls) {
        if (call->kind == CALL_SET_USER_EVENT)
            LIST_PUSH(arena, &timeline->user_events, *call);
        else
            LIST_PUSH(arena, &timeline->flushes, *call);
        if (!call_is_wait(call->kind) || call->after == 0)
            continue;

        struct timed_command *kernel = &timeline->commands.items[call->after - 1];
        if (isnan(kernel->waited_ns))
            kernel->waited_with = (uint8_t)call->kind;
        kernel->waited_ns = fmax(kernel->waited_ns, 0) + (double)(call->end_ns - call->begin_ns);
    }

    LIST_SORT(&timeline->flushes, compare_calls);
    LIST_SORT(&timeline->user_events, compare_calls);
}

bool timeline_begin(struct arena *arena, const struct trace_stream *stream,
                    struct timeline *timeline, struct error *error)
{
    *timeline = (struct timeline){.stream = stream};
    struct command_rows *rows = &timeline->table.rows;
    bool *was_seen = arena_alloc(arena, stream->names.count + 1, sizeof *was_seen);
    if (!was_seen || !LIST_RESERVE(arena, &timeline->commands, stream->commands.count) ||
        !LIST_RESERVE(arena, rows, stream->commands.count) ||
        !LIST_RESERVE(arena, &timeline->flushes, stream->calls.count))
        return FAIL_MEMORY(error);

    FOR_EACH (const struct traced_command, command, &stream->commands) {
        const bool has_stamps = command->state == STATE_STAMPED;
        timeline->commands.items[timeline->commands.count++] = (struct timed_command){
            .timeline = timeline,
            .command = command,
            .row = has_stamps ? rows->count : NO_ROW,
            .idle_ns = NAN,
            .driver_ns = NAN,
            .idle_so_far_ns = NAN,
            .waited_ns = NAN,
            .kind = (uint8_t)stream->names.items[command->row.name].kind,
            .is_first = !was_seen[command->row.name],
        };

        was_seen[command->row.name] = true;
        if (has_stamps)
            rows->items[rows->count++] = command->row;
    }

    link_kernels(timeline);
    take_calls(arena, timeline);

    return arena_check(arena, error);
}

double timeline_phase(const struct timed_command *timed, enum stamp from, enum stamp to,
                      enum stamp_fault *fault)
{
    *fault = FAULT_NONE;
    if (timed->row == NO_ROW)
        return NAN;

    return audit_span(&timed->timeline->audited, (struct stamp_place){timed->row, from},
                      (struct stamp_place){timed->row, to}, fault);
}

double timeline_unflushed_ns(const struct timed_command *timed)
{
    const struct command_row *row = &timed->command->row;
    const struct traced_calls *flushes = &timed->timeline->flushes;

    if (timed->command->blocking || !(timed->driver_ns > 0) || timed->was_ready_early ||
        timed->was_gated)
        return NAN;

    const size_t next = find_call(
        flushes, (struct traced_call){.begin_ns = row->host_enqueued, .queue = row->queue});
    if (next == flushes->count || flushes->items[next].queue != row->queue)
        return NAN;

    const double unflushed_ns = (double)(flushes->items[next].begin_ns - row->host_enqueued);
    return unflushed_ns < SHORTEST_UNFLUSHED_NS ? (double)NAN : unflushed_ns;
}

double timeline_held_ns(const struct timed_command *timed)
{
    const double unflushed_ns = timeline_unflushed_ns(timed);
    const double unsubmitted_ns =
        timeline_phase(timed, STAMP_QUEUED, STAMP_SUBMIT, &(enum stamp_fault){0});
    return unsubmitted_ns >= 0.98 * unflushed_ns ? unflushed_ns : (double)NAN;
}

struct start {
    uint64_t stamp;
    struct timed_command *timed;
};

LIST_TYPE(starts, struct start);

static int compare_starts(const void *left_start, const void *right_start)
{
    const struct start *left = left_start;
    const struct start *right = right_start;

    if (left->stamp != right->stamp)
        return left->stamp > right->stamp ? 1 : -1;
    return (left->timed > right->timed) - (left->timed < right->timed);
}

/* A command whose run is unknown may have filled the gap before the next one. */
static struct starts sort_by_start(struct arena *arena, struct timeline *timeline)
{
    struct starts starts = {0};
    LIST_RESERVE(arena, &starts, timeline->table.rows.count);

    bool is_unknown = false;
    FOR_EACH (struct timed_command, timed, &timeline->commands) {
        enum stamp_fault fault = FAULT_NONE;
        timed->follows_unknown = is_unknown;
        is_unknown = isnan(timeline_phase(timed, STAMP_START, STAMP_END, &fault));
        timed->fault = (uint8_t)fault;
        timeline->untimed += fault != FAULT_NONE;
        timeline->unsplit += fault != FAULT_NONE;

        if (!is_unknown)
            LIST_PUSH(arena, &starts,
                      ((struct start){timed->command->row.stamps[STAMP_START], timed}));
    }

    LIST_SORT(&starts, compare_starts);
    return starts;
}

/* The host's time from the enqueue to the last user event that it set before the command began. */
static double gated_ns(const struct traced_calls *user_events, const struct command_row *row,
                       double queued_to_start_ns)
{
    if (user_events->count == 0 || isnan(queued_to_start_ns))
        return 0;

    const struct traced_call start = {.begin_ns = row->host_enqueued + (int64_t)queued_to_start_ns};
    const size_t later = find_call(user_events, start);
    if (later == 0)
        return 0;
    return fmax((double)(user_events->items[later - 1].begin_ns - row->host_enqueued), 0);
}

static void split_gap(struct timeline *timeline, struct timed_command *timed)
{
    enum stamp_fault queued_fault = FAULT_NONE;
    enum stamp_fault gap_fault = FAULT_NONE;
    const double queued_ns = timeline_phase(timed, STAMP_QUEUED, STAMP_START, &queued_fault);
    const double gap_ns =
        timed->previous
            ? audit_span(&timeline->audited, (struct stamp_place){timed->previous->row, STAMP_END},
                         (struct stamp_place){timed->row, STAMP_START}, &gap_fault)
            : queued_ns;
    const double idle_ns = gap_ns > 0 ? gap_ns : 0;

    timed->fault = (uint8_t)(gap_fault ? gap_fault : queued_fault);
    timeline->unsplit += timed->fault != FAULT_NONE;
    if (!isnan(gap_ns) && !timed->follows_unknown)
        timed->idle_ns = idle_ns;

    if (timed->fault || timed->follows_unknown) {
        timeline->part_ns[SPAN_UNEXPLAINED] += idle_ns;
        return;
    }

    const double ready_ns =
        queued_ns - gated_ns(&timeline->user_events, &timed->command->row, queued_ns);
    timed->was_gated = ready_ns < queued_ns;
    timed->was_ready_early = timed->previous && ready_ns > gap_ns;

    timed->driver_ns = fmin(idle_ns, ready_ns);
    timeline->part_ns[SPAN_DRIVER] += timed->driver_ns;
    timeline->part_ns[SPAN_STARVED] += idle_ns - timed->driver_ns;
}

bool timeline_finish(struct arena *arena, struct timeline *timeline, struct error *error)
{
    const struct starts starts = sort_by_start(arena, timeline);
    const struct timed_command *last_to_end = NULL;
    uint64_t busy_until = 0;
    FOR_EACH (const struct start, start, &starts) {
        const uint64_t end = start->timed->command->row.stamps[STAMP_END];
        start->timed->previous = last_to_end;
        split_gap(timeline, start->timed);
        start->timed->idle_so_far_ns =
            timeline->part_ns[SPAN_STARVED] + timeline->part_ns[SPAN_DRIVER];

        /* Time in which commands overlap counts once. */
        if (end >= busy_until) {
            timeline->part_ns[SPAN_BUSY] +=
                (double)(end - (start->stamp > busy_until ? start->stamp : busy_until));
            busy_until = end;
            last_to_end = start->timed;
        }
    }

    return arena_check(arena, error);
}
