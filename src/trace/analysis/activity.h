/* What the thread that enqueues most was doing in the steady part. */
#pragma once

#include "trace/analysis/timeline.h"

struct activities {
    double all_ns[HOST_ACTIVITY_COUNT];
    double starved_ns[HOST_ACTIVITY_COUNT]; /* While the device had nothing enqueued. */
};

/* The sum over the processes. */
struct activities activities_of(const struct timelines *timelines);
