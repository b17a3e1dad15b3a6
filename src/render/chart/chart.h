/* Charts as data: scales, and the marks that are drawn on them. A view says what to draw, in the
 * units of the measurement, and the page's printer works out where.
 *
 * A plot has two axes. A chart of rows has one, and each row a strip along it, in which y runs from
 * 0 to 1. The rows of a table can have such strips too. */
#pragma once

#include <math.h>

#include "base/list.h"
#include "base/number.h"

enum quantity { QUANTITY_TIME, QUANTITY_SHARE, QUANTITY_SIZE, QUANTITY_COUNT, QUANTITY_FACTOR };

/* A signed logarithm is linear within a knee of zero, for a long tail with values at or below 0. */
enum spacing { SPACING_LINEAR, SPACING_LOG, SPACING_SIGNED_LOG };

struct extent {
    double low;
    double high;
};

#define NO_EXTENT ((struct extent){NAN, NAN})

/* NaN is ignored. */
void extent_include(struct extent *extent, double value);
void extent_include_both(struct extent *extent, double first, double second);

/* From values to places along an axis. */
struct scale {
    double low;
    double high;
    enum quantity quantity;
    enum spacing spacing;
    double knee;
};

struct scale scale_from_zero(struct extent extent, enum quantity quantity);

/* A little wider than the extent, and logarithmic if a linear axis would crush `typical`. */
struct scale scale_around(struct extent extent, double typical, enum quantity quantity);

/* The same, but a linear axis begins at zero: without, a small rise would look steep. */
struct scale scale_of_curve(struct extent extent, double typical, enum quantity quantity);

/* From 0 at the low end to 1 at the high end, and never beyond. NaN is at 0. */
double scale_place(const struct scale *scale, double value);
double scale_value_at(const struct scale *scale, double place);

/* Which of `cells` equal parts of the axis holds the value. */
size_t scale_cell(const struct scale *scale, double value, size_t cells);

/* ", log scale" or nothing. */
const char *scale_remark(const struct scale *scale);

enum { MOST_TICKS = 6 };

/* The values at which an axis is labelled. */
struct ticks {
    double values[MOST_TICKS];
    size_t count;
    bool overflowed; /* There were more than these. */
};

/* The finest round ones that do not overflow. */
struct ticks ticks_of(const struct scale *scale);

/* The values that were measured, each once. They overflow if their labels would touch. */
struct ticks ticks_at(const struct scale *scale, const struct numbers *values);

/* With its unit, and without needless zeros. */
struct number_text tick_label(const struct scale *scale, double value);

/* Without one, a mark has the colour of its row or its chart. */
enum colour {
    COLOUR_NONE,
    COLOUR_BLUE,
    COLOUR_GREEN,
    COLOUR_PINK,
    COLOUR_SKY,
    COLOUR_AMBER,
    COLOUR_GREY,
    COLOUR_RED,
    COLOUR_HATCHED,
};

enum stroke {
    STROKE_PLAIN,
    STROKE_LINE,   /* Through the data. */
    STROKE_INK,    /* Thin and dark, over other marks. */
    STROKE_RANGE,  /* Pale, for an interval. */
    STROKE_THICK,  /* The same, and thicker. */
    STROKE_GUIDE,  /* Grey and dashed, to compare with. */
    STROKE_FIT,    /* Dashed. */
    STROKE_TAIL,   /* The same, and paler. */
    STROKE_LEVEL,  /* Broad, behind the data. */
    STROKE_BAND,   /* For a bar: shading behind the data. */
    STROKE_AREA,   /* For a path: filled. */
    STROKE_DOTS,   /* For a path: its points alone, small. */
    STROKE_POINTS, /* The same, and large. */
};

struct point {
    double x;
    double y;
    bool is_joined; /* To the one before. */
};

LIST_TYPE(points, struct point);

/* The first point has nothing to be joined to. */
static inline void points_add(struct arena *arena, struct points *points, double x, double y,
                              bool is_joined)
{
    const struct point point = {x, y, is_joined && points->count > 0};
    LIST_PUSH(arena, points, point);
}

enum mark_kind {
    MARK_BAR,      /* From `x` to `to`, as high as its row. */
    MARK_INTERVAL, /* A level line from `x` to `to`, with an arrow where it runs off the axis. */
    MARK_DOT,      /* At `x` and `y`, with its label above. */
    MARK_UPRIGHT,  /* A line at `x`, with its label above. */
    MARK_PATH,     /* Through its `points`. */
    MARK_TICK,     /* A label under the axis, at `x`. */
    MARK_KEY,      /* In the legend: the label says what the colour stands for. */
};

struct mark {
    enum mark_kind kind;
    double x;
    double to;
    double y;
    enum stroke stroke;
    enum colour colour;
    const char *label;
    const char *tip;   /* Shown on hover. */
    bool prefers_left; /* For the label of an upright line. */
    struct points points;
};

LIST_TYPE(marks, struct mark);

enum chart_layout {
    CHART_PLOT,
    CHART_ROWS,
    CHART_TALL_ROWS,   /* On a phone, the labels of this and the next go above the rows. */
    CHART_NAMED_ROWS,  /* For long labels. */
    CHART_DOTTED_ROWS, /* With room for dots at several heights. */
};

/* Any text may be NULL. */
struct chart {
    enum chart_layout layout;
    const char *kind; /* A word for programs that read the page, as in "histogram". */
    const char *title;
    const char *caption;
    enum colour colour;
    bool is_wide; /* It takes a whole line of its gallery. */
    struct scale x;

    /* The rest is for plots. */
    struct scale y;
    int height; /* In pixels. */
    const char *x_title;
    const char *y_title;
    struct strings tips;     /* Shown on hover over columns of equal width. */
    struct numbers x_values; /* Those measured, which label the axis if they fit. */
    bool has_own_ticks;      /* Its marks label the x axis. */
};
