/* Why a result cannot be compared, and whether that is the driver's fault. */
#pragma once

#include "compare/sides/pairing.h"

struct obstacle {
    enum verdict verdict; /* VERDICT_NOT_COMPARED, unless the driver is at fault. */
    const char *reason;   /* NULL if nothing is in the way. */
    bool is_mismatch;     /* Both sides have a figure, but not of the same thing. */
};

/* Between the best figures that the pair's sides have of one result. One of them may be NULL. */
struct obstacle obstacle_between(struct arena *arena, const struct pair *pair,
                                 const struct figure *base, const struct figure *new);

/* How two results of one id differ in what they measure, or NULL. */
const char *obstacle_between_kinds(struct arena *arena, const struct figure_kind *base,
                                   const struct figure_kind *new);

/* For a figure that is not usable. `when` names its side, as in "now". */
const char *why_unusable(struct arena *arena, const struct figure *figure, const char *when);
