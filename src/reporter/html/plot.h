/* A chart with two axes. It takes the width that it is given without stretching its text: shapes
 * are placed by percent, and paths lie in a layer that is PLOT_WIDTH units wide. */
#pragma once

#include "reporter/html/page.h"
#include "reporter/html/scale.h"

enum { PLOT_WIDTH = 1000 };

struct plot {
    struct page *page;
    struct scale x;
    struct scale y;
    int height;
    const char *kind; /* The chart's data-chart attribute. */
    const char *x_title;
    const char *y_title;
    const struct strings *tips; /* Shown on hover over columns of equal width, or NULL. */
    bool has_own_x_labels;
};

/* Begins a figure and its caption, to which keys may be added before figure_end_caption. */
void figure_open(struct page *page, const char *classes, const char *title, const char *words);
void figure_key(struct page *page, const char *colour, const char *words);
void figure_end_caption(struct page *page);

/* Draws the axes and opens the layer of paths. */
void plot_open(const struct plot *plot);

/* Closes that layer; shapes and text may follow. */
void plot_end_paths(const struct plot *plot);

/* Ends the figure too. */
void plot_close(const struct plot *plot);

int plot_x(const struct scale *scale, double value);
int plot_y(const struct plot *plot, double value);
struct number_text plot_percent(double place);

/* A dashed upright line. Its label is above the chart, on the side that is asked for if it fits. */
void plot_mark(const struct plot *plot, double x, const char *label, bool label_on_left);

/* Labels alone, for the foot or head of a column of bars. */
void plot_axis(struct page *page, const struct scale *scale);
