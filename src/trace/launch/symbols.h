/* Looks offsets up in the symbols and debug information of their files, with elfutils. */
#pragma once

#include "model/report.h"

/* Gives each frame its function, file and line, where they are known. Code that was inlined
 * gives a frame for each function. The tool's answers go through a file in `folder`. */
struct sites symbols_look_up(struct arena *arena, const char *folder, const struct sites *frames,
                             bool *lacks_tool);
