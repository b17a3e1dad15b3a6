/* A chart with two axes. It takes the width that it is given without stretching its text: shapes
 * are placed by percent, and paths lie in a layer that is PLOT_WIDTH units wide. */
#pragma once

#include "render/html/page.h"
#include "render/html/scale.h"

enum { PLOT_WIDTH = 1000 };

struct caption {
    const char *classes; /* Of the figure. May be NULL, as may the title. */
    const char *title;
    const char *words;
};

struct plot {
    struct page *page;
    struct caption caption; /* Left out if it has no words. */
    struct scale x;
    struct scale y;
    int height;
    const char *kind; /* The chart's data-chart attribute. */
    const char *x_title;
    const char *y_title;
    const struct strings *tips;     /* Shown on hover over columns of equal width, or NULL. */
    const struct numbers *x_values; /* Those measured, to label the axis if they fit; or NULL. */
    bool has_own_x_labels;
};

/* For one of many small charts, each of one result. */
struct caption caption_of_result(struct page *page, const struct result *result);

/* Begins a figure, and leaves its caption open for the keys of a legend. */
void figure_open(struct page *page, struct caption caption);
void figure_key(struct page *page, const char *colour, const char *words);

/* Begins a figure, draws the axes and opens the layer of paths. */
void plot_open(const struct plot *plot);

/* Ends the path before and begins another, whose commands the caller then writes. */
void plot_path(const struct plot *plot, const char *classes);

/* Ends the last path and that layer; shapes and text may follow. */
void plot_end_paths(const struct plot *plot);

/* Ends the figure too. */
void plot_close(const struct plot *plot);

/* Coordinates for paths. */
int plot_x(const struct scale *scale, double value);
int plot_y(const struct plot *plot, double value);

/* Coordinates for shapes and text: of a place from 0 to 1, and of a value. */
struct number_text plot_percent(double place);
struct number_text plot_x_percent(const struct scale *scale, double value);

/* Adds a point to the path that is being written, with or without a line from the one before. */
void plot_vertex(const struct plot *plot, double x, double y, bool is_joined);

/* Adds the interval of a result's median to the path that is being written. */
void plot_error_bar(const struct plot *plot, double x, const struct result *result);

/* A label above a point. */
void plot_value(const struct plot *plot, double x, double y, const char *label);

/* A dashed upright line. Its label is above the chart, on the side that is asked for if it fits. */
void plot_mark(const struct plot *plot, double x, const char *label, bool prefers_left);

/* Labels alone, for the foot or head of a column of bars. */
void plot_axis(struct page *page, const struct scale *scale);
