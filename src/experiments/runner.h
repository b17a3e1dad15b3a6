/* Runs probes and experiments on a bench. On failure the bench's error names the step. */
#pragma once

#include "device/bench.h"

/* Improves the job's profile. A kernel clock that does not work is noted there, and no failure. */
MUST_CHECK bool run_probe(struct bench *bench, const char *probe);

/* Fills the bench's recording. What the device cannot do is noted there, and no failure. */
MUST_CHECK bool run_experiment(struct bench *bench, const char *task);
