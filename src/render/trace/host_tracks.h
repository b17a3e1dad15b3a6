/* A traced process's calls on the timeline: a track for each thread, with arrows to the commands.
 */
#pragma once

#include "model/report.h"
#include "render/trace/perfetto.h"

LIST_TYPE(slices, struct slice);

/* When the first call began, by the table's stamps; INFINITY where it has no calls. */
double host_tracks_earliest_ns(const struct device_report *device, const struct event_table *table);

/* `runs` has a slice for each row of the table, with tid 0 where none was drawn. `shift_ns` is what
 * was added to their stamps. */
void host_tracks_add(struct perfetto *perfetto, const struct device_report *device,
                     const struct event_table *table, const struct slices *runs, double shift_ns);
