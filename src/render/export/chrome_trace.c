/* Chrome's trace JSON, for Perfetto. Each measured process of each device is a process there.
 * Execution is a slice on its queue's track. The waits before it overlap one another, so they are
 * asynchronous events, which viewers put on tracks of their own. A trace also has the host's
 * calls. */
#include <math.h>
#include <stdlib.h>

#include "base/string.h"
#include "render/export/export.h"
#include "render/export/perfetto.h"

/* Past this many tracks, a queue's overlapping commands share its last one. */
enum { MOST_TRACKS_OF_A_QUEUE = 64 };

/* Tracks are kept by queue, since a program may make thousands of queues. */
enum { BUCKETS = 1024 };

/* Threads past so many share tracks. */
enum { MOST_THREADS = 1024 };

struct track {
    double queue;
    double busy_until_ns;
    size_t tid;
};

LIST_TYPE(tracks, struct track);
LIST_TYPE(slices, struct slice);

struct timeline {
    struct arena *arena;
    struct perfetto perfetto;
    const struct device_report *device;
    const char *flaws; /* Of that device. */
    size_t events_left_out;
    size_t calls_left_out;
    const char *title; /* Of the table at hand, as are the next two. */
    double shift_ns;
    struct tracks tracks[BUCKETS];
};

/* Viewers drop slices that overlap on one track, as an out-of-order queue's do. */
static size_t choose_track(struct timeline *timeline, const struct event_row *row)
{
    struct tracks *bucket = &timeline->tracks[(size_t)fmin(row->queue, UINT32_MAX) % BUCKETS];
    size_t tried = 0;
    FOR_EACH (struct track, track, bucket) {
        if (track->queue != row->queue)
            continue;

        tried++;
        if (track->busy_until_ns <= row->start || tried == MOST_TRACKS_OF_A_QUEUE) {
            track->busy_until_ns = row->end;
            return track->tid;
        }
    }

    const size_t tid = perfetto_open_track(
        &timeline->perfetto,
        arena_format(timeline->arena, "%s, queue %s%s", timeline->title,
                     number_exact(row->queue).text, tried > 0 ? " (overlapping)" : ""));
    LIST_PUSH(timeline->arena, bucket, ((struct track){row->queue, row->end, tid}));
    return tid;
}

/* `opening`, up to the pid, says whether the event begins the wait or ends it. */
static void add_wait_event(const struct timeline *timeline, const char *opening, double queue,
                           const char *phase, double time_ns)
{
    struct text *out = timeline->perfetto.out;

    perfetto_add_number(out, opening, (double)timeline->perfetto.pid);
    perfetto_add_number(out, ",\"cat\":\"wait\",\"id\":", (double)timeline->perfetto.id);

    perfetto_add_number(out, ",\"name\":\"queue ", queue);
    text_add(out, ": ");
    text_add(out, phase);

    perfetto_add_time(out, "\",\"ts\":", timeline->shift_ns + time_ns);
    text_add(out, "}");
}

static void add_wait(struct timeline *timeline, const struct event_row *row, const char *phase,
                     double from_ns, double to_ns)
{
    if (from_ns <= to_ns) {
        timeline->perfetto.id++;
        add_wait_event(timeline, ",\n{\"ph\":\"b\",\"pid\":", row->queue, phase, from_ns);
        add_wait_event(timeline, ",\n{\"ph\":\"e\",\"pid\":", row->queue, phase, to_ns);
    }
}

static struct slice add_command(struct timeline *timeline, const char *name,
                                const struct event_row *row)
{
    const struct slice run = {choose_track(timeline, row), "run", name,
                              timeline->shift_ns + row->start, row->end - row->start};
    perfetto_add_slice(&timeline->perfetto, run);

    if (!row->fault) {
        add_wait(timeline, row, "queued to submit", row->queued, row->submit);
        add_wait(timeline, row, "submit to start", row->submit, row->start);
    }
    return run;
}

static double origin_distance_ns(const struct event_table *from, const struct event_table *to)
{
    const uint64_t distance = strtoull(to->origin, NULL, 10) - strtoull(from->origin, NULL, 10);
    return (double)(int64_t)distance;
}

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

/* When the first call began, by the table's stamps; INFINITY where it has no calls. */
static double earliest_call_ns(const struct device_report *device, const struct event_table *table)
{
    const struct call_table *calls = find_calls(device, table);
    if (!calls)
        return INFINITY;

    double earliest_ns = INFINITY;
    FOR_EACH (const double, begin_ns, &calls->begin)
        earliest_ns = fmin(earliest_ns, *begin_ns);
    return earliest_ns + host_to_stamps_ns(device, table);
}

static size_t thread_track(struct perfetto *perfetto, const struct event_table *table,
                           double thread, size_t tids[MOST_THREADS])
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

/* A track for each thread, with an arrow from each enqueue call to its command. `runs` has a slice
 * for each row of the table, with tid 0 where none was drawn. */
static void add_calls(struct perfetto *perfetto, const struct device_report *device,
                      const struct event_table *table, const struct slices *runs, double shift_ns)
{
    const struct call_table *calls = find_calls(device, table);
    if (!calls)
        return;

    size_t tids[MOST_THREADS] = {0};
    shift_ns += host_to_stamps_ns(device, table);

    for (size_t row = 0; row < calls->name.count; row++) {
        const struct slice call = {
            .tid = thread_track(perfetto, table, calls->thread.items[row], tids),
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

/* The earliest stamp that is drawn for a process, from the origin of its first table. */
static double earliest_stamp_ns(const struct device_report *device, const struct event_table *first)
{
    double earliest_ns = INFINITY;
    FOR_EACH (const struct event_table, table, &device->events) {
        if (table->process != first->process)
            continue;

        const double distance_ns = origin_distance_ns(first, table);
        earliest_ns = fmin(earliest_ns, distance_ns + earliest_call_ns(device, table));
        for (struct event_row row = {0}; event_table_next(table, &row);) {
            const double first_ns = row.fault ? row.start : fmin(row.queued, row.start);
            if (event_row_is_drawable(device, &row))
                earliest_ns = fmin(earliest_ns, distance_ns + first_ns);
        }
    }

    return earliest_ns;
}

static void add_table(struct timeline *timeline, const struct event_table *table)
{
    const enum caveat caveat = event_table_caveat(timeline->device, table);
    timeline->title = wording_event_table(timeline->arena, table);
    if (caveat != CAVEAT_NONE)
        timeline->title = arena_format(timeline->arena, "%s (%s)", timeline->title,
                                       wording_status(RESULT_OK, caveat));

    for (size_t i = 0; i < BUCKETS; i++)
        timeline->tracks[i].count = 0;

    struct arena scratch = {0};
    struct slices runs = {0};
    for (struct event_row row = {0}; event_table_next(table, &row);) {
        struct slice run = {0};
        if (event_row_is_drawable(timeline->device, &row))
            run = add_command(timeline, row.name, &row);
        LIST_PUSH(&scratch, &runs, run);
    }

    add_calls(&timeline->perfetto, timeline->device, table, &runs, timeline->shift_ns);
    arena_release_scratch(&scratch, timeline->arena);
}

/* A trace counts its commands, also those of which the report holds no event. */
static size_t count_events_left_out(const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    double counted = 0;
    FOR_EACH (const struct trace_total, command, &summary->trace.commands)
        counted += fmax(command->count, 0);

    size_t held = 0;
    size_t drawn = 0;
    FOR_EACH (const struct event_table, table, &device->events) {
        for (struct event_row row = {0}; event_table_next(table, &row); held++)
            drawn += event_row_is_drawable(device, &row);
    }
    return (size_t)fmax(fmin(counted, UINT32_MAX), (double)held) - drawn;
}

static size_t count_calls_left_out(const struct device_report *device)
{
    size_t left_out = 0;
    FOR_EACH (const struct call_table, calls, &device->calls)
        left_out += calls->left_out;
    return left_out;
}

/* Viewers do not show otherData, so the name says it too. */
static const char *describe_flaws(struct arena *arena, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    if (device->timestamps.trust == TRUST_UNUSABLE)
        return " (stamps unusable)";
    if (!device_is_trace(device))
        return "";

    const size_t events = count_events_left_out(summary);
    const size_t calls = count_calls_left_out(device);
    if (events + calls == 0)
        return "";
    return arena_format(arena, " (%zu command%s and %zu call%s left out)", events,
                        wording_plural(events), calls, wording_plural(calls));
}

static void add_process(struct timeline *timeline, const struct event_table *first)
{
    struct arena *arena = timeline->arena;
    const struct device_report *device = timeline->device;

    perfetto_open_process(&timeline->perfetto,
                          arena_format(arena, "%s, process %zu%s",
                                       wording_device(arena, &device->identity), first->process,
                                       timeline->flaws));

    const double zero_ns = earliest_stamp_ns(device, first);
    FOR_EACH (const struct event_table, table, &device->events) {
        if (table->process == first->process) {
            timeline->shift_ns = origin_distance_ns(first, table) - zero_ns;
            add_table(timeline, table);
        }
    }
}

static bool is_first_of_process(const struct device_report *device, const struct event_table *table)
{
    for (const struct event_table *earlier = device->events.items; earlier < table; earlier++)
        if (earlier->process == table->process)
            return false;
    return true;
}

static void add_device(struct timeline *timeline, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    timeline->device = device;
    timeline->flaws = describe_flaws(timeline->arena, summary);
    timeline->events_left_out += count_events_left_out(summary);
    timeline->calls_left_out += count_calls_left_out(device);

    FOR_EACH (const struct event_table, table, &device->events)
        if (is_first_of_process(device, table))
            add_process(timeline, table);
}

void export_chrome_trace(const struct rendering *rendering, const struct collection *collection)
{
    struct timeline timeline = {rendering->arena, {rendering->arena, rendering->out}};
    text_add(rendering->out, "{\"traceEvents\":[");

    FOR_EACH (const struct report_summary, report, &collection->reports)
        FOR_EACH (const struct device_summary, device, &report->devices)
            add_device(&timeline, device);

    text_format(rendering->out,
                "\n],\n\"displayTimeUnit\":\"ns\",\n"
                "\"otherData\":{\"events_left_out\":%zu,\"calls_left_out\":%zu}}\n",
                timeline.events_left_out, timeline.calls_left_out);
}
