/* Why a result cannot be compared, and whether that is the driver's fault. */
#pragma once

#include "compare/pair.h"

struct obstacle {
    enum verdict verdict;
    const char *reason;
};

/* False if both sides have figures to weigh. `*kind` names the result, and becomes the baseline's
 * latest usable description of it. */
bool obstacle_find(struct arena *arena, const struct pair *pair, const struct figure_kind **kind,
                   struct obstacle *obstacle);

/* How two results of one id differ in what they measure, or NULL. */
const char *obstacle_between_kinds(struct arena *arena, const struct figure_kind *base,
                                   const struct figure_kind *new);

bool figure_is_usable(const struct figure *figure);
