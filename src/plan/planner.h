/* A plan says what a sweep measures: which experiments, with which parameters, in how many
 * processes. It is made from the experiments' specs and the user's options, or from the plan in a
 * saved report. Once a device has been probed, the plan is fitted to its speed; budget.c explains
 * how. */
#pragma once

#include "model/plan.h"

#define DEFAULT_TIMEOUT_NS (30 * NS_PER_S)
enum { DEFAULT_PROCESSES = 10, QUICK_PROCESSES = 2, MOST_PROCESSES = 1000, DEFAULT_SAMPLES = 1000 };

MUST_CHECK bool plan_init(struct arena *arena, struct plan *plan, struct error *error);

/* Sets EXPERIMENT.PARAMETER, or one of experiments, samples, processes, timeout, budget, raw. */
MUST_CHECK bool plan_set(struct arena *arena, struct plan *plan, const char *key, const char *text,
                         struct error *error);

/* Takes a checked workload, and makes it the only experiment. Call it before plan_set, with which
 * others can be added. */
MUST_CHECK bool plan_set_workload(struct arena *arena, struct plan *plan,
                                  const struct workload *workload, struct error *error);

/* A number of seconds, or a duration with its unit. */
MUST_CHECK bool parse_seconds(const char *text, double *nanoseconds, struct error *error);

/* "true" or "false". */
MUST_CHECK bool parse_flag(const char *text, bool *flag, struct error *error);

/* Scales the counts and checks the whole. Call it once, after the last plan_set. */
MUST_CHECK bool plan_finish(struct arena *arena, struct plan *plan, struct error *error);

/* Makes a checked plan from one that was read from a file. Devices keep their saved counts. A saved
 * workload has no sources, so if it needs any the user must give the same one again as `given`. */
MUST_CHECK bool plan_repeat(struct arena *arena, const struct plan *saved,
                            const struct workload *given, struct plan *plan, struct error *error);

/* Refuses a plan that, for this many devices, would not fit in memory or could not be read back. */
MUST_CHECK bool plan_check_size(struct arena *arena, const struct plan *plan, size_t device_count,
                                struct error *error);

/* The probes that the plan needs, in order. Some can kill the process that tries them. Without
 * `may_die` those are left out, unless the user has named their clock or kind of memory. */
struct strings plan_probes(struct arena *arena, const struct plan *plan, bool may_die);

/* Fits the plan to the time that is allowed for one device of this speed. */
struct device_plan budget_fit(struct arena *arena, const struct plan *plan, const char *id,
                              const struct speed_profile *speed);

/* Says how the plan was shrunk, or NULL if it was not. */
const char *budget_describe(struct arena *arena, const struct plan *plan,
                            const struct device_plan *device);
