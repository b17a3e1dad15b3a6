#pragma once

#include "trace/analysis/builder.h"

/* The steady part's span and its parts, by the stamps. False where starvation cannot be told. */
bool add_steady_span_results(struct result_builder *builder);
