/* How every format for people words the same facts. The text is not escaped yet. */
#pragma once

#include "base/number.h"
#include "model/collection.h"

#define SIMULATED_WARNING "SIMULATED: these figures come from a test driver, and measure no device."
#define INCOMPLETE_WARNING "This run is incomplete: part of it failed, or it was interrupted."

/* "s", or nothing for one. */
const char *wording_plural(size_t count);

/* As in " and 3 more"; nothing for none. */
const char *wording_and_more(struct arena *arena, size_t others);

/* Its name, which says so if it is simulated. */
const char *wording_device(struct arena *arena, const struct identity *identity);

/* As in "partial: the driver crashed". */
const char *wording_device_status(struct arena *arena, const struct device_report *device);

/* Its label, or its id where it has none. */
const char *wording_label(const struct result *result);

/* Why a result has no statistics, as in "skipped: a line needs three points". */
const char *wording_absence(struct arena *arena, const struct result *result);

/* A statistic of a result, in its unit. */
struct number_text wording_value(enum result_unit unit, double value);

/* The median, or the status where there is none. */
struct number_text wording_median(const struct result *result);

/* As in "21.0–21.7", in the unit of the median; "-" where there is none. */
const char *wording_interval(struct arena *arena, const struct result *result);

/* As in "stamps ok (32 ns steps)". */
const char *wording_stamps(struct arena *arena, const struct timestamps *stamps);

/* What timed the delay kernel and how long it really ran, or NULL. */
const char *wording_delay(struct arena *arena, const struct delay_profile *delay);
bool wording_delay_has_failed(const struct delay_profile *delay);

/* As in "gap two_queues". */
const char *wording_event_table(struct arena *arena, const struct event_table *table);

/* A status for programs, in which "ok" is kept for figures without a caveat. */
const char *wording_status(enum result_status status, enum caveat caveat);
