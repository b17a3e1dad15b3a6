/* What is shown first of one device in one report, and the ways to walk its results and events.
 * compare/collection/ picks the results by their ids, so that render/ need know none. */
#pragma once

#include "model/report.h"
#include "model/standing.h"

#define SIMULATED_PREFIX "[simulated] "

/* Some of a device's results. */
LIST_TYPE(result_group, const struct result *);

void result_group_add(struct arena *arena, struct result_group *group, const struct result *result);

/* Its own parts, in order. */
struct result_group result_parts(struct arena *arena, const struct results *results,
                                 const struct result *whole);

/* Its finest parts that have statistics; none unless they cover the whole. */
struct result_group result_leaves(struct arena *arena, const struct results *results,
                                  const struct result *whole);

/* Why a figure that has statistics must not be taken as it stands. */
enum caveat {
    CAVEAT_NONE,
    CAVEAT_LATE_HOST, /* It includes waiting for the host. */
    CAVEAT_STAMPS,    /* This driver's stamps mean something else there. */

    /* These hold only against another run. */
    CAVEAT_OTHER_MEASUREMENT,
    CAVEAT_OTHER_SPLIT,
    CAVEAT_COUNT,
};

/* The one rule by which every format marks a figure, or leaves it out. `result` may be NULL. */
enum caveat result_caveat(const struct result *result);

/* The worst among the results of the table's experiment, which rest on such stamps. */
enum caveat event_table_caveat(const struct device_report *device, const struct event_table *table);

/* One row of an event table. What the table does not hold is NaN, or NULL. */
struct event_row {
    size_t number; /* Counted from 1. */
    const char *name;
    double queue;
    double queued;
    double submit;
    double start;
    double end;
    double host_begin;
    double host_enqueued;
    double host_done;
    const char *fault;
};

/* Moves on to the next row, or from a zeroed one to the first. False after the last. */
bool event_table_next(const struct event_table *table, struct event_row *row);

/* Whether START and END can be believed, and so be drawn. */
bool event_row_is_drawable(const struct device_report *device, const struct event_row *row);

/* The time that a trace spent in one part, in one kind of command or in one function. */
struct trace_total {
    const struct result *result;
    double time_ns;
    double count; /* Of commands or calls. */

    /* For a part. */
    size_t depth;  /* 1 for a part of the whole, 2 for a part of that. */
    bool is_minor; /* It, or what it is part of, is under a hundredth of the whole. */

    /* For commands, whose `result` is their run on the device. Each may be NaN or NULL. */
    double bytes;
    double work_items;
    const struct result *enqueue;
    const struct result *driver_wait;
    const struct result *idle_before;
};

LIST_TYPE(trace_totals, struct trace_total);

/* Any pointer may be NULL. Commands and calls come with the longest first. */
struct trace_summary {
    const char *answer; /* Whether the steady part is launch-bound. NULL without host times. */
    const struct result *start_up;
    const struct result *whole; /* The steady part, or in a trace without one the span. */
    const char *whole_title;
    struct trace_totals parts; /* Each is followed by its own. */
    struct trace_totals commands;
    struct trace_totals calls;
    struct trace_totals start_up_calls;
    struct trace_totals steady_calls;
    struct result_group idle_times;
    struct result_group host_times;
};

struct experiment_summary {
    const char *name;
    const char *question; /* NULL for a trace, and for an experiment of a later release. */

    /* The results that answer it. The first is NULL only if it has no result at all. */
    const struct result *answers[2];
};

LIST_TYPE(experiment_summaries, struct experiment_summary);

struct device_summary {
    const struct device_report *device;
    const struct result *lead; /* What a launch costs without profiling. NULL without figures. */
    const struct result *headline;           /* The first primary result that has parts, or NULL. */
    struct experiment_summaries experiments; /* Those of the two results above come first. */
    struct trace_summary trace;              /* Empty unless the device is a trace. */
    struct strings factor_values;            /* One for each factor of the collection, or NULL. */
    struct reference_standing among_references;
    struct standing in_fleet; /* Empty unless it is a latest run in a fleet. */
};

LIST_TYPE(device_summaries, struct device_summary);

struct report_summary {
    const struct report *report;
    struct device_summaries devices;
};

LIST_TYPE(report_summaries, struct report_summary);
