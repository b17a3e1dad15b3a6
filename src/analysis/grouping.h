/* Follows devices through a series of reports. */
#pragma once

#include "model/identity.h"

/* One device in one report. */
struct sighting {
    const char *host;
    const struct identity *identity;
    const void *report; /* The caller's own; they are never read here. */
    const void *device;
};

LIST_TYPE(sightings, struct sighting);
LIST_TYPE(device_histories, struct sightings);

enum grouping {
    GROUP_BY_ID,
    GROUP_ACROSS_RENAMES, /* A driver may rename its device, which then has another id. */
};

/* Takes sightings from the oldest on, and keeps that order within and among the histories, none of
 * which is empty. Each sighting is held against every device so far, so a large fleet is best given
 * host by host. */
struct device_histories group_by_device(struct arena *arena, const struct sightings *sightings,
                                        enum grouping grouping);
