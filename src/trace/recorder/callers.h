/* Who makes a call: the thread, and now and then its stack. Call these without the lock. */
#pragma once

#include "trace/functions.h"

struct caller caller_of(enum function function, int64_t now_ns);

/* It goes into this thread's next caller. This one may also be called with the lock. */
void caller_add_recorder_time(int64_t time_ns);
