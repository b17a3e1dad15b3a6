#pragma once

#include "experiments/spec.h"

/* Whether so many objects could not even be made in the time that they are worth. */
bool objects_take_too_long(double count, const struct speed_profile *speed);
