/* A number for each OpenCL function that the recorder stands in for. */
#pragma once

#include "model/trace.h"
#include "trace/tables/commands.h"
#include "trace/tables/host_calls.h"

#define ENQUEUEING_CALLS(X) LAUNCH_CALLS(X) COMMAND_CALLS(X) MAPPING_CALLS(X) MARKER_CALLS(X)
#define HOST_CALLS(X) WATCHED_CALLS(X) VOID_CALLS(X) UNWATCHED_CALLS(X)

/* Those that a loader has. */
#define TRACED_CALLS(X) ENQUEUEING_CALLS(X) HOST_CALLS(X)

#define FUNCTION_NUMBER(function, ...) FUNCTION_##function,
enum function { TRACED_CALLS(FUNCTION_NUMBER) EXTENSION_CALLS(FUNCTION_NUMBER) FUNCTION_COUNT };

static inline const char *function_name(enum function function)
{
#define FUNCTION_NAME(function, ...) #function,
    static const char *const names[] = {TRACED_CALLS(FUNCTION_NAME) EXTENSION_CALLS(FUNCTION_NAME)};
    return names[function];
}

static inline enum host_activity function_activity(enum function function)
{
#define ENQUEUES(function, ...) HOST_ENQUEUES,
#define ACTIVITY(function, parameters, arguments, type, activity) activity,
    static const enum host_activity activities[] = {ENQUEUEING_CALLS(ENQUEUES) HOST_CALLS(ACTIVITY)
                                                        EXTENSION_CALLS(ENQUEUES)};
    return activities[function];
}
