#pragma once

#include "experiments/spec.h"

/* The name of a size's table of commands. */
#define GRID_VARIANT "groups_%zu"

/* No size is, until the plan has been fitted to a device. */
static inline bool grid_is_too_long(const struct properties *values, double groups)
{
    return groups > properties_number(values, "grid.most_groups");
}
