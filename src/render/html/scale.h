/* From values to places along an axis. */
#pragma once

#include <math.h>

#include "model/result.h"

enum quantity {
    QUANTITY_TIME = UNIT_NS,
    QUANTITY_SHARE = UNIT_RATIO,
    QUANTITY_SIZE = UNIT_BYTES,
    QUANTITY_COUNT,
};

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

static inline enum quantity quantity_of(const struct result *result)
{
    return (enum quantity)result->unit;
}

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
