/* Works out all that is shown of a set of reports, so that render/ computes nothing and knows no
 * experiment. model/collection.h explains runs, subjects, variants and factors.
 *
 * summary.c and the two trace_ files pick out what is shown first of each device. subjects.c and
 * factors.c group the runs, names.c tells the groups apart, and missing.c finds lost devices.
 * ratio_table.c holds runs against each other, and history.c follows them through time. These
 * ratios are as measured, and decide no exit status. standing.c holds a device against its peers,
 * which models.c finds in a fleet, and references.c among the references. */
#pragma once

#include "model/collection.h"

/* Grouping the runs takes time, and most exports do without. Running out of memory shows in the
 * arena, which the caller must check before it uses the collection. */
struct collection collection_of(struct arena *arena, const struct reports *reports,
                                bool groups_runs);

/* Says how each device stands among the references, which must outlive the collection. */
void collection_add_references(struct arena *arena, struct collection *collection,
                               const struct reports *references);

/* Sets `usual` in the findings of the reports. A saved report also gets the faults that today's
 * rules find in it, and so do the references. Check the arena afterwards. */
void findings_mark_usual(struct arena *arena, const struct reports *reports,
                         const struct reports *references);
