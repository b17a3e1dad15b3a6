#pragma once

#include "base/list.h"

/* This process's variables with `changes` applied ("NAME=" unsets), for exec. NULL without memory.
 */
char **environment_with(struct arena *arena, const struct strings *changes);
