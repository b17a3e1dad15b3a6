#pragma once

#include "trace/analysis/builder.h"

/* Event time over host time: the rate nearest to 1 that the host's waits allow. NaN where they are
 * too few or too long to say. */
double trace_stamp_scale(struct arena *scratch, const struct timelines *timelines);
