/* Decides stamp by stamp what can be believed: a fault spoils only the spans that it touches. */
#pragma once

#include "model/recording.h"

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
    double step_ns; /* Either step may be NaN. */
    double claimed_step_ns;
    enum stamp_fault crossing; /* It spoils every span from QUEUED or SUBMIT to START or END. */
    bool jumps;                /* Then also every span from one command to another. */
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

/* The most that stamps may show of the time between two host readings; the second may be 0. */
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
