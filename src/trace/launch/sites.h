/* Turns the sampled stacks of a report's findings into the few named frames that a reader needs. */
#pragma once

#include "model/report.h"

/* Each finding's summary gets a sentence that says where. `folder` is for temporary files. */
void sites_resolve(struct arena *arena, const char *folder, struct report *report);
