/* Chrome's trace JSON, for Perfetto. Each measured process of each device is a process there.
 * Execution is a slice on its queue's track. The waits before it overlap one another, so they are
 * asynchronous events, which viewers put on tracks of their own. */
#include <math.h>
#include <stdlib.h>

#include "analysis/audit.h"
#include "analysis/event_rows.h"
#include "base/string.h"
#include "reporter/formats.h"
#include "reporter/json/write.h"
#include "reporter/wording/report.h"

/* Past this many tracks, a queue's overlapping commands share its last one. */
enum { MOST_TRACKS_OF_A_QUEUE = 64 };

/* Tracks are kept by queue, since a program may make thousands of queues. */
enum { BUCKETS = 1024 };

struct track {
    double queue;
    double busy_until_ns;
    size_t tid;
};

LIST_TYPE(tracks, struct track);

struct timeline {
    struct arena *arena;
    struct text *out;
    const struct device_report *device;
    size_t pid;
    size_t tids;
    size_t waits;
    size_t left_out;
    const char *title; /* Of the table at hand, as are the next two. */
    double shift_ns;
    struct tracks tracks[BUCKETS];
};

/* There may be millions of these, and printf would take most of the time. */
static void add_count(struct text *out, const char *before, double count)
{
    text_add(out, before);
    text_add(out, number_exact(count).text);
}

/* In microseconds, exact to the nanosecond. */
static void add_time(struct text *out, const char *before, double time_ns)
{
    const int64_t whole_ns = (int64_t)fmax(0, fmin(time_ns, 0x1p62));
    const int64_t whole_us = whole_ns / 1000;

    /* The added thousand keeps the leading zeros, and its own digit makes room for the point. */
    struct number_text fraction = number_exact((double)(1000 + whole_ns % 1000));
    fraction.text[0] = '.';

    add_count(out, before, (double)whole_us);
    text_add(out, fraction.text);
}

static void add_metadata(const struct timeline *timeline, const char *kind, size_t tid,
                         const char *name)
{
    const bool is_first_event = timeline->pid == 1 && tid == 0;
    text_format(timeline->out,
                "%s\n{\"ph\":\"M\",\"pid\":%zu,\"tid\":%zu,\"name\":\"%s\",\"args\":{\"name\":",
                is_first_event ? "" : ",", timeline->pid, tid, kind);
    json_write_string(timeline->out, name);
    text_add(timeline->out, "}}");
}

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

    timeline->tids++;
    LIST_PUSH(timeline->arena, bucket, ((struct track){row->queue, row->end, timeline->tids}));
    add_metadata(timeline, "thread_name", timeline->tids,
                 arena_format(timeline->arena, "%s, queue %s%s", timeline->title,
                              number_exact(row->queue).text, tried > 0 ? " (overlapping)" : ""));
    return timeline->tids;
}

/* `opening`, up to the pid, says whether the event begins the wait or ends it. */
static void add_wait_event(const struct timeline *timeline, const char *opening, double queue,
                           const char *phase, double time_ns)
{
    add_count(timeline->out, opening, (double)timeline->pid);
    add_count(timeline->out, ",\"cat\":\"wait\",\"id\":", (double)timeline->waits);

    add_count(timeline->out, ",\"name\":\"queue ", queue);
    text_add(timeline->out, ": ");
    text_add(timeline->out, phase);

    add_time(timeline->out, "\",\"ts\":", timeline->shift_ns + time_ns);
    text_add(timeline->out, "}");
}

static void add_wait(struct timeline *timeline, const struct event_row *row, const char *phase,
                     double from_ns, double to_ns)
{
    if (from_ns <= to_ns) {
        timeline->waits++;
        add_wait_event(timeline, ",\n{\"ph\":\"b\",\"pid\":", row->queue, phase, from_ns);
        add_wait_event(timeline, ",\n{\"ph\":\"e\",\"pid\":", row->queue, phase, to_ns);
    }
}

static void add_command(struct timeline *timeline, const char *name, const struct event_row *row)
{
    const size_t tid = choose_track(timeline, row);

    text_format(timeline->out,
                ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,\"cat\":\"run\",\"name\":", timeline->pid,
                tid);
    json_write_string(timeline->out, name);
    add_time(timeline->out, ",\"ts\":", timeline->shift_ns + row->start);
    add_time(timeline->out, ",\"dur\":", row->end - row->start);
    text_add(timeline->out, "}");

    if (!row->fault) {
        add_wait(timeline, row, "queued to submit", row->queued, row->submit);
        add_wait(timeline, row, "submit to start", row->submit, row->start);
    }
}

static double origin_distance_ns(const struct event_table *from, const struct event_table *to)
{
    return stamp_difference(strtoull(from->origin, NULL, 10), strtoull(to->origin, NULL, 10));
}

/* The earliest stamp that is drawn for a process, from the origin of its first table. */
static double earliest_stamp_ns(const struct device_report *device, const struct event_table *first)
{
    double earliest_ns = INFINITY;
    FOR_EACH (const struct event_table, table, &device->events) {
        if (table->process != first->process)
            continue;

        const double distance_ns = origin_distance_ns(first, table);
        for (struct event_row row = {0}; event_row_next(table, &row);) {
            const double first_ns = row.fault ? row.start : fmin(row.queued, row.start);
            if (event_row_has_run(device, &row))
                earliest_ns = fmin(earliest_ns, distance_ns + first_ns);
        }
    }

    return earliest_ns;
}

static void add_table(struct timeline *timeline, const struct event_table *table)
{
    timeline->title = event_table_title(timeline->arena, table);
    for (size_t i = 0; i < BUCKETS; i++)
        timeline->tracks[i].count = 0;

    for (struct event_row row = {0}; event_row_next(table, &row);) {
        if (event_row_has_run(timeline->device, &row))
            add_command(timeline, event_row_name(table, &row), &row);
        else
            timeline->left_out++;
    }
}

static void add_process(struct timeline *timeline, const struct event_table *first)
{
    const struct device_report *device = timeline->device;

    timeline->pid++;
    add_metadata(
        timeline, "process_name", 0,
        arena_format(timeline->arena, "%s, process %zu%s",
                     wording_device(timeline->arena, &device->identity), first->process,
                     device->timestamps.trust == TRUST_UNUSABLE ? " (stamps unusable)" : ""));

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

void render_chrome_trace(const struct rendering *rendering, const struct reports *reports)
{
    struct timeline timeline = {.arena = rendering->arena, .out = rendering->out};
    text_add(timeline.out, "{\"traceEvents\":[");

    FOR_EACH (const struct report, report, reports) {
        FOR_EACH (const struct device_report, device, &report->devices) {
            timeline.device = device;
            FOR_EACH (const struct event_table, table, &device->events)
                if (is_first_of_process(device, table))
                    add_process(&timeline, table);
        }
    }

    text_format(timeline.out,
                "\n],\n\"displayTimeUnit\":\"ns\",\n\"otherData\":{\"events_left_out\":%zu}}\n",
                timeline.left_out);
}
