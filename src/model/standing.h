/* How a device stands among its peers: the references, or the other hosts of a fleet. */
#pragma once

#include "model/report.h"

struct peer_ratio {
    const struct result *result;
    double typical; /* The median of the peers' hosts. */
    double ratio;   /* The device's median over that. */
    bool is_odd;
};

LIST_TYPE(peer_ratios, struct peer_ratio);

struct standing {
    size_t hosts;              /* Of the peers. Without any, the rest is empty. */
    struct peer_ratios ratios; /* Of the results that can be compared. */
    size_t judged;             /* Of those; none where they are only context. */
    size_t odd;
    const struct peer_ratio *oddest; /* A primary one if there is any; NULL if none is odd. */
    double host_ratio;               /* Of the host's time for fixed work; NaN if unknown. */
};

/* Which references a device was held against. */
enum kinship {
    KIN_NOT_ASKED, /* There are no references, or none can apply, as to a trace. */
    KIN_NONE,
    KIN_TYPE,   /* Other GPUs, or other CPUs. */
    KIN_DRIVER, /* Other models, with the same driver. */
    KIN_MODEL,  /* Only these give a verdict. */
};

struct reference_standing {
    enum kinship kinship;
    struct standing standing;
    const struct identity *model; /* These three are of the references. */
    struct strings drivers;
    const struct report *latest;
};

/* NULL unless the result was compared. */
static inline const struct peer_ratio *standing_find(const struct standing *standing,
                                                     const struct result *result)
{
    FOR_EACH (const struct peer_ratio, ratio, &standing->ratios)
        if (ratio->result == result)
            return ratio;
    return NULL;
}
