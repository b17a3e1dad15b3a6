/* A result against a factor whose values are numbers, with a line for each choice of the others. */
#pragma once

#include "model/collection.h"
#include "render/html/page.h"

struct scan_axis {
    const struct subject *subject;
    const struct factor *factor; /* NULL where none makes a curve. */
    struct numbers x;            /* One for each variant, as are the names of their lines. */
    struct strings line_names;
    struct strings lines; /* Each of those names once. */
};

struct scan_axis scan_axis_of(struct arena *arena, const struct subject *subject);

void scan_legend(struct page *page, const struct scan_axis *axis);

/* The row is of the subject's variants. */
void scan_curve(struct page *page, const struct scan_axis *axis, const struct ratio_row *row);
