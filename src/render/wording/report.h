/* How every format for people words the same facts. The text is not escaped yet. */
#pragma once

#include "base/number.h"
#include "model/report.h"

#define SIMULATED_WARNING "SIMULATED: these figures come from a test driver, and measure no device."
#define SIMULATED_PREFIX "[simulated] "
#define INCOMPLETE_WARNING "This run is incomplete: part of it failed, or it was interrupted."

/* "s", or nothing for one. */
const char *wording_plural(size_t count);

/* As in " and 3 more"; nothing for none. */
const char *wording_and_more(struct arena *arena, size_t others);

/* Those of the texts that are neither NULL nor empty: as a list, or joined. */
struct strings wording_known(struct arena *arena, const char *const *texts, size_t count);
const char *wording_join(struct arena *arena, const char *separator, const char *const *texts,
                         size_t count);

#define WORDING_JOIN(arena, separator, ...)                       \
    wording_join(arena, separator, (const char *[]){__VA_ARGS__}, \
                 COUNT_OF(((const char *[]){__VA_ARGS__})))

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

/* The first primary result that has parts: one launch, unless it was not measured. Or NULL. */
const struct result *wording_headline(const struct device_report *device);

/* What a launch costs a program that does not profile. NULL unless it has figures. */
const struct result *wording_lead(const struct device_report *device);
