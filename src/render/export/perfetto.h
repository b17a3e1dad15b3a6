/* Writes events of Chrome's trace JSON. There may be millions, so it avoids printf. */
#pragma once

#include "base/text.h"

struct perfetto {
    struct arena *arena;
    struct text *out;
    size_t pid; /* The latest that was given out, as are the next two. */
    size_t tid;
    size_t id;
};

void perfetto_add_number(struct text *out, const char *before, double number);

/* In microseconds, exact to the nanosecond. */
void perfetto_add_time(struct text *out, const char *before, double time_ns);

void perfetto_open_process(struct perfetto *perfetto, const char *name);

/* Gives its tid. */
size_t perfetto_open_track(struct perfetto *perfetto, const char *name);

struct slice {
    size_t tid;
    const char *category;
    const char *name;
    double begin_ns;
    double length_ns;
};

void perfetto_add_slice(const struct perfetto *perfetto, struct slice slice);

/* From the beginning of one slice to that of another. */
void perfetto_add_arrow(struct perfetto *perfetto, struct slice from, struct slice to);
