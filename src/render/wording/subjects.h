/* What a set of reports is of, in words. The text is not escaped yet. */
#pragma once

#include "compare/collection/subjects.h"

/* The subjects, with their names and those of their variants. */
struct subjects wording_subjects(struct arena *arena, const struct reports *reports);

/* As in "6 reports: 2 devices side by side; a scan of launch.items". */
const char *wording_contents(struct arena *arena, const struct reports *reports,
                             const struct subjects *subjects);

/* Of incomplete runs and failed platforms. */
struct strings wording_warnings(struct arena *arena, const struct reports *reports);

/* As in "launch.items and POCL_AFFINITY". */
const char *wording_factors(struct arena *arena, const struct factors *factors);

bool wording_factor_is_duration(const struct factor *factor);

/* A duration gets its unit. It keeps all its digits, since two variants may differ in the last. */
const char *wording_factor_value(struct arena *arena, const struct factor *factor,
                                 const char *value);

/* As in "launch.delay=100 µs, POCL_AFFINITY=1", or "default". `except` is a factor, or NULL. */
const char *wording_variant(struct arena *arena, const struct subject *subject,
                            const struct variant *variant, const struct factor *except);

/* The name of the variant that ran last, or NULL where there is only one. */
const char *wording_latest_variant(const struct subject *subject);

/* The day, as in "2026-01-31". */
const char *wording_date(struct arena *arena, const struct report *report);
