/* What each command of the steady part asks of the device, apart from its launch. */
#pragma once

#include "trace/analysis/timeline.h"

struct load {
    float work_ns;     /* Its run, less that of an empty kernel. */
    float first_ns;    /* What the driver does once, before a kernel's first launch. */
    float held_ns;     /* How long it lay waiting for a flush. */
    float crossing_ns; /* What it took longer to follow a command of another queue. */
};

struct device_load {
    struct load *loads; /* From the steady part's first command on. NULL without memory. */
    double work_ns;
    size_t unknown; /* Commands of which none of that name has a run. */
};

/* A command without stamps is taken to work as those of its name do, in proportion to its size. */
struct device_load device_load_of(struct arena *arena, const struct timeline *timeline,
                                  const struct launch_costs *costs);
