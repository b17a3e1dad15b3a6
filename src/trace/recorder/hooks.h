/* Puts the recorder into the drivers' own dispatch tables. */
#pragma once

#include "trace/recorder/layer.h"

/* Loads the drivers that the loader is about to load, and hooks them. It sets `below`. */
void hooks_install(void);
void hooks_remove(void);
