#pragma once

#include "model/report.h"

/* Gives every device its findings, ranked by time lost. Needs the samples, so it comes before
 * report_drop_raw. docs/findings.md lists the thresholds. */
bool findings_add(struct arena *arena, struct report *report, struct error *error);
