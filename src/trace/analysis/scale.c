/* A command starts after its enqueue call began, and before the host saw it complete. Two commands
 * far apart therefore bound the rate of the stamps. */
#include "trace/analysis/scale.h"

#include <math.h>

#include "base/quantile.h"

#define LOOSEST_BOUNDS 1.5
enum { PARTS = 8 };

/* Of one part of the table, the row that the host knows most closely; or NULL. */
static const struct command_row *closest_row(const struct command_rows *rows, size_t part)
{
    const struct command_row *closest = NULL;
    for (size_t i = rows->count * part / PARTS; i < rows->count * (part + 1) / PARTS; i++) {
        const struct command_row *row = &rows->items[i];
        const bool can_tell = row->host_done != 0 && row->stamps[STAMP_QUEUED] != 0 &&
                              stamp_was_given(row, STAMP_START) && row->stamps[STAMP_START] != 0;
        if (can_tell && (!closest || round_trip_ns(row) < round_trip_ns(closest)))
            closest = row;
    }
    return closest;
}

static double nearest_scale(const struct command_row *earlier, const struct command_row *later,
                            struct stamp_clock clock)
{
    const double shortest_ns = (double)(later->host_begin - earlier->host_done);
    const double longest_ns = (double)(later->host_done - earlier->host_begin);
    const double rounding_ns = 2 * fmax(fmax(clock.step_ns, clock.claimed_step_ns), 1);
    if (longest_ns + rounding_ns > LOOSEST_BOUNDS * (shortest_ns - rounding_ns))
        return NAN;

    const double stamped_ns =
        stamp_difference(earlier->stamps[STAMP_START], later->stamps[STAMP_START]);
    return fmin(fmax(1, (stamped_ns - rounding_ns) / longest_ns),
                (stamped_ns + rounding_ns) / shortest_ns);
}

double trace_stamp_scale(struct arena *scratch, const struct timelines *timelines)
{
    struct numbers scales = {0};
    FOR_EACH (const struct timeline, timeline, timelines) {
        const struct command_rows unwrapped = {timeline->table.rows.items,
                                               timeline->rows_before_wrap};
        const struct command_row *rows[PARTS];
        for (size_t part = 0; part < PARTS; part++)
            rows[part] = closest_row(&unwrapped, part);

        /* The median of all pairs, so that one faulty row decides nothing. */
        for (size_t earlier = 0; earlier < PARTS; earlier++)
            for (size_t later = earlier + 1; rows[earlier] && later < PARTS; later++)
                if (rows[later])
                    LIST_PUSH(scratch, &scales,
                              nearest_scale(rows[earlier], rows[later], timeline->audited.clock));
    }
    return round(numbers_median(scratch, &scales) * 1e4) / 1e4;
}
