/* A trace's totals, ranked, for the summary and the page. */
#pragma once

#include "model/report.h"
#include "model/trace.h"

struct total {
    const struct result *result;
    double time_ns;
    size_t depth; /* Among the parts of a whole. */
};

LIST_TYPE(totals, struct total);

/* The time that is split up: the steady part, or in a trace without one the span. Or NULL. */
const struct result *totals_whole(const struct device_report *device);

/* Its parts, each followed by its own. Those of under a hundredth are left out, unless `all`. */
struct totals totals_of_parts(struct arena *arena, const struct device_report *device,
                              const struct result *whole, bool all);

/* Each name's start_to_end, with the time for which all its commands ran. The longest first. */
struct totals totals_of_commands(struct arena *arena, const struct device_report *device);

/* Each OpenCL function, with the time under that key of `observed`. The longest first. */
struct totals totals_of_calls(struct arena *arena, const struct device_report *device,
                              const char *key);

/* A transfer's usual bytes or a kernel's work-items, as in "4.00 KiB"; or "-". */
struct number_text totals_size(const struct result *result);
