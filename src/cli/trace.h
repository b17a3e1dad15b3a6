#pragma once

#include "cli/commands.h"

/* In trace_linux.c, or else in trace_unsupported.c. */
MUST_CHECK bool trace_program(struct invocation *invocation);
