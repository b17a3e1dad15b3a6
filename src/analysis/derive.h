#pragma once

#include "analysis/audit.h"

/* Appends the event-clock samples that a derivation takes from a table. A faulty one is NaN, and
 * is counted in the result. */
void derive_samples(struct arena *arena, const struct audited_table *audited,
                    const struct derivation *derivation, struct result *result,
                    struct numbers *samples);
