/* The stamp audit, with the checks that only a trace needs. */
#pragma once

#include "trace/analysis/timeline.h"

MUST_CHECK bool timeline_audit(struct arena *arena, struct stamp_clock clock,
                               struct timeline *timeline, struct error *error);
