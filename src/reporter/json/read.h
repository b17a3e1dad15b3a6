#pragma once

#include <cJSON.h>

#include "model/shape.h"

/* Fills an object from a tree. Keys that the shape lacks are ignored. The error gives the place,
 * as in "devices[0].results[3].median". */
MUST_CHECK bool json_read(struct arena *arena, const cJSON *tree, const struct shape *shape,
                          void *object, struct error *error);
