#pragma once

#include "model/comparison.h"
#include "render/html/page.h"

/* Ratios with their intervals against the threshold, and the primary results before and after.
 * What is not notable is folded, unless `unfolds`. */
void change_rows(struct page *page, const struct compared_results *results, double threshold,
                 bool unfolds);
