/* Builds a timeline, and splits its span into busy, starved, driver and unexplained time. */
#include "trace/analysis/timeline.h"

#include <math.h>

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

/* Drivers may stamp only the end of a command buffer, as PoCL does. It is then taken to have run
 * from when it could. */
static void backdate_command_buffer(struct command_rows *rows)
{
    struct command_row *row = &rows->items[rows->count - 1];
    uint64_t ready = row->stamps[STAMP_QUEUED];
    if (rows->count > 1 && row[-1].queue == row->queue && row[-1].stamps[STAMP_END] > ready)
        ready = row[-1].stamps[STAMP_END];

    const double run_ns = stamp_difference(row->stamps[STAMP_START], row->stamps[STAMP_END]);
    if (ready != 0 && stamp_difference(ready, row->stamps[STAMP_START]) > fabs(run_ns))
        row->stamps[STAMP_SUBMIT] = row->stamps[STAMP_START] = ready;
}

bool timeline_begin(struct arena *arena, const struct trace_stream *stream,
                    struct timeline *timeline, struct error *error)
{
    *timeline = (struct timeline){.stream = stream};
    struct command_rows *rows = &timeline->table.rows;
    bool *was_seen = arena_alloc(arena, stream->names.count + 1, sizeof *was_seen);
    if (!was_seen || !LIST_RESERVE(arena, &timeline->commands, stream->commands.count) ||
        !LIST_RESERVE(arena, rows, stream->commands.count))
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
        if (has_stamps && stream->names.items[command->row.name].kind == COMMAND_BUFFER)
            backdate_command_buffer(rows);
    }

    link_kernels(timeline);
    waits_attach(arena, timeline);

    return arena_check(arena, error);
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

        if (!is_unknown)
            LIST_PUSH(arena, &starts,
                      ((struct start){timeline->table.rows.items[timed->row].stamps[STAMP_START],
                                      timed}));
    }

    LIST_SORT(&starts, compare_starts);
    return starts;
}

static void add_to_part(struct timeline *timeline, struct timed_command *timed, enum span_part part,
                        double time_ns)
{
    timed->part_ns[part] = (float)time_ns;
    timeline->part_ns[part] += time_ns;
}

/* The driver is not to blame where the command may have waited for work that was not seen. */
static bool may_await_unseen_work(const struct timed_command *timed)
{
    return timed->kind == COMMAND_OTHER || timed->timeline->stream->host.unseen_function;
}

/* Divides the idle time before a command. The part since it was enqueued and free to run is the
 * driver's, and the part before that is the host's. */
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
    if (!isnan(gap_ns) && !timed->follows_unknown)
        timed->idle_ns = idle_ns;

    if (timed->fault || timed->follows_unknown) {
        add_to_part(timeline, timed, SPAN_UNEXPLAINED, idle_ns);
        return;
    }

    const double ready_ns = queued_ns - waits_gated_ns(timed, queued_ns);
    timed->was_gated = ready_ns < queued_ns;
    timed->was_ready_early = timed->previous && ready_ns > gap_ns;

    const double enqueued_ns = fmin(idle_ns, ready_ns);
    add_to_part(timeline, timed, SPAN_STARVED, idle_ns - enqueued_ns);
    if (may_await_unseen_work(timed)) {
        add_to_part(timeline, timed, SPAN_UNEXPLAINED, enqueued_ns);
    } else {
        add_to_part(timeline, timed, SPAN_DRIVER, enqueued_ns);
        timed->driver_ns = enqueued_ns;
    }
}

bool timeline_split_span(struct arena *arena, struct timeline *timeline, struct error *error)
{
    struct arena scratch = {0};
    const struct starts starts = sort_by_start(&scratch, timeline);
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
            const uint64_t begin = start->stamp > busy_until ? start->stamp : busy_until;
            add_to_part(timeline, start->timed, SPAN_BUSY, (double)(end - begin));
            busy_until = end;
            last_to_end = start->timed;
        }
    }

    arena_release_scratch(&scratch, arena);
    return arena_check(arena, error);
}
