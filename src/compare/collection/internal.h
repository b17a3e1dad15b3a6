/* What the files of this folder offer each other. */
#pragma once

#include "compare/judge/judge.h"

/* summary.c */

struct device_summary device_summary_of(struct arena *arena, const struct device_report *device);

/* trace_totals.c and trace_answer.c */

/* All but the answer. */
struct trace_summary trace_totals_of(struct arena *arena, const struct device_report *device);

/* Whether the steady part is launch-bound, and by how much. NULL for a trace without one. */
const char *trace_answer(struct arena *arena, const struct device_report *device,
                         const struct trace_summary *totals);

/* factors.c */

/* Parameters come first. What follows from --samples, or from chance, is none. */
struct factors factors_that_vary(struct arena *arena, const struct runs *runs);

/* What the user chose for this run: parameters that were set, and variables of the environment. */
struct factors factors_chosen(struct arena *arena, const struct run *run);

/* Leaves out one that is there already. */
void factors_add(struct arena *arena, struct factors *factors, struct factor factor);

/* As the report has it; NULL where it is not set. */
const char *factor_value(struct arena *arena, const struct factor *factor, const struct run *run);

/* False for a parameter of another experiment. */
bool factor_may_affect(const struct factor *factor, const struct plan *plan,
                       const struct result *result);

/* subjects.c, names.c and missing.c */

/* With their runs, factors and variants, in the order in which they were first given. */
struct subjects subjects_gather(struct arena *arena, const struct reports *reports);

/* Names them and their variants. */
void subjects_name(struct arena *arena, const struct subjects *subjects);

/* Sets each subject's `missing_from`, and returns the collection's `failed_listings`. */
struct report_group subjects_find_missing(struct arena *arena, const struct subjects *subjects,
                                          const struct reports *reports);

/* ratio_table.c */

/* Those of `compare` without options, shared among so many comparisons. */
struct criteria default_criteria(const struct device_report *device, size_t comparisons);

/* What the judge says of the result `kind` between two sets of runs. */
struct ratio ratio_between(struct arena *arena, struct runs base, struct runs new,
                           const struct result *kind, enum statistic statistic,
                           const struct criteria *criteria);

/* Each variant's latest run, with a row for each primary result that the factors may affect. */
struct ratio_table ratio_table_of_variants(struct arena *arena, const struct subject *subject);

/* Each subject's latest run, with a row for each result that is primary in one of them. */
struct ratio_table ratio_table_of_subjects(struct arena *arena, const struct subjects *subjects);

/* The same runs, with the phases and the experiments' answers that `primary` lacks. */
struct ratio_table ratio_table_of_others(struct arena *arena, const struct subjects *subjects,
                                         const struct ratio_table *primary);

/* standing.c and models.c */

/* One result, as measured in one way. */
struct peer_figures {
    const struct result *kind;
    struct numbers by_host; /* The geometric mean of the host's devices, or NaN. */
    struct numbers devices; /* By host too. */
    struct numbers sorted;
    struct result_group results;
};

LIST_TYPE(peer_results, struct peer_figures);

struct peers {
    struct strings hosts;
    struct peer_results results;
    double control; /* The median time of their hosts for fixed work. */
};

/* Whether their devices should be about equally fast. A CPU device is its host's processors. */
bool runs_are_of_one_model(struct run left, struct run right);

/* Whether it has figures, of experiments and not of a program. */
bool run_can_have_peers(struct run run);

/* Of each member's latest run. */
struct peers peers_gather(struct arena *arena, const struct subject_group *members);

/* Its own host is left out, unless there is no other. `devices` share the chance of a false alarm;
 * with none, there are ratios and no verdict. */
struct standing standing_among(struct arena *arena, const struct peers *peers, struct run run,
                               size_t devices);

/* Of the subjects that can have peers, with their names, members and drivers. */
struct models models_gather(struct arena *arena, const struct subjects *subjects);

/* Also gives each member's summary its standing. */
struct fleet fleet_of(struct arena *arena, const struct subjects *subjects);

/* history.c and steps.c */

struct history history_of(struct arena *arena, const struct runs *runs);

struct setup_changes setup_changes_between(struct arena *arena, const struct run *before,
                                           const struct run *after);

/* Finds where a result moved, and stayed. `change_points` say when the set-up changed. */
struct lasting_steps steps_find(struct arena *arena, const struct runs *runs,
                                const struct time_series *time_series,
                                const struct change_points *change_points, double false_alarm);
