/* From values to places along an axis. */
#include "render/chart/chart.h"

/* Far beyond any measurement, and small enough that no arithmetic here overflows. */
#define LARGEST 1e18
#define SMALLEST 1e-9

/* The share of an axis that is added at each end, so that no point lies on the frame. */
#define PADDING 0.04

void extent_include(struct extent *extent, double value)
{
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
}

void extent_include_both(struct extent *extent, double first, double second)
{
    extent_include(extent, first);
    extent_include(extent, second);
}

/* NaN becomes 0. */
static double clamped(double value)
{
    if (fabs(value) >= SMALLEST)
        return fmax(-LARGEST, fmin(value, LARGEST));
    return 0;
}

/* Into the space in which the axis is linear. */
static double transform(const struct scale *scale, double value)
{
    if (scale->spacing == SPACING_LOG)
        return log(fmax(value, SMALLEST / 10));
    if (scale->spacing == SPACING_SIGNED_LOG)
        return asinh(value / scale->knee);
    return value;
}

double scale_place(const struct scale *scale, double value)
{
    const double low = transform(scale, scale->low);
    const double place = (transform(scale, value) - low) / (transform(scale, scale->high) - low);

    return fmin(1, fmax(0, place));
}

double scale_value_at(const struct scale *scale, double place)
{
    const double low = transform(scale, scale->low);
    const double transformed = low + place * (transform(scale, scale->high) - low);

    if (scale->spacing == SPACING_LOG)
        return exp(transformed);
    if (scale->spacing == SPACING_SIGNED_LOG)
        return sinh(transformed) * scale->knee;
    return transformed;
}

size_t scale_cell(const struct scale *scale, double value, size_t cells)
{
    const double place = scale_place(scale, value);

    return place < 1 ? (size_t)(place * (double)cells) : cells - 1;
}

struct scale scale_from_zero(struct extent extent, enum quantity quantity)
{
    const double low = fmin(clamped(extent.low), 0);
    const double high = fmax(clamped(extent.high), 0);

    return (struct scale){low, high > low ? high : 1, quantity};
}

struct scale scale_around(struct extent extent, double typical, enum quantity quantity)
{
    struct scale scale = {clamped(extent.low), clamped(extent.high), quantity};
    const double magnitude = fmax(fabs(scale.low), fabs(scale.high));

    /* Values that are all but equal span no axis of their own. */
    if (scale.high - scale.low <= magnitude * 1e-3) {
        const double margin = magnitude > 0 ? magnitude / 10 : 1;
        return (struct scale){scale.low - margin, scale.high + margin, quantity};
    }

    scale.knee = fmax(fabs(clamped(typical)) / 2, quantity == QUANTITY_SHARE ? 0.01 : 10);
    if (scale.low > 0 && scale.high > 5 * scale.low)
        scale.spacing = SPACING_LOG;
    else if (scale.low <= 0 && magnitude > 40 * scale.knee)
        scale.spacing = SPACING_SIGNED_LOG;

    return (struct scale){scale_value_at(&scale, -PADDING), scale_value_at(&scale, 1 + PADDING),
                          quantity, scale.spacing, scale.knee};
}

struct scale scale_of_curve(struct extent extent, double typical, enum quantity quantity)
{
    const struct scale around = scale_around(extent, typical, quantity);
    if (around.spacing != SPACING_LINEAR)
        return around;
    return scale_from_zero((struct extent){extent.low * 1.1, extent.high * 1.1}, quantity);
}

const char *scale_remark(const struct scale *scale)
{
    static const char *const remarks[] = {
        [SPACING_LINEAR] = "",
        [SPACING_LOG] = ", log scale",
        [SPACING_SIGNED_LOG] = ", log scale away from zero",
    };

    return remarks[scale->spacing];
}
