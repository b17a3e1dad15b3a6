/* Samples as dots in the order measured, thinned where they are too many. */
#pragma once

#include "render/html/plot.h"

struct scatter {
    const struct number_lists *samples; /* Each process takes one unit of the x axis. */
    size_t count;                       /* Without the missing ones. */
    struct extent extremes;
    size_t most_dots;
};

/* One path. Thinning keeps the extremes, and every sample that stands apart. */
void scatter_draw(const struct plot *plot, const struct scatter *scatter);
