/* What the files of this folder offer each other. */
#pragma once

#include "compare/compare.h"
#include "compare/judge/judge.h"

/* A device that worked on both sides. */
struct pair {
    const struct subject *base;
    const struct subject *new;
    size_t position; /* Among the comparison's devices. */
};

LIST_TYPE(pairs, struct pair);

#define ADD_PROBLEM(arena, comparison, ...) \
    LIST_PUSH(arena, &(comparison)->problems, arena_format(arena, __VA_ARGS__))

/* sides.c and pairing.c */

/* For an error message: a line for each of the first few devices. */
const char *hosts_list_devices(struct arena *arena, const struct hosts *hosts);

/* Lists the comparison's devices, host by host. Those that get a pair have no verdict yet. */
MUST_CHECK bool pair_sides(struct arena *arena, struct sides *sides,
                           const struct compare_options *options, struct comparison *comparison,
                           struct pairs *pairs, struct error *error);

/* counts.c */

/* A part of a program is other work than the whole of it, so its times are marked as skipped. */
void trace_withhold_if_partial(struct arena *arena, struct device_report *device);

/* Adds a result for each count, which can fail the comparison. */
void counts_compare(struct arena *arena, const struct pair *pair,
                    const struct compare_options *options, struct compared_results *results);

/* What a traced program did, apart from how long it took. Empty unless both sides are traces. */
struct workload_changes traces_compare(struct arena *arena, const struct subject *base,
                                       const struct subject *new);

/* comparable.c */

/* Why a result cannot be compared, and whether that is the driver's fault. */
struct exclusion {
    enum verdict verdict; /* VERDICT_NOT_COMPARED, unless the driver is at fault. */
    const char *reason;   /* NULL if it can be compared. */
    bool is_mismatch;     /* Both sides have a figure, but not of the same thing. */
};

struct exclusion find_exclusion(struct arena *arena, const struct pair *pair, const char *id);

/* results.c */

/* With too few traces for their times to count, the counts alone decide. */
bool pair_rests_on_counts(const struct pair *pair, const struct compare_options *options);

/* Gives each pair's device its results, the host's controls and the phase that moved most. Check
 * the arena afterwards. */
void pairs_compare(struct arena *arena, const struct pairs *pairs,
                   const struct compare_options *options, struct compared_devices *devices);

/* phases.c. `all` are the baseline's results, which say what is a part of what. */

/* The comparison of `result`, if that is a part of the result `whole_id`; else NULL. */
const struct compared_result *phases_find_part(const struct compared_results *results,
                                               const struct result *result, const char *whole_id,
                                               enum statistic statistic);

/* Drivers differ in where they put SUBMIT, so time that only crosses it is no change. */
void phases_excuse_moved_time(struct arena *arena, const struct results *all,
                              struct compared_results *results);

/* Of the results that changed, the id of the one that moved most in time: a phase of a launch if
 * there is one. NULL if none changed. */
const char *phases_moved_most(const struct results *all, const struct compared_results *results);

/* fleet.c */

struct usual_variance {
    const char *model;
    const struct compared_result *example;
    double variance;
};

LIST_TYPE(usual_variances, struct usual_variance);

/* The median variance of this result among the devices of one name; zero with fewer than ten.
 * Without the cache, which starts empty, a change on every device would take quadratic time. */
double fleet_usual_variance(struct arena *arena, const struct compared_devices *devices,
                            const char *model, const struct compared_result *result,
                            struct usual_variances *cache);

/* Adds a verdict for each device name that was compared on five hosts or more, with the hosts as
 * the replicates. It sees a small change that is everywhere, which no single device could show. The
 * devices must be in the order of their hosts. Check the arena afterwards. */
void fleet_add_models(struct arena *arena, struct comparison *comparison);

/* outcome.c and reproduction.c */

/* Sets the verdicts of devices, models and the whole from those of the results. */
void comparison_sum_up(struct comparison *comparison);

/* The commands by which somebody else can get the comparison again. */
struct steps reproduction_of(struct arena *arena, const struct pairs *pairs,
                             const struct compare_options *options,
                             const struct comparison *comparison);
