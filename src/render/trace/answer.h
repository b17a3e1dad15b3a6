/* What a trace comes to, in words. */
#pragma once

#include "model/report.h"

/* Whether the steady part is launch-bound, and by how much. NULL for a trace without one. */
const char *trace_answer(struct arena *arena, const struct device_report *device);
