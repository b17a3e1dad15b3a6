#pragma once

#include "model/summary.h"
#include "render/formats.h"

/* A row for each experiment that the table of the launch leaves out, with the one or two medians
 * that answer its question. */
void text_answers(const struct rendering *rendering, const struct device_summary *summary);
