/* An event table, read a row at a time. */
#pragma once

#include "model/report.h"

/* What the table does not hold is NaN, or NULL. */
struct event_row {
    size_t number; /* Counted from 1. */
    size_t name;   /* Indexes the table's names, if it has any. */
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
bool event_row_next(const struct event_table *table, struct event_row *row);

const char *event_row_name(const struct event_table *table, const struct event_row *row);

/* Whether START and END can be believed, and so be drawn. */
bool event_row_has_run(const struct device_report *device, const struct event_row *row);

/* As in "gap two_queues". */
const char *event_table_title(struct arena *arena, const struct event_table *table);
