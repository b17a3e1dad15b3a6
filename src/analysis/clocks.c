/* Learns from all of a device's stamps together in which step they advance, and whether they are
 * all on one clock. */
#include "analysis/audit.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"

#define ROUNDING_NS 2.0
enum { FEWEST_ROWS = 8, MOST_DURATIONS = 20000 };

struct observations {
    uint64_t divisor; /* The greatest that divides all differences between successive stamps. */
    struct numbers durations;
};

static uint64_t greatest_common_divisor(uint64_t left, uint64_t right)
{
    if (right == 0)
        return left;
    return greatest_common_divisor(right, left % right);
}

static bool looks_sound(const struct command_row *row)
{
    const uint64_t *stamps = row->stamps;
    return stamps[STAMP_QUEUED] != 0 && stamps[STAMP_QUEUED] <= stamps[STAMP_SUBMIT] &&
           stamps[STAMP_START] != 0 && stamps[STAMP_START] <= stamps[STAMP_END];
}

/* QUEUED and SUBMIT may be on another clock than START and END, so each pair is followed alone. */
static void observe_table(struct arena *arena, const struct command_table *table,
                          struct observations *observations)
{
    uint64_t latest_of_pair[2] = {0};
    FOR_EACH (const struct command_row, row, &table->rows) {
        if (!looks_sound(row))
            continue;

        for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
            uint64_t *latest = &latest_of_pair[stamp >= STAMP_START];
            if (*latest != 0 && row->stamps[stamp] > *latest)
                observations->divisor =
                    greatest_common_divisor(row->stamps[stamp] - *latest, observations->divisor);
            *latest = row->stamps[stamp];
        }

        if (observations->durations.count < MOST_DURATIONS)
            LIST_PUSH(arena, &observations->durations,
                      stamp_difference(row->stamps[STAMP_START], row->stamps[STAMP_END]));
    }
}

/* Gives the distances from each cluster of nearly equal durations to the next, in ascending
 * order. */
static struct numbers cluster_distances(struct arena *arena, const struct numbers *durations)
{
    const struct numbers sorted = numbers_sorted(arena, durations);
    struct numbers distances = {0};
    for (size_t i = 1, cluster = 0; i < sorted.count; i++) {
        if (sorted.items[i] - sorted.items[cluster] > ROUNDING_NS) {
            LIST_PUSH(arena, &distances, sorted.items[i] - sorted.items[cluster]);
            cluster = i;
        }
    }

    sort_ascending(distances.items, distances.count);
    return distances;
}

/* A tick such as 83.3 ns has no whole divisor, but durations still cluster at its multiples. */
static double fractional_step_ns(struct arena *arena, const struct numbers *durations)
{
    const struct numbers distances = cluster_distances(arena, durations);

    /* The shortest distances are those of one tick. */
    double sum_ns = 0;
    size_t single_ticks = 0;
    FOR_EACH (const double, distance, &distances) {
        if (*distance <= distances.items[0] + ROUNDING_NS) {
            sum_ns += *distance;
            single_ticks++;
        }
    }

    /* Clusters that are few, thin or close together may be chance. */
    if (single_ticks < 3 || distances.count * 4 > durations->count ||
        distances.items[0] < 4 * ROUNDING_NS)
        return NAN;

    const double step_ns = sum_ns / (double)single_ticks;
    FOR_EACH (const double, distance, &distances)
        if (fabs(remainder(*distance, step_ns)) > ROUNDING_NS + *distance / step_ns)
            return NAN;

    return round(step_ns * 10) / 10;
}

double stamp_step_ns(struct arena *arena, const struct recordings *recordings)
{
    struct observations observations = {0};
    FOR_EACH (const struct recording, recording, recordings)
        FOR_EACH (const struct command_table, table, &recording->tables)
            observe_table(arena, table, &observations);

    if (observations.durations.count < FEWEST_ROWS || observations.divisor == 0)
        return NAN;

    const double divisor_ns = (double)observations.divisor;
    if (divisor_ns > ROUNDING_NS)
        return divisor_ns;
    return fmax(divisor_ns, fractional_step_ns(arena, &observations.durations));
}

/* Up to this share of rows may not fit without a second clock being blamed. It is the share of
 * faulty samples that a result tolerates. */
#define TOLERATED_SHARE 0.05
enum { FEWEST_FAULTY_ROWS = 2 };

struct evidence {
    size_t rows;
    struct numbers offsets_ns; /* How far START is off, in the rows that cannot be right. */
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

/* A row counts only if the one before it does not fit either. A counter that wraps spoils a single
 * row, while a second clock spoils many in succession. */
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
                               struct stamp_clock clock, struct evidence *late,
                               struct numbers *start_to_seen_ns)
{
    FOR_EACH (const struct command_row, row, &table->rows) {
        if (!row->host_seen ||
            !are_pairs_sound(row, audit_longest_ns(row->host_begin, row->host_done, clock)))
            continue;

        const double dispatch_ns = span_ns(row, STAMP_QUEUED, STAMP_START);
        const double seen_ns = (double)(row->host_seen - row->host_begin);
        if (dispatch_ns > audit_longest_ns(row->host_begin, row->host_seen, clock))
            LIST_PUSH(scratch, &late->offsets_ns, dispatch_ns - seen_ns);
        LIST_PUSH(scratch, start_to_seen_ns, seen_ns - dispatch_ns);
        late->rows++;
    }
}

static bool is_conclusive(const struct evidence *evidence)
{
    const size_t count = evidence->offsets_ns.count;
    return count >= FEWEST_FAULTY_ROWS && (double)count > TOLERATED_SHARE * (double)evidence->rows;
}

/* A clock that is merely off, or drifts, stays ahead or stays behind. */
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
    struct numbers start_to_seen_ns = {0};
    FOR_EACH (const struct recording, recording, recordings) {
        FOR_EACH (const struct command_table, table, &recording->tables) {
            gather_misfits(scratch, table, clock, &misfits);
            gather_late_starts(scratch, table, clock, &late, &start_to_seen_ns);
        }
    }

    struct crossing crossing = {.offset_ns = NAN};
    if (is_conclusive(&misfits))
        crossing = faulty_crossing(scratch, FAULT_TWO_CLOCKS, &misfits);
    else if (is_conclusive(&late))
        crossing = faulty_crossing(scratch, FAULT_AFTER_ARRIVAL, &late);

    crossing.start_to_seen_ns = numbers_sorted(scratch, &start_to_seen_ns);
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
