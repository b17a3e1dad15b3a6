/* Fits a plan to the time allowed for a device. */
#pragma once

#include "plan/planner.h"

/* Shrinks counts first, then drops processes, then experiments from the last. */
struct device_plan budget_fit(struct arena *arena, const struct plan *plan, const char *id,
                              const struct speed_profile *speed);

/* Says how the plan was shrunk, or NULL if it was not. */
const char *budget_describe(struct arena *arena, const struct plan *plan,
                            const struct device_plan *device);
