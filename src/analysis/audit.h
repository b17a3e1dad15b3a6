/* The stamp audit decides which of a driver's profiling stamps can be believed.
 *
 * OpenCL gives four stamps for a command: QUEUED, SUBMIT, START and END. Drivers get them wrong in
 * many ways: zeros, a wrong order, a counter that wraps, or two clocks that do not agree.
 * Subtracting such stamps gives figures that look sound. So experiments record them raw, one row
 * for a command, along with the host's clock before the enqueue and after the wait. The audit then
 * has three steps:
 *
 * 1. trust_begin learns what only many rows can show (clocks.c): the step in which the stamps
 *    advance, and whether QUEUED and SUBMIT are on another clock than START and END. A span from
 *    the one pair to the other is said to cross.
 * 2. audit_table checks each stamp (audit.c). It must be there, be in order, and fit into the time
 *    that the host saw pass. A fault spoils only the spans that touch the faulty stamp: with a bad
 *    SUBMIT, START to END still counts. audit_span gives NaN and the fault for a spoilt span.
 * 3. trust_judge sums the faults up in one verdict for the device (trust.c): ok, degraded or
 *    unusable.
 *
 * Nothing is ever repaired. docs/statistics.md lists the faults. */
#pragma once

#include "model/identity.h"
#include "model/recording.h"
#include "model/report.h"

enum stamp_fault {
    FAULT_NONE,
    FAULT_REFUSED,
    FAULT_UNWRITTEN,
    FAULT_ZERO,
    FAULT_STUCK,
    FAULT_OUT_OF_ORDER,
    FAULT_WRAPPED,
    FAULT_EXCEEDS_HOST,
    FAULT_REWRITTEN,
    FAULT_TWO_CLOCKS,
    FAULT_AFTER_ARRIVAL,
    FAULT_NO_DURATION,
    FAULT_COUNT,
};

extern const char *const stamp_fault_names[FAULT_COUNT];

struct stamp_clock {
    double step_ns; /* As observed, and as the driver claims it. Either may be NaN. */
    double claimed_step_ns;
    enum stamp_fault crossing; /* The fault of every span that crosses, or FAULT_NONE. */
    bool jumps;                /* If so, spans between two commands have that fault too. */
};

struct row_faults {
    uint8_t of_stamp[STAMP_COUNT];
};

struct audited_table {
    const struct command_table *table;
    struct row_faults *faults; /* One for each row. */
    struct stamp_clock clock;
};

/* A row whose host_done is 0 is not held against the host's clock. */
MUST_CHECK bool audit_table(struct arena *arena, const struct command_table *table,
                            struct stamp_clock clock, struct audited_table *audited,
                            struct error *error);

/* The row's first fault, if it has one. */
enum stamp_fault audit_row_fault(const struct audited_table *audited, size_t row);

struct stamp_place {
    size_t row;
    size_t stamp;
};

/* The signed time between two stamps, or NaN and the fault that spoils it. */
double audit_span(const struct audited_table *audited, struct stamp_place from,
                  struct stamp_place to, enum stamp_fault *fault);

/* The longest span that stamps may show between two readings of the host's clock. If the second
 * reading is 0, there is no limit. */
double audit_longest_ns(int64_t from_ns, int64_t to_ns, struct stamp_clock clock);

static inline bool span_crosses(size_t from_stamp, size_t to_stamp)
{
    return (from_stamp < STAMP_START) != (to_stamp < STAMP_START);
}

static inline double stamp_difference(uint64_t from, uint64_t to)
{
    return (double)(int64_t)(to - from);
}

/* Whether the driver gave a value at all. */
static inline bool stamp_was_given(const struct command_row *row, size_t stamp)
{
    return ((row->refused | row->unwritten) & STAMP_BIT(stamp)) == 0;
}

/* The step in which the stamps really advance, whatever the driver claims: the largest that fits
 * them all. NaN where there are too few to tell. */
double stamp_step_ns(struct arena *arena, const struct recordings *recordings);

/* QUEUED and SUBMIT are often the host's readings, and START and END the device's. This says
 * whether the two pairs can be subtracted from each other. */
struct crossing {
    enum stamp_fault fault; /* FAULT_NONE, FAULT_TWO_CLOCKS or FAULT_AFTER_ARRIVAL. */
    double offset_ns;       /* START's usual distance from where it could have been. */
    bool drifts;            /* That distance changes a lot. */
    bool jumps;             /* It changes sign from command to command. */
    /* In ascending order, for the kernels whose own write START was held against. */
    struct numbers start_to_seen_ns;
};

struct crossing crossing_judge(struct arena *scratch, const struct recordings *recordings,
                               struct stamp_clock clock);

/* Puts a crossing that has a fault into words. */
const char *crossing_describe(struct arena *arena, const struct crossing *crossing);

struct fault_tally {
    size_t rows;
    size_t by_fault[FAULT_COUNT]; /* Each row counts once, under its first fault. */
    size_t without_duration;
    struct crossing crossing;
};

/* Learns from all recordings what the audit of each table needs, and starts the tally. */
struct stamp_clock trust_begin(struct arena *scratch, const struct recordings *recordings,
                               double claimed_step_ns, struct fault_tally *tally);

void trust_count(struct fault_tally *tally, const struct audited_table *audited);

/* `scale` is event time over host time, or NaN where it was not measured. */
struct timestamps trust_judge(struct arena *arena, const struct fault_tally *tally, double step_ns,
                              double scale);

/* As in "12 zero, 3 wrapped". */
const char *trust_list_faults(struct arena *arena, const struct properties *counts);

/* Some drivers' stamps pass the audit, but their source code shows that they mean something
 * else. */
struct stamp_caveat {
    const char *note;       /* NULL where nothing is known against the driver. */
    bool distorts_dispatch; /* From QUEUED or SUBMIT to START or END. */
    bool distorts_gaps;     /* From one command's stamp to another's. */
    bool lengthens_runs;    /* An empty kernel's run is the cost of its stamps. */
};

struct stamp_caveat stamp_caveat_of(const struct identity *identity,
                                    const struct capabilities *capabilities);

/* Turns the rows into a report's columns, as offsets that any JSON reader holds exactly. Check the
 * arena afterwards. */
struct event_table event_columns(struct arena *arena, const struct recording *recording,
                                 const struct audited_table *audited);
