#include "analysis/crossing.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"

/* As for a result's samples. */
#define TOLERATED_SHARE 0.05
enum { FEWEST_ROWS = 2 };

struct evidence {
    size_t rows;
    struct numbers offsets_ns; /* Of the rows that cannot be right. */
};

static double span_ns(const struct command_row *row, enum stamp from, enum stamp to)
{
    return stamp_difference(row->stamps[from], row->stamps[to]);
}

static bool are_pairs_sound(const struct command_row *row, double longest_ns)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
        if (!stamp_was_given(row, stamp) || row->stamps[stamp] == 0)
            return false;

    const double submitting_ns = span_ns(row, STAMP_QUEUED, STAMP_SUBMIT);
    const double running_ns = span_ns(row, STAMP_START, STAMP_END);
    return fmin(submitting_ns, running_ns) >= 0 && fmax(submitting_ns, running_ns) <= longest_ns;
}

/* How far START would have to move for the row to fit the host's clock. */
static double misfit_ns(const struct command_row *row, struct stamp_clock clock)
{
    const double longest_ns = audit_longest_ns(row->host_begin, row->host_done, clock);
    if (!are_pairs_sound(row, longest_ns))
        return 0;
    if (span_ns(row, STAMP_QUEUED, STAMP_START) < 0)
        return span_ns(row, STAMP_QUEUED, STAMP_START);

    const double whole_ns = span_ns(row, STAMP_QUEUED, STAMP_END);
    return whole_ns > longest_ns ? whole_ns - round_trip_ns(row) : 0;
}

/* A counter that wraps spoils one row. Another clock spoils its neighbour too. */
static void gather_misfits(struct arena *scratch, const struct command_table *table,
                           struct stamp_clock clock, struct evidence *misfits)
{
    double previous_ns = 0;
    FOR_EACH (const struct command_row, row, &table->rows) {
        const double offset_ns = misfit_ns(row, clock);
        if (offset_ns != 0 && previous_ns != 0)
            LIST_PUSH(scratch, &misfits->offsets_ns, offset_ns);

        misfits->rows++;
        previous_ns = offset_ns;
    }
}

/* A kernel cannot START after its write was seen. */
static void gather_late_starts(struct arena *scratch, const struct command_table *table,
                               struct stamp_clock clock, struct evidence *late)
{
    FOR_EACH (const struct command_row, row, &table->rows) {
        if (!row->host_seen ||
            !are_pairs_sound(row, audit_longest_ns(row->host_begin, row->host_done, clock)))
            continue;

        const double dispatch_ns = span_ns(row, STAMP_QUEUED, STAMP_START);
        if (dispatch_ns > audit_longest_ns(row->host_begin, row->host_seen, clock))
            LIST_PUSH(scratch, &late->offsets_ns,
                      dispatch_ns - (double)(row->host_seen - row->host_begin));
        late->rows++;
    }
}

static bool convicts(const struct evidence *evidence)
{
    const size_t count = evidence->offsets_ns.count;
    return count >= FEWEST_ROWS && (double)count > TOLERATED_SHARE * (double)evidence->rows;
}

/* A clock that is off, or drifts, stays on its side. */
static bool keeps_changing_sign(const struct numbers *offsets_ns)
{
    size_t changes = 0;
    for (size_t i = 1; i < offsets_ns->count; i++)
        changes += offsets_ns->items[i] * offsets_ns->items[i - 1] < 0;
    return (double)changes > TOLERATED_SHARE * (double)offsets_ns->count;
}

static struct crossing faulty_crossing(struct arena *scratch, enum stamp_fault fault,
                                       const struct evidence *evidence)
{
    const struct numbers sorted = numbers_sorted(scratch, &evidence->offsets_ns);
    const double median_ns = quantile_of_sorted(sorted.items, sorted.count, 0.5);
    const double range_ns = quantile_of_sorted(sorted.items, sorted.count, 0.9) -
                            quantile_of_sorted(sorted.items, sorted.count, 0.1);
    return (struct crossing){fault, round(median_ns), range_ns > fabs(median_ns) / 2,
                             keeps_changing_sign(&evidence->offsets_ns)};
}

struct crossing crossing_judge(struct arena *scratch, const struct recordings *recordings,
                               struct stamp_clock clock)
{
    struct evidence misfits = {0};
    struct evidence late = {0};
    FOR_EACH (const struct recording, recording, recordings) {
        FOR_EACH (const struct command_table, table, &recording->tables) {
            gather_misfits(scratch, table, clock, &misfits);
            gather_late_starts(scratch, table, clock, &late);
        }
    }

    struct crossing crossing = {.offset_ns = NAN};
    if (convicts(&misfits))
        crossing = faulty_crossing(scratch, FAULT_TWO_CLOCKS, &misfits);
    else if (convicts(&late))
        crossing = faulty_crossing(scratch, FAULT_AFTER_ARRIVAL, &late);

    crossing.saw_arrivals = late.rows > 0;
    return crossing;
}

const char *crossing_describe(struct arena *arena, const struct crossing *crossing)
{
    const struct number_text size = number_duration(fabs(crossing->offset_ns));
    if (crossing->fault == FAULT_AFTER_ARRIVAL)
        return arena_format(arena,
                            "QUEUED to START is at least %s too long, for the host had seen the "
                            "kernel run by then",
                            size.text);

    if (crossing->jumps)
        return "START and END are on another clock than QUEUED and SUBMIT, and it jumps between "
               "commands";

    return arena_format(arena,
                        "START and END are on another clock than QUEUED and SUBMIT, about %s %s%s",
                        size.text, crossing->offset_ns > 0 ? "ahead" : "behind",
                        crossing->drifts ? " and unsteady" : "");
}
