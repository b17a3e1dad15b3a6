/* The one grouping of runs, and what comparisons ask of a run and its results.
 * model/collection.h explains runs and subjects. */
#pragma once

#include "model/collection.h"

/* A subject for each device of each host, with its runs, oldest first. A device that its driver
 * has renamed stays one subject. Each run is held against every subject so far, so a large fleet is
 * best given host by host. */
struct subjects subjects_by_device(struct arena *arena, const struct reports *reports);

/* Appends the run, which becomes the subject's latest. */
void subject_add_run(struct arena *arena, struct subject *subject, struct run run);

/* By the order in which the reports were given. */
int runs_compare_position(struct run left, struct run right);

/* Whether two reports' processes were measured as pairs. */
bool runs_took_turns(const struct run *left, const struct run *right);

/* The one that took turns with `run`, or NULL. */
const struct run *runs_find_partner(const struct runs *runs, const struct run *run);

/* Whether each run took turns with one of the other side. */
bool runs_are_paired(const struct runs *base, const struct runs *new);

static inline struct run subject_latest(const struct subject *subject)
{
    return (struct run){subject->report, subject->device};
}

static inline const char *report_host(const struct report *report)
{
    return report->host.name ? report->host.name : "";
}

/* Whether a report's selectors ask for the device of an earlier run. */
bool report_selects(const struct report *report, const struct run *earlier);

/* It has statistics, without a caveat. `result` may be NULL. */
bool result_is_usable(const struct result *result);

/* The latest usable result of that id, or else the latest, or NULL. */
const struct result *best_result(const struct runs *runs, const char *id);

/* The result that a part adds up to in the end, through any parts between. NULL for no part. */
const struct result *results_find_whole(const struct results *all, const struct result *part);

/* Whether it matches one of the patterns. Without any, every id does. */
bool id_is_wanted(const struct strings *patterns, const char *id);

/* The id of the result that stands for a whole trace, or NULL. */
const char *trace_deciding_span(const struct device_report *device);

/* For a result that is not usable. `when` names its side, as in "now". */
const char *result_why_unusable(struct arena *arena, const struct result *result, const char *when);

/* By method, clock and unit. The parameters may still differ. */
bool results_are_alike(const struct result *left, const struct result *right);

/* How two results of one id differ in what they measure, parameters included; or NULL. */
const char *results_difference(struct arena *arena, const struct result *base,
                               const struct result *new);
