#pragma once

#include "findings/inquiry.h"

/* Gives every device what `find` finds and the findings that belong to no one topic, ranked by time
 * lost. Needs the samples, so it comes before report_drop_raw. docs/findings.md has the thresholds.
 */
MUST_CHECK bool findings_add(struct arena *arena, struct report *report,
                             void (*find)(const struct inquiry *), struct error *error);
