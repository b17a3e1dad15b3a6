#pragma once

#include "model/comparison.h"
#include "model/report.h"

/* Replaces host names, UUIDs, paths and the ids made from UUIDs, wherever they occur, and the
 * whole label. The same original always gets the same pseudonym, and a pseudonym is left as it is.
 */
MUST_CHECK bool report_anonymize(struct arena *arena, struct report *report, struct error *error);

/* The same, with the same pseudonyms. `paths` are all that its sentences may mention: they go even
 * where they do not look like one. */
MUST_CHECK bool comparison_anonymize(struct arena *arena, struct comparison *comparison,
                                     const struct strings *paths, struct error *error);

bool report_is_anonymized(struct arena *arena, const struct report *report);
