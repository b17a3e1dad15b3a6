#pragma once

#include "trace/analysis/builder.h"

/* Says what the trace lacks, and what it cost. Call it once the results are there. */
void add_trace_notes(const struct result_builder *builder, const struct traced_device *traced);
