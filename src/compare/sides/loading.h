/* Sides from saved reports. Each path is a report or a folder of them, and `inputs` gets the files
 * that nothing may be written over. */
#pragma once

#include "compare/sides/side.h"

MUST_CHECK bool sides_load_base(struct arena *arena, const char *path, struct strings *inputs,
                                struct sides *sides, struct error *error);

/* A report on both sides would pull them together. It is left out of one that has others of its
 * host, and a note says so. */
MUST_CHECK bool sides_load(struct arena *arena, const char *base_path, const char *new_path,
                           struct strings *inputs, struct sides *sides, struct error *error);
