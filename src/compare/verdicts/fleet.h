#pragma once

#include "model/comparison.h"

/* Adds a paired verdict for each device name that was compared on five hosts or more. It sees a
 * small change that is everywhere, which no single device could show. The devices must be in the
 * order of their hosts. Check the arena afterwards. */
void fleet_add_models(struct arena *arena, struct comparison *comparison);
