/* The round values at which an axis is labelled. */
#pragma once

#include "base/number.h"
#include "reporter/html/scale.h"

enum { MOST_TICKS = 6 };

struct ticks {
    double values[MOST_TICKS];
    size_t count;
    bool overflowed; /* There were more than these. */
};

/* The finest that do not overflow. */
struct ticks ticks_of(const struct scale *scale);

/* With its unit, and without needless zeros. */
struct number_text tick_label(const struct scale *scale, double value);
