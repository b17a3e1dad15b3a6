/* Rows of a label, a bar and a value, over one axis. */
#pragma once

#include "model/collection.h"
#include "render/html/page.h"
#include "render/html/scale.h"

/* Ends the caption that figure_open began. `kind` is the chart's data-chart attribute. */
void bars_open(struct page *page, const char *classes, const char *kind);

/* Adds the axis, and ends the figure. */
void bars_close(struct page *page, const struct scale *scale);

/* One rectangle, inside an svg element. */
void bars_span(struct page *page, const struct scale *scale, struct extent span, const char *colour,
               const char *tip);

/* A level line, with an arrow where it runs off the axis. */
void bars_interval(struct page *page, const struct scale *scale, struct extent interval,
                   const char *classes);

/* An svg element with a bar from zero to the median, and its interval. */
void bars_median(struct page *page, const struct scale *scale, const struct result *result);

/* What hovering over a result shows. */
const char *bars_tip(struct page *page, const struct result *result);

/* The name of its series, or NULL where the card's heading says as much. */
const char *bars_title(struct page *page, const struct result *result);

/* The row of a result that has no statistics. */
void bars_absent(struct page *page, const struct result *result, size_t depth);

/* Of the medians and their intervals. The terms of a fitted line are left out. */
struct extent bars_extent(const struct result_group *group);

/* The medians of results of one unit, with their intervals. */
void bars_figure(struct page *page, const char *title, const struct result_group *group,
                 struct extent extent);
