/* What `run`, `check` and `ab` share: the options that make a plan, and the end of a sweep. */
#pragma once

#include "cli/commands.h"
#include "sweep/sweep.h"

extern const struct option device_option[];
extern const struct option plan_options[];

bool measuring_plan(struct invocation *invocation, struct plan *plan);

/* Lists the parameters of --set. */
void measuring_add_help(struct text *help);

/* Makes the sweep's report whole: results, findings, label. Warns of what failed. */
bool measuring_conclude(struct invocation *invocation, struct sweep *sweep);
