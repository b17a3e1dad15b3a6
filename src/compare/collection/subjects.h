/* Sorts reports into what they are of. Several subjects stand side by side, several variants of a
 * subject are a scan, and several runs of a variant are a history. */
#pragma once

#include "compare/collection/factors.h"

/* The same measurement, at different times. */
struct variant {
    struct strings values; /* One for each factor of its subject. */
    struct runs runs;      /* Oldest first, and never empty. */
    const char *name;      /* See `struct subject`. */
};

LIST_TYPE(variants, struct variant);

/* A device, in all the reports that hold it and have an experiment in common. */
struct subject {
    size_t number;
    struct runs runs;            /* Oldest first. */
    const struct report *report; /* Of the latest run, as is the device. */
    const struct device_report *device;
    struct factors factors;
    struct variants variants; /* By their values: unset, then numbers, then texts. */

    /* These are left to whoever puts it into words. */
    const char *name;        /* Says so if it is simulated. */
    const char *unique_name; /* With what tells it from its namesakes. */
    const char *distinction; /* The same, and its platform and driver. */
};

LIST_TYPE(subjects, struct subject);

/* In the order in which they were first given. */
struct subjects subjects_gather(struct arena *arena, const struct reports *reports);

static inline const struct run *variant_latest(const struct variant *variant)
{
    return &variant->runs.items[variant->runs.count - 1];
}
