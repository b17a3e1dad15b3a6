#include "trace/analysis/audit.h"

#include <math.h>

#define SHORTEST_KERNEL_NS 50.0

/* The part of the host's wait for this kernel alone that its stamps do not account for. */
static double unexplained_wait_ns(const struct timed_command *timed)
{
    const struct timed_commands *all = &timed->timeline->commands;
    const bool is_last = timed + 1 == all->items + all->count;
    if (!is_last && timed[1].command->row.host_begin < timed->command->row.host_done)
        return NAN;
    return timed->waited_ns -
           timeline_phase(timed, STAMP_QUEUED, STAMP_END, &(enum stamp_fault){0});
}

/* START may equal END only on a clock too coarse for the kernel. None is as short as a fine clock's
 * step, and nor is one that kept the host waiting for a thousand steps. */
static void reject_empty_runs(struct timeline *timeline)
{
    const struct stamp_clock clock = timeline->audited.clock;
    const double step_ns =
        isnan(clock.step_ns) ? fmax(clock.claimed_step_ns, NS_PER_US) : clock.step_ns;

    FOR_EACH (const struct timed_command, timed, &timeline->commands) {
        const double run_ns = timeline_phase(timed, STAMP_START, STAMP_END, &(enum stamp_fault){0});
        if (timed->kind != COMMAND_KERNEL || run_ns != 0)
            continue;

        if (step_ns <= SHORTEST_KERNEL_NS || unexplained_wait_ns(timed) > 1000 * step_ns) {
            struct row_faults *faults = &timeline->audited.faults[timed->row];
            faults->of_stamp[STAMP_START] = faults->of_stamp[STAMP_END] = FAULT_NO_DURATION;
        }
    }
}

/* A narrow counter starts again from zero. */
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
