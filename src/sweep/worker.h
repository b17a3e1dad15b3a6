/* Runs workers to their end, under a watchdog. */
#pragma once

#include "plan/planner.h"
#include "sweep/launcher.h"

/* Makes a launcher that starts workers. */
MUST_CHECK bool launcher_init(struct arena *arena, struct launcher *launcher, struct error *error);

MUST_CHECK bool worker_run(const struct launcher *launcher, const struct job *job,
                           struct worker_outcome *outcome, struct error *error);
