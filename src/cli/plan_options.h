/* The options that make a plan. */
#pragma once

#include "cli/commands.h"
#include "plan/planner.h"

extern const struct option device_option[];
extern const struct option plan_options[];
extern const struct option workload_options[];

/* Sets the invocation's workload, if they give one. It comes before plan_options_read. */
MUST_CHECK bool workload_options_read(struct invocation *invocation);

MUST_CHECK bool plan_options_read(struct invocation *invocation, struct plan *plan);

void plan_options_list_parameters(struct text *help);
