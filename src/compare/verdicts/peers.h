#pragma once

#include "model/comparison.h"

/* Among thousands of intervals a few are far too narrow by luck. So in a fleet, a change must also
 * stand out against the interval that is usual for devices of its name. Check the arena afterwards.
 */
void peers_review_changes(struct arena *arena, struct comparison *comparison);
