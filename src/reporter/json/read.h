#pragma once

#include <cJSON.h>

#include "model/shape.h"

/* A later release may add keys to a report. In what a person wrote, another key is a mistake. */
enum other_keys { IGNORE_OTHER_KEYS, REFUSE_OTHER_KEYS };

/* Fills an object from a tree. The error gives the place, as in "devices[0].results[3].median". */
MUST_CHECK bool json_read(struct arena *arena, const cJSON *tree, const struct shape *shape,
                          enum other_keys other_keys, void *object, struct error *error);
