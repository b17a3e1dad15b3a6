#include "render/export/perfetto.h"

#include <math.h>
#include <stdint.h>

#include "base/number.h"
#include "reporter/json/write.h"

void perfetto_add_number(struct text *out, const char *before, double number)
{
    text_add(out, before);
    text_add(out, number_exact(number).text);
}

void perfetto_add_time(struct text *out, const char *before, double time_ns)
{
    const int64_t whole_ns = (int64_t)fmax(0, fmin(time_ns, 0x1p62));
    const int64_t whole_us = whole_ns / 1000;

    /* The added thousand keeps the leading zeros, and its own digit makes room for the point. */
    struct number_text fraction = number_exact((double)(1000 + whole_ns % 1000));
    fraction.text[0] = '.';

    perfetto_add_number(out, before, (double)whole_us);
    text_add(out, fraction.text);
}

static void add_metadata(const struct perfetto *perfetto, const char *kind, size_t tid,
                         const char *name)
{
    const bool is_first_event = perfetto->pid == 1 && tid == 0;
    text_format(perfetto->out,
                "%s\n{\"ph\":\"M\",\"pid\":%zu,\"tid\":%zu,\"name\":\"%s\",\"args\":{\"name\":",
                is_first_event ? "" : ",", perfetto->pid, tid, kind);
    json_write_string(perfetto->out, name);
    text_add(perfetto->out, "}}");
}

void perfetto_open_process(struct perfetto *perfetto, const char *name)
{
    perfetto->pid++;
    add_metadata(perfetto, "process_name", 0, name);
}

size_t perfetto_open_track(struct perfetto *perfetto, const char *name)
{
    add_metadata(perfetto, "thread_name", ++perfetto->tid, name);
    return perfetto->tid;
}

/* `opening` goes up to the pid. */
static void open_event(const struct perfetto *perfetto, const char *opening, struct slice slice)
{
    struct text *out = perfetto->out;

    perfetto_add_number(out, opening, (double)perfetto->pid);
    perfetto_add_number(out, ",\"tid\":", (double)slice.tid);
    text_add(out, ",\"cat\":\"");
    text_add(out, slice.category);
    text_add(out, "\",\"name\":");
    json_write_string(out, slice.name);
    perfetto_add_time(out, ",\"ts\":", slice.begin_ns);
}

void perfetto_add_slice(const struct perfetto *perfetto, struct slice slice)
{
    open_event(perfetto, ",\n{\"ph\":\"X\",\"pid\":", slice);
    perfetto_add_time(perfetto->out, ",\"dur\":", slice.length_ns);
    text_add(perfetto->out, "}");
}

static void add_arrow_end(const struct perfetto *perfetto, const char *opening, struct slice slice)
{
    slice.category = slice.name = "enqueue";
    open_event(perfetto, opening, slice);
    perfetto_add_number(perfetto->out, ",\"id\":", (double)perfetto->id);
    text_add(perfetto->out, "}");
}

void perfetto_add_arrow(struct perfetto *perfetto, struct slice from, struct slice to)
{
    perfetto->id++;
    add_arrow_end(perfetto, ",\n{\"ph\":\"s\",\"pid\":", from);
    add_arrow_end(perfetto, ",\n{\"ph\":\"f\",\"bp\":\"e\",\"pid\":", to);
}
