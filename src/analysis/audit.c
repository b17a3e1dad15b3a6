/* Checks the stamps of one table, row by row. */
#include "analysis/audit.h"

#include <math.h>
#include <string.h>

/* A stamp that goes back by more than this has wrapped: no skew between two clocks is so large, and
 * no counter wraps sooner. */
#define SMALLEST_WRAP_NS NS_PER_S
#define COARSEST_STEP_NS (50 * NS_PER_MS)
#define LONGEST_REWRITTEN_TICK_NS 200

const char *const stamp_fault_names[FAULT_COUNT] = {
    "",        "refused",      "unwritten", "zero",       "stuck",         "out_of_order",
    "wrapped", "exceeds_host", "rewritten", "two_clocks", "after_arrival", "no_duration"};

/* A stamp keeps the first fault that is found in it, so the order of the checks matters. */
struct row_audit {
    const struct command_row *row;
    struct row_faults *faults;
    struct stamp_clock clock;
};

static void mark_faulty(const struct row_audit *audit, size_t stamp, enum stamp_fault fault)
{
    if (audit->faults->of_stamp[stamp] == FAULT_NONE)
        audit->faults->of_stamp[stamp] = (uint8_t)fault;
}

static void mark_all_faulty(const struct row_audit *audit, enum stamp_fault fault)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
        mark_faulty(audit, stamp, fault);
}

/* NaN once either stamp is faulty, so that every later comparison with it is false. */
static double sound_span_ns(const struct row_audit *audit, size_t from, size_t to)
{
    if (audit->faults->of_stamp[from] || audit->faults->of_stamp[to])
        return NAN;
    if (audit->clock.crossing && span_crosses(from, to))
        return NAN;
    return stamp_difference(audit->row->stamps[from], audit->row->stamps[to]);
}

static void check_presence(const struct row_audit *audit)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
        if (audit->row->refused & STAMP_BIT(stamp))
            mark_faulty(audit, stamp, FAULT_REFUSED);
        else if (audit->row->unwritten & STAMP_BIT(stamp))
            mark_faulty(audit, stamp, FAULT_UNWRITTEN);
        else if (audit->row->stamps[stamp] == 0)
            mark_faulty(audit, stamp, FAULT_ZERO);
    }
}

/* Whether two commands have the same stamps although time must have passed between them. A coarse
 * clock may give both the same END. It cannot give both the same START and a later END. */
static bool is_stuck(const struct command_row *earlier, const struct command_row *later)
{
    if (earlier->stamps[STAMP_END] != later->stamps[STAMP_END] || later->stamps[STAMP_END] == 0)
        return false;

    /* Negative if the commands overlapped, or may have. */
    const int64_t pause_ns = earlier->host_done ? later->host_begin - earlier->host_done : -1;
    if ((double)pause_ns > COARSEST_STEP_NS)
        return true;

    if (earlier->stamps[STAMP_START] != later->stamps[STAMP_START] ||
        later->stamps[STAMP_END] <= later->stamps[STAMP_START])
        return false;
    return pause_ns >= 0 || memcmp(earlier->stamps, later->stamps, sizeof later->stamps) == 0;
}

static void check_wrap(const struct row_audit *audit)
{
    for (size_t from = 0; from < STAMP_COUNT; from++)
        for (size_t to = from + 1; to < STAMP_COUNT; to++)
            if (sound_span_ns(audit, from, to) < -SMALLEST_WRAP_NS)
                mark_all_faulty(audit, FAULT_WRAPPED);
}

static void check_order(const struct row_audit *audit)
{
    if (sound_span_ns(audit, STAMP_START, STAMP_END) < 0) {
        /* Either may be wrong, unless END precedes SUBMIT as well. */
        if (!(sound_span_ns(audit, STAMP_SUBMIT, STAMP_END) < 0))
            mark_faulty(audit, STAMP_START, FAULT_OUT_OF_ORDER);
        mark_faulty(audit, STAMP_END, FAULT_OUT_OF_ORDER);
    }

    if (sound_span_ns(audit, STAMP_QUEUED, STAMP_SUBMIT) < 0 ||
        sound_span_ns(audit, STAMP_SUBMIT, STAMP_START) < 0)
        mark_faulty(audit, STAMP_SUBMIT, FAULT_OUT_OF_ORDER);

    if (sound_span_ns(audit, STAMP_QUEUED, STAMP_START) < 0)
        mark_faulty(audit, STAMP_QUEUED, FAULT_OUT_OF_ORDER);
}

/* The clocks may drift apart by a percent, and each end of a span is rounded to a step. */
double audit_longest_ns(int64_t from_ns, int64_t to_ns, struct stamp_clock clock)
{
    if (to_ns == 0)
        return INFINITY;
    return 1.01 * (double)(to_ns - from_ns) + 2 * fmax(clock.step_ns, 1) + NS_PER_US;
}

static void check_against_host(const struct row_audit *audit)
{
    const double longest_ns =
        audit_longest_ns(audit->row->host_begin, audit->row->host_done, audit->clock);

    /* If everything up to START fits the host's time, only END is wrong. */
    if (sound_span_ns(audit, STAMP_START, STAMP_END) > longest_ns &&
        sound_span_ns(audit, STAMP_QUEUED, STAMP_START) <= longest_ns)
        mark_faulty(audit, STAMP_END, FAULT_EXCEEDS_HOST);

    for (size_t from = 0; from < STAMP_COUNT; from++)
        for (size_t to = from + 1; to < STAMP_COUNT; to++)
            if (sound_span_ns(audit, from, to) > longest_ns)
                mark_all_faulty(audit, FAULT_EXCEEDS_HOST);
}

/* When START comes out too early, Intel's GPU driver makes up SUBMIT and QUEUED: it sets them to
 * one tick and two ticks before START. */
static void check_rewriting(const struct row_audit *audit)
{
    const double first_ns = sound_span_ns(audit, STAMP_QUEUED, STAMP_SUBMIT);
    const double second_ns = sound_span_ns(audit, STAMP_SUBMIT, STAMP_START);
    const bool is_one_tick = fabs(second_ns - audit->clock.claimed_step_ns) <= 1 ||
                             fabs(second_ns - audit->clock.step_ns) <= 1;

    if (is_one_tick && first_ns > 0 && second_ns > 0 && second_ns <= LONGEST_REWRITTEN_TICK_NS &&
        fabs(first_ns - second_ns) <= 1) {
        mark_faulty(audit, STAMP_QUEUED, FAULT_REWRITTEN);
        mark_faulty(audit, STAMP_SUBMIT, FAULT_REWRITTEN);
    }
}

bool audit_table(struct arena *arena, const struct command_table *table, struct stamp_clock clock,
                 struct audited_table *audited, struct error *error)
{
    struct row_faults *faults = arena_alloc(arena, table->rows.count, sizeof *faults);
    if (!faults)
        return FAIL_MEMORY(error);

    for (size_t i = 0; i < table->rows.count; i++) {
        const struct command_row *row = &table->rows.items[i];
        const struct row_audit audit = {row, &faults[i], clock};

        if ((i > 0 && is_stuck(row - 1, row)) ||
            (i + 1 < table->rows.count && is_stuck(row, row + 1)))
            mark_all_faulty(&audit, FAULT_STUCK);
        check_presence(&audit);
        check_wrap(&audit);
        check_order(&audit);
        check_against_host(&audit);
        check_rewriting(&audit);
    }

    *audited = (struct audited_table){table, faults, clock};
    return true;
}

enum stamp_fault audit_row_fault(const struct audited_table *audited, size_t row)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
        if (audited->faults[row].of_stamp[stamp])
            return (enum stamp_fault)audited->faults[row].of_stamp[stamp];
    return audited->clock.crossing;
}

double audit_span(const struct audited_table *audited, struct stamp_place from,
                  struct stamp_place to, enum stamp_fault *fault)
{
    *fault = (enum stamp_fault)audited->faults[from.row].of_stamp[from.stamp];
    if (*fault == FAULT_NONE)
        *fault = (enum stamp_fault)audited->faults[to.row].of_stamp[to.stamp];
    const bool spans_a_jump = audited->clock.jumps && from.row != to.row;
    if (*fault == FAULT_NONE && (spans_a_jump || span_crosses(from.stamp, to.stamp)))
        *fault = audited->clock.crossing;
    if (*fault != FAULT_NONE)
        return NAN;

    const struct command_row *first = &audited->table->rows.items[from.row];
    const struct command_row *last = &audited->table->rows.items[to.row];
    const double span_ns = stamp_difference(first->stamps[from.stamp], last->stamps[to.stamp]);

    /* Each row may be sound in itself, and the two still too far apart for the host's clock. */
    if (span_ns >= 0 &&
        span_ns <= audit_longest_ns(first->host_begin, last->host_done, audited->clock))
        return span_ns;
    if (span_ns < 0 &&
        -span_ns <= audit_longest_ns(last->host_begin, first->host_done, audited->clock))
        return span_ns;

    *fault = span_ns < -SMALLEST_WRAP_NS ? FAULT_WRAPPED : FAULT_EXCEEDS_HOST;
    return NAN;
}
