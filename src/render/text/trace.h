#pragma once

#include "model/summary.h"
#include "render/formats.h"

/* The answer, where the time went, and the commands and calls that took longest. */
void text_trace(const struct rendering *rendering, const struct device_summary *summary);
