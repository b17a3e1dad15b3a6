/* The values at which an axis is labelled. */
#pragma once

#include "base/number.h"
#include "render/html/scale.h"

enum { MOST_TICKS = 6 };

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
