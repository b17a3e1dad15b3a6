/* Reads a command's stamps through the stamp audit, and adds the checks that only a trace needs:
 * kernels without a duration, a counter that wraps, and the rate of the event clock. */
#include "trace/analysis/timeline.h"

#include <math.h>

#include "base/quantile.h"

double timeline_phase(const struct timed_command *timed, enum stamp from, enum stamp to,
                      enum stamp_fault *fault)
{
    enum stamp_fault found = FAULT_NONE;
    double phase_ns = NAN;
    if (timed->row != NO_ROW)
        phase_ns = audit_span(&timed->timeline->audited, (struct stamp_place){timed->row, from},
                              (struct stamp_place){timed->row, to}, &found);
    if (fault)
        *fault = found;
    return phase_ns;
}

#define SHORTEST_KERNEL_NS 50.0

/* The part of the host's wait for this kernel alone that its stamps do not account for. */
static double unexplained_wait_ns(const struct timed_command *timed)
{
    const struct timed_commands *all = &timed->timeline->commands;
    const bool is_last = timed + 1 == all->items + all->count;
    if (!is_last && timed[1].command->row.host_begin < timed->command->row.host_done)
        return NAN;
    return timed->waited_ns - timeline_phase(timed, STAMP_QUEUED, STAMP_END, NULL);
}

/* START equal to END is believable only if the clock's step is longer than the kernel. No kernel is
 * as short as the step of a fine clock. Nor is a kernel shorter than one step if the host waited a
 * thousand steps for it. */
static void reject_empty_runs(struct timeline *timeline)
{
    const struct stamp_clock clock = timeline->audited.clock;
    const double step_ns =
        isnan(clock.step_ns) ? fmax(clock.claimed_step_ns, NS_PER_US) : clock.step_ns;

    FOR_EACH (const struct timed_command, timed, &timeline->commands) {
        const double run_ns = timeline_phase(timed, STAMP_START, STAMP_END, NULL);
        if (timed->kind != COMMAND_KERNEL || run_ns != 0)
            continue;

        if (step_ns <= SHORTEST_KERNEL_NS || unexplained_wait_ns(timed) > 1000 * step_ns) {
            struct row_faults *faults = &timeline->audited.faults[timed->row];
            faults->of_stamp[STAMP_START] = faults->of_stamp[STAMP_END] = FAULT_NO_DURATION;
        }
    }
}

/* A counter of few bits wraps round to zero, which shows as a large step back in QUEUED. */
static size_t count_rows_before_wrap(const struct audited_table *audited)
{
    uint64_t latest = 0;
    for (size_t row = 0; row < audited->table->rows.count; row++) {
        const uint64_t queued = audited->table->rows.items[row].stamps[STAMP_QUEUED];
        if (audited->faults[row].of_stamp[STAMP_QUEUED])
            continue;

        if (queued < latest / 2 && stamp_difference(queued, latest) > NS_PER_S)
            return row;
        latest = queued;
    }
    return audited->table->rows.count;
}

bool timeline_audit(struct arena *arena, struct stamp_clock clock, struct timeline *timeline,
                    struct error *error)
{
    TRY(audit_table(arena, &timeline->table, clock, &timeline->audited, error));
    reject_empty_runs(timeline);
    timeline->rows_before_wrap = count_rows_before_wrap(&timeline->audited);
    return true;
}

#define LOOSEST_BOUNDS 1.5
enum { PARTS = 8 };

/* In one of the PARTS of the table, the row with the shortest round trip, since the host then knows
 * best when it started. NULL if no row can tell. */
static const struct command_row *closest_row(const struct command_rows *rows, size_t part)
{
    const struct command_row *closest = NULL;
    for (size_t i = rows->count * part / PARTS; i < rows->count * (part + 1) / PARTS; i++) {
        const struct command_row *row = &rows->items[i];
        const bool can_tell = row->host_done != 0 && row->stamps[STAMP_QUEUED] != 0 &&
                              stamp_was_given(row, STAMP_START) && row->stamps[STAMP_START] != 0;
        if (can_tell && (!closest || round_trip_ns(row) < round_trip_ns(closest)))
            closest = row;
    }
    return closest;
}

/* A command starts after its enqueue call began, and before the host saw it complete. Two commands
 * far apart therefore bound the rate of the stamps. NaN if the bounds are too wide. */
static double nearest_scale(const struct command_row *earlier, const struct command_row *later,
                            struct stamp_clock clock)
{
    const double shortest_ns = (double)(later->host_begin - earlier->host_done);
    const double longest_ns = (double)(later->host_done - earlier->host_begin);
    const double rounding_ns = 2 * fmax(fmax(clock.step_ns, clock.claimed_step_ns), 1);
    if (longest_ns + rounding_ns > LOOSEST_BOUNDS * (shortest_ns - rounding_ns))
        return NAN;

    const double stamped_ns =
        stamp_difference(earlier->stamps[STAMP_START], later->stamps[STAMP_START]);
    return fmin(fmax(1, (stamped_ns - rounding_ns) / longest_ns),
                (stamped_ns + rounding_ns) / shortest_ns);
}

double timelines_stamp_scale(struct arena *scratch, const struct timelines *timelines)
{
    struct numbers scales = {0};
    FOR_EACH (const struct timeline, timeline, timelines) {
        const struct command_rows unwrapped = {timeline->table.rows.items,
                                               timeline->rows_before_wrap};
        const struct command_row *rows[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            rows[part] = closest_row(&unwrapped, part);

        /* The median of all pairs, so that one faulty row decides nothing. */
        for (size_t earlier = 0; earlier < PARTS; earlier++)
            for (size_t later = earlier + 1; rows[earlier] && later < PARTS; later++)
                if (rows[later])
                    LIST_PUSH(scratch, &scales,
                              nearest_scale(rows[earlier], rows[later], timeline->audited.clock));
    }
    return round(numbers_median(scratch, &scales) * 1e4) / 1e4;
}
