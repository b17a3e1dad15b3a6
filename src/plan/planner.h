/* Makes a plan from the experiments' specs and the user's options, or from a saved one. */
#pragma once

#include "model/plan.h"

#define DEFAULT_TIMEOUT_NS (30 * NS_PER_S)
enum { DEFAULT_PROCESSES = 10, QUICK_PROCESSES = 2, DEFAULT_SAMPLES = 1000 };

MUST_CHECK bool plan_init(struct arena *arena, struct plan *plan, struct error *error);

/* Sets EXPERIMENT.PARAMETER, or one of experiments, samples, processes, timeout, budget, raw. */
MUST_CHECK bool plan_set(struct arena *arena, struct plan *plan, const char *key, const char *text,
                         struct error *error);

/* Scales the counts and checks the whole. Call it after the last plan_set. */
MUST_CHECK bool plan_finish(struct arena *arena, struct plan *plan, struct error *error);

/* Makes a checked plan from one that was read from a file. Devices keep their saved counts. */
MUST_CHECK bool plan_repeat(struct arena *arena, const struct plan *saved, struct plan *plan,
                            struct error *error);
