/* The charts of results, which several views use. Each adds itself to a gallery, unless it has
 * nothing to draw or the page has had its fill. */
#pragma once

#include "render/views/views.h"

/* bars.c */

enum quantity unit_quantity(enum result_unit unit);
enum colour clock_colour(enum result_clock clock);

/* For one of many small charts, each of one result. The caller adds the rest. */
struct chart chart_of_result(struct arena *arena, enum chart_layout layout, const char *kind,
                             const struct result *result);

/* What hovering over a result shows. */
const char *result_tip(struct arena *arena, const struct result *result);

/* Its series as people would write it; NULL where the name of its experiment says as much. */
const char *series_title(struct arena *arena, const struct result *result);

/* A bar that stands for the result. */
void mark_result(struct block *row, const struct result *result, struct extent span,
                 enum colour colour);

/* A row with a bar from zero to the median, and its interval. `result` may be NULL. */
void add_median_row(struct block *chart, const char *label, const struct result *result,
                    struct cell value);

/* Of the medians and their intervals. The terms of a fitted line are left out. */
struct extent medians_extent(const struct result_group *group);

/* The medians of results of one unit. `labels` may be NULL, for those of the results. */
void chart_bars(struct block *gallery, const char *title, const struct result_group *group,
                const struct strings *labels, struct extent extent);

/* changes.c: a row with a dot for each value, or for evenly spaced ranks of too many. */
struct block *add_dot_row(struct block *chart, const char *name, enum colour colour,
                          const struct numbers *values, enum result_unit unit, double centre);

/* phases.c: a whole and its parts, each beginning where the one before ends. */

enum colour part_colour(size_t position);

/* From zero, as far as any part reaches. */
struct extent phases_extent(struct arena *arena, const struct results *results,
                            const struct result *whole);

/* Parts that are steps in time get a timeline over `shared`. Any others get phases, with `beside`
 * drawn under them from zero. */
void chart_parts(struct block *gallery, const struct results *results, const struct result *whole,
                 const struct result_group *beside, struct extent shared);

/* curve.c */

/* A result at its place on the x axis. */
struct placed_result {
    double x;
    const struct result *result;
};

LIST_TYPE(placed_results, struct placed_result);

/* Paths for the intervals of their medians, and through their medians. */
void mark_intervals(struct block *plot, const struct placed_results *points, enum colour colour);
void mark_medians(struct block *plot, const struct placed_results *points, enum colour colour);

/* The results of a series against their x, with the line fitted to them if the series has one.
 * The y axis spans `extent`. `reference` is drawn as a level to compare with, and may be NULL. */
void chart_curve(struct block *gallery, const struct result_group *series, struct extent extent,
                 const struct result *reference);

/* distribution.c */

enum chart_size { CHART_SMALL, CHART_LARGE };

/* A gallery with a histogram beside the samples in order; without samples, the process medians. */
void chart_distribution(struct block *parent, const struct result *result, enum chart_size size);

/* The samples in order alone. */
void chart_course(struct block *gallery, const struct result *result);

/* events.c: a lane for each queue, running or idle. */
void chart_events(struct block *gallery, const struct device_report *device,
                  const struct event_table *table);
