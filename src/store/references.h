/* The reports that say what is usual: those that come with cllatency, or a site's own. */
#pragma once

#include "model/report.h"

/* `path` is a report or a folder of them, or NULL for those installed. An installation without any
 * gives none. A reference that cannot be read is an error, since it could change the verdict. The
 * files are added to `inputs`. */
MUST_CHECK bool references_load(struct arena *arena, const char *path, struct strings *inputs,
                                struct reports *references, struct error *error);
