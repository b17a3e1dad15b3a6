/* What a set of reports is of, in words. The text is not escaped yet. */
#pragma once

#include "model/collection.h"

/* As in "6 reports: 2 devices side by side; a scan of launch.items". */
const char *wording_contents(struct arena *arena, const struct report_summaries *reports,
                             const struct subjects *subjects);

/* Of incomplete runs and failed platforms. */
struct strings wording_warnings(struct arena *arena, const struct report_summaries *reports);

/* As in "launch.items and POCL_AFFINITY". */
const char *wording_factors(struct arena *arena, const struct factors *factors);

/* The name of the variant that ran last, or NULL where there is only one. */
const char *wording_latest_variant(const struct subject *subject);

/* The day, as in "2026-01-31". */
const char *wording_date(struct arena *arena, const struct report *report);
