/* How every format for people words a comparison. The text is not escaped yet. */
#pragma once

#include "base/number.h"
#include "model/comparison.h"

/* As in "12.5", without the percent sign. */
struct number_text comparison_threshold_percent(const struct comparison *comparison);

/* Its id, with "p99" after it for a tail. */
const char *comparison_result_name(struct arena *arena, const struct compared_result *result);

/* The change as measured, the driver's change, and the interval of that. As in "+12%" or "×5.70";
 * in time where there is no ratio; "-" where nothing was compared. */
const char *comparison_result_change(struct arena *arena, const struct compared_result *result);
const char *comparison_result_judged(struct arena *arena, const struct compared_result *result);
const char *comparison_result_interval(struct arena *arena, const struct compared_result *result);

/* As in "79.0 µs → 456 µs (+377 µs, ×5.77)". */
const char *comparison_result_figures(struct arena *arena, const struct compared_result *result);

/* The same, and then the driver's change with its interval. */
const char *comparison_result_account(struct arena *arena, const struct compared_result *result);

const char *comparison_verdict(enum verdict verdict);

/* The verdict, and that it does not count for an `info` result. */
const char *comparison_result_verdict(struct arena *arena, const struct compared_result *result);

bool comparison_result_is_primary_median(const struct compared_result *result);

/* Whether it belongs in a short account: a primary median, or anything that changed or was lost. */
bool comparison_result_is_notable(const struct compared_result *result);

/* In a fleet, only devices that need attention are shown one by one. */
bool comparison_device_is_notable(const struct comparison *comparison,
                                  const struct compared_device *device);

/* Name, host and address; it says so if the device is simulated. */
const char *comparison_device_name(struct arena *arena, const struct compared_device *device);
const char *comparison_model_name(struct arena *arena, const struct compared_model *model);

/* Sentences: its reason, what changed, what a traced program does differently, the phase that moved
 * most, and how the host changed. For a simulated device, a warning comes first. */
struct strings comparison_device_account(struct arena *arena, const struct compared_device *device);

/* Sentences: how many other results have each verdict, and why some were not compared. */
struct strings comparison_remainder(struct arena *arena, const struct compared_results *results);
