/* What one experiment recorded in one process, before any judgement. */
#pragma once

#include "model/profile.h"
#include "model/result.h"

enum stamp { STAMP_QUEUED, STAMP_SUBMIT, STAMP_START, STAMP_END, STAMP_COUNT };

#define STAMP_BIT(stamp) (1U << (stamp))

struct command_row {
    uint64_t stamps[STAMP_COUNT];
    int64_t host_begin;    /* Before the enqueue call. */
    int64_t host_enqueued; /* After it. */
    int64_t host_seen;     /* When the host saw the kernel's own write; else 0. */
    int64_t host_done;     /* When the host knew the command to be complete. */
    uint32_t name;         /* Indexes the table's names. */
    uint16_t queue;
    uint8_t refused;   /* STAMP_BITs: the query failed. */
    uint8_t unwritten; /* STAMP_BITs: the query succeeded and wrote nothing. */
};

static inline double round_trip_ns(const struct command_row *row)
{
    return (double)(row->host_done - row->host_begin);
}

LIST_TYPE(command_rows, struct command_row);

struct command_table {
    const char *variant;
    struct strings names;
    struct command_rows rows;
};

enum sample_source {
    FROM_EXPERIMENT,     /* The experiment adds the samples itself. */
    FROM_SPAN,           /* From a stamp of one row to a stamp of the same or a later one. */
    FROM_OUTSIDE_STAMPS, /* A row's round trip less its QUEUED to END. */
    FROM_IDLE_SHARE,     /* The share of each period in which no command ran. */
    FROM_IDLE_BEFORE,    /* From the last END before a row's START, among those awaited together. */
    FROM_FIT_FIXED,      /* The intercept of a line through a series' medians. */
    FROM_FIT_SLOPE,
};

/* How analysis is to make samples. The rows of a table repeat every `period`; within each period
 * `rows` of them, from `first` on, give a sample. */
struct derivation {
    enum sample_source source;
    const char *input; /* A table's variant, or a series for a fit. */
    size_t from_stamp;
    size_t to_stamp;
    size_t period;
    size_t first;
    size_t rows;
    size_t reach; /* How many rows later `to_stamp` is read. */
    size_t name;  /* Only the rows of this name count. Names are from 1, and 0 is any. */
};

struct measurement {
    struct result result; /* Describes it; holds no statistics yet. */
    struct derivation derivation;
    struct numbers samples;
    enum wait_way wait;        /* What ends a sample. */
    double least_ns;           /* A shorter sample did not wait for its work. */
    struct numbers controls;   /* As timed before and after each block of its samples. */
    size_t controlled_samples; /* How many had been taken at the last control. */
};

LIST_TYPE(measurements, struct measurement);
LIST_TYPE(command_tables, struct command_table);

struct recording {
    const char *experiment;
    size_t process;
    const char *failure; /* NULL if it ran to its end. */
    struct measurements measurements;
    struct command_tables tables;
};

LIST_TYPE(recordings, struct recording);

extern const struct shape measurement_shape;
extern const struct shape recording_shape;

struct measurement *recording_find(const struct recording *recording, const char *id);
struct command_table *recording_find_table(const struct recording *recording, const char *variant);
