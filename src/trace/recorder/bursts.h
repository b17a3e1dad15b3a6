/* Which commands get an event: all of them, or in a light trace a few at a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void bursts_start(void);

/* `likeness` is the same for commands that do the same, such as the launches of one kernel. */
bool burst_takes(uintptr_t likeness);

/* Begins the next burst if it is time. Needs the lock. */
void burst_renew(int64_t now_ns);
