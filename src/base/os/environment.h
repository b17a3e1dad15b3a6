#pragma once

#include "base/arena.h"

/* A variable's value, in UTF-8 on Windows too, or NULL. */
const char *environment_get(struct arena *arena, const char *name);
