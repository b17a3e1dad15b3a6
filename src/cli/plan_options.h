/* The options that make a plan. */
#pragma once

#include "cli/commands.h"
#include "plan/planner.h"

extern const struct option device_option[];
extern const struct option plan_options[];

MUST_CHECK bool plan_options_read(struct invocation *invocation, struct plan *plan);

/* Lists the parameters of --set. */
void plan_options_add_help(struct text *help);
