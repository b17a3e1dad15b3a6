/* The words that several views and exports share, so that one fact reads the same everywhere. All
 * of it is plain text, which printers and exports escape. */
#pragma once

#include "base/number.h"
#include "model/comparison.h"
#include "model/summary.h"

#define SIMULATED_WARNING "SIMULATED: these figures come from a test driver, and measure no device."
#define INCOMPLETE_WARNING "This run is incomplete: part of it failed, or it was interrupted."

/* results.c */

/* "s", or nothing for one. */
const char *wording_plural(size_t count);

/* As in " and 3 more"; nothing for none. */
const char *wording_and_more(struct arena *arena, size_t others);

/* As in "12.5%", for a share that the user gave. */
struct number_text wording_threshold(double share);

/* Its name, which says so if it is simulated. */
const char *wording_device(struct arena *arena, const struct identity *identity);

/* As in "partial: the driver crashed". */
const char *wording_device_status(struct arena *arena, const struct device_report *device);

/* As in "kernel=copy, items=1024". */
const char *wording_properties(struct arena *arena, const struct properties *properties);

/* Its experiment and its variant. */
const char *wording_event_table(struct arena *arena, const struct event_table *table);

/* Its label, or its id where it has none. */
const char *wording_label(const struct result *result);

/* A statistic of a result, in its unit. */
struct number_text wording_value(enum result_unit unit, double value);

/* The median, or the status where there is none; "-" for no result. */
struct number_text wording_median(const struct result *result);

/* The same, with the mark of its footnote. */
struct number_text wording_marked_median(const struct result *result, enum caveat caveat);

/* As in "21.0–21.7", in the unit of the median; "-" where there is none. */
const char *wording_interval(struct arena *arena, const struct result *result);

/* A sentence; and one with its mark for each caveat that `has` says there is. */
const char *wording_caveat(enum caveat caveat);
struct strings wording_footnotes(struct arena *arena, const bool has[CAVEAT_COUNT]);

/* A status for programs, in which "ok" is kept for figures without a caveat. */
const char *wording_status(enum result_status status, enum caveat caveat);

/* comparison.c */

/* Its id, with "p99" after it for a tail. */
const char *comparison_result_name(struct arena *arena, const struct compared_result *result);

/* The change as measured, the driver's change, and the interval of that. As in "+12%" or "×5.70";
 * in time where there is no ratio; "-" where nothing was compared. */
const char *comparison_result_change(struct arena *arena, const struct compared_result *result);
const char *comparison_result_judged(struct arena *arena, const struct compared_result *result);
const char *comparison_result_interval(struct arena *arena, const struct compared_result *result);

/* As in "79.0 µs → 456 µs (+377 µs, ×5.77)", and then the driver's change with its interval. */
const char *comparison_result_account(struct arena *arena, const struct compared_result *result);

const char *comparison_verdict(enum verdict verdict);

/* The verdict, and that it does not count for an `info` result. */
const char *comparison_result_verdict(struct arena *arena, const struct compared_result *result);

/* Name, host and address; it says so if the device is simulated. */
const char *comparison_device_name(struct arena *arena, const struct compared_device *device);
const char *comparison_model_name(struct arena *arena, const struct compared_model *model);

/* Sentences: its reason, what changed, what a traced program does differently, the phase that moved
 * most, and how the host changed. For a simulated device, a warning comes first. */
struct strings comparison_device_account(struct arena *arena, const struct compared_device *device);

/* headline.c */

/* The first line of a comparison, as in "UNCHANGED: no slowdown of 8% or more." */
const char *comparison_headline(struct arena *arena, const struct comparison *comparison);

/* What follows the verdict in that line. */
const char *comparison_conclusion(struct arena *arena, const struct comparison *comparison);
