/* SIGKILL gives a process no chance to clean up. So a janitor, an idle process outside its process
 * group, waits for it to die and then does that in its place. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

MUST_CHECK bool janitor_start(void (*clean_up)(const void *), const void *argument, pid_t *janitor,
                              struct error *error);

/* Ends a janitor or a witness, which then does nothing more. */
void watcher_dismiss(pid_t watcher);

/* In a forked watcher. Under its parent's name, `pkill cllatency` would reach it too. */
void watcher_rename(const char *name);
