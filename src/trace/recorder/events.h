/* Which command an event of the program's stands for. Only the recent ones are remembered. The
 * caller holds the layer's lock. */
#pragma once

#include "trace/recorder/layer.h"

/* Commands are counted from 1, and 0 is none. */
void event_remember(cl_event event, uint32_t command);
uint32_t event_command(cl_event event);

void events_forget(void);
