/* What the experiments' results mean. docs/findings.md lists the thresholds. */
#pragma once

#include "experiments/list.h"
#include "findings/findings.h"

#define DECLARE_FINDINGS(name) void name##_findings(const struct finder *finder);
EXPERIMENTS(DECLARE_FINDINGS)

/* For findings_add: every experiment's findings, and stalls in any of them. */
void find_in_sweep(const struct finder *finder);
