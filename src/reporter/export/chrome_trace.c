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

struct tracer {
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
    struct number_text fraction = number_exact((double)(1000 + whole_ns % 1000));
    fraction.text[0] = '.';
    add_count(out, before, (double)whole_us);
    text_add(out, fraction.text);
}

static void add_name(const struct tracer *tracer, const char *kind, size_t tid, const char *name)
{
    text_format(tracer->out,
                "%s\n{\"ph\":\"M\",\"pid\":%zu,\"tid\":%zu,\"name\":\"%s\",\"args\":{\"name\":",
                tracer->pid == 1 && tid == 0 ? "" : ",", tracer->pid, tid, kind);
    json_write_string(tracer->out, name);
    text_add(tracer->out, "}}");
}

/* Viewers drop slices that overlap on one track, as an out-of-order queue's do. */
static size_t choose_track(struct tracer *tracer, const struct event_row *row)
{
    struct tracks *bucket = &tracer->tracks[(size_t)fmin(row->queue, UINT32_MAX) % BUCKETS];
    struct track *chosen = NULL;
    size_t tried = 0;
    FOR_EACH (struct track, track, bucket) {
        if (track->queue == row->queue && (!chosen || chosen->busy_until_ns > row->start)) {
            chosen = track;
            tried++;
        }
    }
    if (chosen && (chosen->busy_until_ns <= row->start || tried == MOST_TRACKS_OF_A_QUEUE)) {
        chosen->busy_until_ns = row->end;
        return chosen->tid;
    }
    const struct track added = {row->queue, row->end, ++tracer->tids};
    LIST_PUSH(tracer->arena, bucket, added);
    add_name(tracer, "thread_name", added.tid,
             arena_format(tracer->arena, "%s, queue %s%s", tracer->title,
                          number_exact(row->queue).text, chosen ? " (overlapping)" : ""));
    return added.tid;
}

static void add_wait(struct tracer *tracer, const struct event_row *row, const char *phase,
                     double from_ns, double to_ns)
{
    if (!(from_ns <= to_ns))
        return;
    tracer->waits++;
    for (int is_end = 0; is_end <= 1; is_end++) {
        text_add(tracer->out, is_end ? ",\n{\"ph\":\"e\"" : ",\n{\"ph\":\"b\"");
        add_count(tracer->out, ",\"pid\":", (double)tracer->pid);
        add_count(tracer->out, ",\"cat\":\"wait\",\"id\":", (double)tracer->waits);
        add_count(tracer->out, ",\"name\":\"queue ", row->queue);
        text_add(tracer->out, ": ");
        text_add(tracer->out, phase);
        text_add(tracer->out, "\"");
        add_time(tracer->out, ",\"ts\":", tracer->shift_ns + (is_end ? to_ns : from_ns));
        text_add(tracer->out, "}");
    }
}

static void add_command(struct tracer *tracer, const char *name, const struct event_row *row)
{
    const size_t tid = choose_track(tracer, row);
    text_format(tracer->out,
                ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%zu,\"cat\":\"run\",\"name\":", tracer->pid,
                tid);
    json_write_string(tracer->out, name);
    add_time(tracer->out, ",\"ts\":", tracer->shift_ns + row->start);
    add_time(tracer->out, ",\"dur\":", row->end - row->start);
    text_add(tracer->out, "}");
    if (row->fault)
        return;
    add_wait(tracer, row, "queued to submit", row->queued, row->submit);
    add_wait(tracer, row, "submit to start", row->submit, row->start);
}

static double origin_distance(const struct event_table *from, const struct event_table *to)
{
    return stamp_difference(strtoull(from->origin, NULL, 10), strtoull(to->origin, NULL, 10));
}

/* The earliest stamp that is drawn for a process, from the origin of its first table. */
static double beginning_ns(const struct device_report *device, const struct event_table *first)
{
    double earliest_ns = INFINITY;
    FOR_EACH (const struct event_table, table, &device->events) {
        const size_t count = table->process == first->process ? event_table_row_count(table) : 0;
        const double distance_ns = count > 0 ? origin_distance(first, table) : 0;
        for (size_t i = 0; i < count; i++) {
            const struct event_row row = event_row_at(table, i);
            if (event_row_has_run(device, &row))
                earliest_ns = fmin(earliest_ns, distance_ns + fmin(row.queued, row.start));
        }
    }
    return earliest_ns;
}

static void add_table(struct tracer *tracer, const struct event_table *table)
{
    tracer->title = event_table_title(tracer->arena, table);
    for (size_t i = 0; i < BUCKETS; i++)
        tracer->tracks[i].count = 0;
    const size_t count = event_table_row_count(table);
    for (size_t i = 0; i < count; i++) {
        const struct event_row row = event_row_at(table, i);
        if (event_row_has_run(tracer->device, &row))
            add_command(tracer, event_row_name(table, &row), &row);
        else
            tracer->left_out++;
    }
}

static void add_process(struct tracer *tracer, const struct event_table *first)
{
    const struct device_report *device = tracer->device;
    tracer->pid++;
    add_name(tracer, "process_name", 0,
             arena_format(tracer->arena, "%s, process %zu%s",
                          wording_device(tracer->arena, &device->identity), first->process,
                          device->timestamps.trust == TRUST_UNUSABLE ? " (stamps unusable)" : ""));
    const double zero_ns = beginning_ns(device, first);
    FOR_EACH (const struct event_table, table, &device->events) {
        if (table->process == first->process) {
            tracer->shift_ns = origin_distance(first, table) - zero_ns;
            add_table(tracer, table);
        }
    }
}

static bool opens_process(const struct device_report *device, const struct event_table *table)
{
    for (const struct event_table *earlier = device->events.items; earlier < table; earlier++)
        TRY(earlier->process != table->process);
    return true;
}

void render_chrome_trace(const struct rendering *rendering, const struct reports *reports)
{
    struct tracer tracer = {.arena = rendering->arena, .out = rendering->out};
    text_add(tracer.out, "{\"traceEvents\":[");
    FOR_EACH (const struct report, report, reports) {
        FOR_EACH (const struct device_report, device, &report->devices) {
            tracer.device = device;
            FOR_EACH (const struct event_table, table, &device->events)
                if (opens_process(device, table))
                    add_process(&tracer, table);
        }
    }
    text_format(tracer.out,
                "\n],\n\"displayTimeUnit\":\"ns\",\n\"otherData\":{\"events_left_out\":%zu}}\n",
                tracer.left_out);
}
