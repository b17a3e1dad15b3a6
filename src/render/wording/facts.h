/* The set-up behind the figures, as names and texts for a table. The text is not escaped yet. */
#pragma once

#include "model/report.h"

struct properties facts_of_run(struct arena *arena, const struct report *report);
struct properties facts_of_device(struct arena *arena, const struct device_report *device);

/* As in "kernel=copy, items=1024". */
const char *facts_in_a_line(struct arena *arena, const struct properties *properties);
