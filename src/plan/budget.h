/* Fits a plan to the time allowed for a device, and to the size that a reader accepts. */
#pragma once

#include "model/recording.h"
#include "plan/planner.h"

/* Shrinks counts first, then drops processes, then experiments from the last. */
struct device_plan budget_fit(struct arena *arena, const struct plan *plan, const char *id,
                              const struct speed_profile *speed);

/* Refuses a plan that, for this many devices, would not fit in memory or could not be read back. */
MUST_CHECK bool budget_check_size(const struct plan *plan, size_t device_count,
                                  struct error *error);

/* Says how the plan was shrunk, or NULL if it was not. */
const char *budget_describe(struct arena *arena, const struct plan *plan,
                            const struct device_plan *device);

/* For the declared results of an experiment that was dropped. */
void budget_mark_skipped(struct recording *recording);
