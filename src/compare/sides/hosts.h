/* A side's runs, grouped by host and device. */
#pragma once

#include "compare/sides/side.h"

/* One device of one host. */
struct subject {
    struct runs runs; /* Oldest first. */
    const struct run *latest;
};

LIST_TYPE(subjects, struct subject);

struct host {
    const char *name;
    struct sources sources;   /* A view into the side, oldest first. */
    struct subjects subjects; /* In the order of their ids. */
};

LIST_TYPE(hosts, struct host);

/* Sorts the side. Refuses one in which a device has several drivers or settings, and names the
 * files.
 */
MUST_CHECK bool hosts_gather(struct arena *arena, struct side *side, const char *side_name,
                             struct hosts *hosts, struct error *error);

/* Those of its runs that are traces of a program that ran to its end. */
struct workloads subject_workloads(struct arena *arena, const struct subject *subject);

struct host *hosts_find(const struct hosts *hosts, const char *name);

/* For an error message: a line for each of the first few devices. */
const char *hosts_list_devices(struct arena *arena, const struct hosts *hosts);

/* Refuses a selector that matches no device of the baseline. */
MUST_CHECK bool hosts_check_selectors(struct arena *arena, const struct hosts *base,
                                      const struct strings *selectors, struct error *error);
