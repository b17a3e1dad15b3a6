/* The samples of one result: how they are spread, and how they came. */
#pragma once

#include "render/html/page.h"

enum chart_size { CHART_SMALL, CHART_LARGE };

/* A histogram beside the samples in order. Without samples, the medians of the processes. */
void distribution_figures(struct page *page, const struct result *result, enum chart_size size);

/* The samples in order alone, as one figure of a grid. */
void distribution_course(struct page *page, const struct result *result);
