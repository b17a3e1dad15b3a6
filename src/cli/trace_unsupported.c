#include "cli/trace.h"

bool trace_program(struct invocation *invocation)
{
    return FAIL(invocation->error, ERROR_USAGE,
                "trace works on Linux only. Here a program can hand its events to libcllatency "
                "instead: see cll_trace_add");
}
