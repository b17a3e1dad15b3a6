#pragma once

#include "cli/commands.h"

/* In trace_linux.c, or else in trace_unsupported.c. */
bool trace_program(struct invocation *invocation);
