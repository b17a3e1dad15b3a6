#pragma once

#include "model/summary.h"
#include "render/formats.h"

/* A device's results: the headline in full and a line for each other experiment, or all of them. */
void text_results(const struct rendering *rendering, const struct device_summary *summary);
