#pragma once

#include "base/arena.h"

/* Finds a file that is installed with cllatency, relative to the running program, so that an
 * installed tree can be moved. `build_folder` is where the build puts it, as in "src/worker". */
MUST_CHECK bool helper_find(struct arena *arena, const char *name, const char *build_folder,
                            const char **path, struct error *error);
