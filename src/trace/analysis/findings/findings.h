/* What a traced program could change, where, and what that would gain. */
#pragma once

#include "trace/analysis/builder.h"

/* Call it once the device has its results. */
void add_trace_findings(const struct result_builder *builder, const struct machine *host);
