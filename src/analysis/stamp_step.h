#pragma once

#include "model/recording.h"

/* The step in which the stamps really advance, whatever the driver claims: the largest that fits
 * them all. NaN where there are too few to tell. */
double stamp_step_ns(struct arena *arena, const struct recordings *recordings);
