/* Progress on standard error: a bar on a terminal, else a line for each worker. */
#pragma once

#include "session/session.h"

/* From when a session begins with it, Ctrl-C interrupts the sweep instead of ending the program. */
extern const struct session_listener progress_listener;
