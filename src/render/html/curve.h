#pragma once

#include "render/html/bars.h"

/* The results of a series against their x, with the line fitted to them if the series has one.
 * The y axis spans `extent`. `reference` is drawn as a level to compare with, and may be NULL. */
void curve_figure(struct page *page, const struct result_group *series, struct extent extent,
                  const struct result *reference);
