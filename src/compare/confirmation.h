/* Two measurements of one driver, held against each other. */
#pragma once

#include "model/comparison.h"

/* Makes inconclusive each failure that `other` rules out, and sums up again. A failure of which
 * `other` cannot tell stands. */
void withdraw_refuted(struct comparison *comparison, const struct comparison *other);
