#pragma once

#include "model/report.h"

/* Replaces host names, UUIDs, paths and the ids made from UUIDs, wherever they occur, and the
 * whole label. The same original always gets the same pseudonym, and a pseudonym is left as it is.
 */
MUST_CHECK bool report_anonymize(struct arena *arena, struct report *report, struct error *error);

bool report_is_anonymized(struct arena *arena, const struct report *report);
