#pragma once

#include "model/report.h"

/* Replaces host names, UUIDs, paths and the ids made from UUIDs, wherever they occur. The same
 * original always gets the same pseudonym, and a pseudonym is left as it is. */
bool report_anonymize(struct arena *arena, struct report *report, struct error *error);
