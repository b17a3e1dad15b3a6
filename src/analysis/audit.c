#include "analysis/audit.h"

#include <math.h>
#include <string.h>

/* No skew between two clocks is this large, and no counter's period this small. */
#define SMALLEST_WRAP_NS NS_PER_S
#define COARSEST_STEP_NS (50 * NS_PER_MS)
#define LONGEST_REWRITTEN_TICK_NS 200

const char *const stamp_fault_names[FAULT_COUNT] = {"",        "refused",      "unwritten",
                                                    "zero",    "stuck",        "out_of_order",
                                                    "wrapped", "exceeds_host", "rewritten"};

struct hearing {
    const struct command_row *row;
    struct row_faults *faults;
    struct stamp_clock clock;
};

static void blame(const struct hearing *hearing, size_t stamp, enum stamp_fault fault)
{
    if (hearing->faults->of_stamp[stamp] == FAULT_NONE)
        hearing->faults->of_stamp[stamp] = (uint8_t)fault;
}

static void blame_all(const struct hearing *hearing, enum stamp_fault fault)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
        blame(hearing, stamp, fault);
}

/* NaN once either stamp is blamed, so that every later comparison with it is false. */
static double span(const struct hearing *hearing, size_t from, size_t to)
{
    if (hearing->faults->of_stamp[from] || hearing->faults->of_stamp[to])
        return NAN;
    return stamp_difference(hearing->row->stamps[from], hearing->row->stamps[to]);
}

static void check_presence(const struct hearing *hearing)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++) {
        if (hearing->row->refused & STAMP_BIT(stamp))
            blame(hearing, stamp, FAULT_REFUSED);
        else if (hearing->row->unwritten & STAMP_BIT(stamp))
            blame(hearing, stamp, FAULT_UNWRITTEN);
        else if (hearing->row->stamps[stamp] == 0)
            blame(hearing, stamp, FAULT_ZERO);
    }
}

/* A coarse clock may give two commands one END, but not one START and a later END. */
static bool stands_still(const struct command_row *earlier, const struct command_row *later)
{
    if (earlier->stamps[STAMP_END] != later->stamps[STAMP_END] || later->stamps[STAMP_END] == 0)
        return false;
    const double apart_ns =
        earlier->host_done ? (double)(later->host_begin - earlier->host_done) : -1;
    const bool same_run = earlier->stamps[STAMP_START] == later->stamps[STAMP_START] &&
                          later->stamps[STAMP_END] > later->stamps[STAMP_START];
    const bool same_stamps = memcmp(earlier->stamps, later->stamps, sizeof later->stamps) == 0;
    return apart_ns > COARSEST_STEP_NS || (same_run && (same_stamps || apart_ns >= 0));
}

static void check_wrap(const struct hearing *hearing)
{
    for (size_t from = 0; from < STAMP_COUNT; from++)
        for (size_t to = from + 1; to < STAMP_COUNT; to++)
            if (span(hearing, from, to) < -SMALLEST_WRAP_NS)
                blame_all(hearing, FAULT_WRAPPED);
}

static void check_order(const struct hearing *hearing)
{
    if (span(hearing, STAMP_START, STAMP_END) < 0) {
        /* Either may be wrong, unless END precedes SUBMIT as well. */
        if (!(span(hearing, STAMP_SUBMIT, STAMP_END) < 0))
            blame(hearing, STAMP_START, FAULT_OUT_OF_ORDER);
        blame(hearing, STAMP_END, FAULT_OUT_OF_ORDER);
    }
    if (span(hearing, STAMP_QUEUED, STAMP_SUBMIT) < 0 ||
        span(hearing, STAMP_SUBMIT, STAMP_START) < 0)
        blame(hearing, STAMP_SUBMIT, FAULT_OUT_OF_ORDER);
    if (span(hearing, STAMP_QUEUED, STAMP_START) < 0)
        blame(hearing, STAMP_QUEUED, FAULT_OUT_OF_ORDER);
}

/* The clocks may drift apart by a percent, and each end of a span is rounded to a step. */
static double longest_possible_ns(const struct command_row *earlier,
                                  const struct command_row *later, struct stamp_clock clock)
{
    if (later->host_done == 0)
        return INFINITY;
    return 1.01 * (double)(later->host_done - earlier->host_begin) + 2 * fmax(clock.step_ns, 1) +
           NS_PER_US;
}

static void check_against_host(const struct hearing *hearing)
{
    const double longest_ns = longest_possible_ns(hearing->row, hearing->row, hearing->clock);
    if (span(hearing, STAMP_START, STAMP_END) > longest_ns &&
        span(hearing, STAMP_QUEUED, STAMP_START) <= longest_ns)
        blame(hearing, STAMP_END, FAULT_EXCEEDS_HOST);
    for (size_t from = 0; from < STAMP_COUNT; from++)
        for (size_t to = from + 1; to < STAMP_COUNT; to++)
            if (span(hearing, from, to) > longest_ns)
                blame_all(hearing, FAULT_EXCEEDS_HOST);
}

/* Intel's GPU driver puts SUBMIT and QUEUED one and two ticks before a START that came too early.
 */
static void check_rewriting(const struct hearing *hearing)
{
    const double first_ns = span(hearing, STAMP_QUEUED, STAMP_SUBMIT);
    const double second_ns = span(hearing, STAMP_SUBMIT, STAMP_START);
    const bool is_one_tick = fabs(second_ns - hearing->clock.claimed_step_ns) <= 1 ||
                             fabs(second_ns - hearing->clock.step_ns) <= 1;
    if (is_one_tick && first_ns > 0 && second_ns > 0 && second_ns <= LONGEST_REWRITTEN_TICK_NS &&
        fabs(first_ns - second_ns) <= 1) {
        blame(hearing, STAMP_QUEUED, FAULT_REWRITTEN);
        blame(hearing, STAMP_SUBMIT, FAULT_REWRITTEN);
    }
}

bool audit_table(struct arena *arena, const struct command_table *table, struct stamp_clock clock,
                 struct audited_table *audited, struct error *error)
{
    const struct command_row *rows = table->rows.items;
    struct row_faults *faults = arena_alloc(arena, table->rows.count + 1, sizeof *faults);
    TRY(faults || FAIL_MEMORY(error));
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct hearing hearing = {&rows[i], &faults[i], clock};
        if ((i > 0 && stands_still(&rows[i - 1], &rows[i])) ||
            (i + 1 < table->rows.count && stands_still(&rows[i], &rows[i + 1])))
            blame_all(&hearing, FAULT_STUCK);
        check_presence(&hearing);
        check_wrap(&hearing);
        check_order(&hearing);
        check_against_host(&hearing);
        check_rewriting(&hearing);
    }
    *audited = (struct audited_table){table, faults, clock};
    return true;
}

enum stamp_fault audit_row_fault(const struct audited_table *audited, size_t row)
{
    for (size_t stamp = 0; stamp < STAMP_COUNT; stamp++)
        if (audited->faults[row].of_stamp[stamp])
            return (enum stamp_fault)audited->faults[row].of_stamp[stamp];
    return FAULT_NONE;
}

double audit_span(const struct audited_table *audited, struct stamp_place from,
                  struct stamp_place to, enum stamp_fault *fault)
{
    *fault = (enum stamp_fault)audited->faults[from.row].of_stamp[from.stamp];
    if (!*fault)
        *fault = (enum stamp_fault)audited->faults[to.row].of_stamp[to.stamp];
    if (*fault)
        return NAN;
    const struct command_row *first = &audited->table->rows.items[from.row];
    const struct command_row *last = &audited->table->rows.items[to.row];
    const double span_ns = stamp_difference(first->stamps[from.stamp], last->stamps[to.stamp]);
    const double longest_ns = span_ns >= 0 ? longest_possible_ns(first, last, audited->clock)
                                           : longest_possible_ns(last, first, audited->clock);
    if (fabs(span_ns) <= longest_ns)
        return span_ns;
    *fault = span_ns < -SMALLEST_WRAP_NS ? FAULT_WRAPPED : FAULT_EXCEEDS_HOST;
    return NAN;
}
