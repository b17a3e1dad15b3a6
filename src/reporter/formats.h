/* The formats in which reports can be written. */
#pragma once

#include "base/text.h"
#include "model/report.h"

LIST_TYPE(reports, struct report);

/* Running out of memory shows in the arena or in the text; format_render checks both. */
struct rendering {
    struct arena *arena;
    struct text *out;
    bool verbose;
    bool colour;
};

enum raw_data { NO_RAW_DATA, RAW_SAMPLES, RAW_EVENTS };

struct format {
    const char *name;
    const char *extensions; /* With commas between; NULL if no file name picks this format. */
    bool takes_one_report;
    void (*render)(const struct rendering *rendering, const struct reports *reports);
    enum raw_data is_made_of;
};

/* By `name` if there is one, else by the extension of `path`, else text. Either may be NULL. */
MUST_CHECK bool format_choose(const char *name, const char *path, const struct format **format,
                              struct error *error);

/* The format that a file name promises, or NULL. */
const struct format *format_of_path(const char *path);

/* "samples" or "events" if the format is made of those and the report holds none; else NULL. */
const char *format_misses(const struct format *format, const struct report *report);

MUST_CHECK bool format_render(const struct format *format, const struct rendering *rendering,
                              const struct reports *reports, struct error *error);

void render_text(const struct rendering *rendering, const struct reports *reports);
