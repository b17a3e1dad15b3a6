/* Progress on standard error: a bar on a terminal, else a line for each worker. */
#pragma once

#include "session/session.h"

/* From when a session begins with it, Ctrl-C interrupts the sweep instead of ending the program. */
extern const struct session_listener progress_listener;

/* While `trace` plays a program's loop; NULL ends it. It leaves signals alone. */
void progress_of_playing(const struct sweep_progress *sweep);
