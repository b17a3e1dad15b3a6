#pragma once

#include "base/list.h"
#include "base/os/win32/system.h"

/* This process's variables with `changes` applied ("NAME=" unsets), for CreateProcessW.
 * NULL without memory. */
wchar_t *environment_block_with(struct arena *arena, const struct strings *changes);
