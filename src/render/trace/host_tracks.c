#include "render/trace/host_tracks.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "model/collection.h"
#include "render/wording/report.h"

/* Threads past so many share tracks. */
enum { MOST_THREADS = 1024 };

static const struct call_table *find_calls(const struct device_report *device,
                                           const struct event_table *table)
{
    FOR_EACH (const struct call_table, calls, &device->calls)
        if (string_equal(calls->variant, table->variant))
            return calls;
    return NULL;
}

/* The two clocks have no common origin. The calls are put as late as they can be, with no command
 * queued before its call. */
static double host_to_stamps_ns(const struct device_report *device, const struct event_table *table)
{
    double offset_ns = NAN;
    for (struct event_row row = {0}; event_table_next(table, &row);)
        if (event_row_is_drawable(device, &row))
            offset_ns = fmin(offset_ns, (row.fault ? row.start : row.queued) - row.host_begin);
    return isnan(offset_ns) ? 0 : offset_ns;
}

double host_tracks_earliest_ns(const struct device_report *device, const struct event_table *table)
{
    const struct call_table *calls = find_calls(device, table);
    if (!calls)
        return INFINITY;

    double earliest_ns = INFINITY;
    FOR_EACH (const double, begin_ns, &calls->begin)
        earliest_ns = fmin(earliest_ns, *begin_ns);
    return earliest_ns + host_to_stamps_ns(device, table);
}

static size_t track_of(struct perfetto *perfetto, const struct event_table *table, double thread,
                       size_t tids[MOST_THREADS])
{
    size_t *tid = &tids[(size_t)fmax(0, fmin(thread, UINT16_MAX)) % MOST_THREADS];
    if (*tid == 0)
        *tid =
            perfetto_open_track(perfetto, arena_format(perfetto->arena, "%s, thread %s",
                                                       wording_event_table(perfetto->arena, table),
                                                       number_exact(thread).text));
    return *tid;
}

static const char *name_of(struct arena *arena, const struct call_table *calls, size_t row)
{
    const char *name = calls->names.items[(size_t)calls->name.items[row]];
    if (!(calls->count.items[row] > 1))
        return name;
    return arena_format(arena, "%s (%s×)", name, number_exact(calls->count.items[row]).text);
}

void host_tracks_add(struct perfetto *perfetto, const struct device_report *device,
                     const struct event_table *table, const struct slices *runs, double shift_ns)
{
    const struct call_table *calls = find_calls(device, table);
    if (!calls)
        return;

    size_t tids[MOST_THREADS] = {0};
    shift_ns += host_to_stamps_ns(device, table);

    for (size_t row = 0; row < calls->name.count; row++) {
        const struct slice call = {
            .tid = track_of(perfetto, table, calls->thread.items[row], tids),
            .category = "call",
            .name = name_of(perfetto->arena, calls, row),
            .begin_ns = shift_ns + calls->begin.items[row],
            .length_ns = calls->end.items[row] - calls->begin.items[row],
        };
        perfetto_add_slice(perfetto, call);

        const double command = calls->command.items[row];
        if (command >= 0 && command < (double)runs->count && runs->items[(size_t)command].tid > 0)
            perfetto_add_arrow(perfetto, call, runs->items[(size_t)command]);
    }
}
