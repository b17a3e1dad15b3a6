/* A side's runs, gathered by host and device. */
#pragma once

#include "compare/side.h"

/* One device of one host. */
struct subject {
    struct runs runs; /* A view into the side, oldest first. */
    const struct run *latest;
};

LIST_TYPE(subjects, struct subject);

struct host_group {
    const char *name;
    struct sources sources;
    struct subjects subjects;
};

LIST_TYPE(host_groups, struct host_group);

/* Sorts the side. Refuses one in which a device has several driver versions, and names the files.
 */
MUST_CHECK bool host_groups_gather(struct arena *arena, struct side *side, const char *side_name,
                                   struct host_groups *hosts, struct error *error);

const struct host_group *host_groups_find(const struct host_groups *hosts, const char *name);
