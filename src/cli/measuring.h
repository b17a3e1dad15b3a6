/* What `run`, `check` and `ab` share: the options that make a plan, and the end of a sweep. */
#pragma once

#include "cli/plan_options.h"
#include "sweep/sweep.h"

/* Makes the sweep's report whole: results, findings, label. Warns of what failed. */
MUST_CHECK bool measuring_conclude(struct invocation *invocation, struct sweep *sweep);
