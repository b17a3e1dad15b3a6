/* Splits a series into stretches that each keep to one level. */
#pragma once

#include "base/list.h"

/* A shorter stretch is a spike, and belongs to no level. */
enum { FEWEST_POINTS_OF_A_LEVEL = 3 };

struct series_point {
    double value;
    double deviation;   /* What its own data say of its error; NaN if nothing. */
    bool follows_cause; /* Something happened just before it, so a step is likelier here. */
};

struct level {
    size_t first; /* Positions in the series. Spikes may lie between them. */
    size_t last;
    size_t count;
    double mean;
};

LIST_TYPE(series_points, struct series_point);
LIST_TYPE(levels, struct level);

/* Neighbouring levels differ by `smallest_step` or more. A series of independent points that has
 * no step is given one with a probability of about `false_alarm`. */
struct levels levels_find(struct arena *arena, const struct series_points *points,
                          double smallest_step, double false_alarm);
