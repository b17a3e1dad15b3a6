/* Runs probes and experiments on a bench. On failure the bench's error names the step. */
#pragma once

#include "device/bench.h"

/* Improves the job's profile. A kernel clock that does not work is noted there, and no failure. */
MUST_CHECK bool run_probe(struct bench *bench, const char *probe);

/* Names the experiment's results without touching the device. */
MUST_CHECK bool declare_experiment(struct bench *bench, const char *name,
                                   struct recording *recording);

/* Declares and measures. What the device cannot do is noted in the results, and no failure. */
MUST_CHECK bool run_experiment(struct bench *bench, const char *task, struct recording *recording);
