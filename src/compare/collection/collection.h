/* Works out all that is shown of a set of reports, so that render/ computes nothing and knows no
 * experiment. model/collection.h explains runs, subjects, variants and factors.
 *
 * summary.c and the two trace_ files pick out what is shown first of each device. subjects.c and
 * factors.c group the runs, names.c tells the groups apart, and missing.c finds lost devices.
 * ratio_table.c holds runs against each other, and history.c follows them through time. These
 * ratios are as measured, and decide no verdict. */
#pragma once

#include "model/collection.h"

/* Grouping the runs takes time, and most exports do without. Running out of memory shows in the
 * arena, which the caller must check before it uses the collection. */
struct collection collection_of(struct arena *arena, const struct reports *reports,
                                bool groups_runs);
