/* Finds where a result moved, and stayed. */
#pragma once

#include "compare/collection/history.h"

/* `milestones` say before which runs the set-up changed. */
struct lasting_steps steps_find(struct arena *arena, const struct track *track,
                                const struct milestones *milestones, double false_alarm);
