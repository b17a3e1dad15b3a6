/* The devices that a page is about, each followed through all the reports that hold it. */
#pragma once

#include "reporter/html/page.h"

struct run {
    const struct report *report;
    const struct device_report *device;
};

LIST_TYPE(runs, struct run);

struct subject {
    size_t number;
    const char *name;            /* Says so if it is simulated. */
    const char *unique_name;     /* With the distinction, if others have its name. */
    const char *distinction;     /* Platform and driver, and what tells it from its namesakes. */
    struct runs runs;            /* Oldest first. */
    const struct report *report; /* Of the latest run, as is the device. */
    const struct device_report *device;
};

LIST_TYPE(subjects, struct subject);

struct subjects subjects_gather(struct arena *arena, const struct reports *reports);

/* What changed in the driver from one run to the next, or NULL. */
const char *subjects_driver_change(struct arena *arena, const struct run *before,
                                   const struct run *after);
