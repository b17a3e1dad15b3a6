/* The formats in which reports and comparisons can be written. */
#pragma once

#include "base/text.h"
#include "model/comparison.h"
#include "model/report.h"

struct collection;

/* Running out of memory shows in the arena or in the text; format_render checks both. */
struct rendering {
    struct arena *arena;
    struct text *out;
    bool verbose;
    bool colour;
};

typedef void report_renderer(const struct rendering *rendering,
                             const struct collection *collection);
typedef void comparison_renderer(const struct rendering *rendering,
                                 const struct comparison *comparison);

enum input_kind { INPUT_REPORTS, INPUT_COMPARISON };
enum raw_data { NO_RAW_DATA, RAW_SAMPLES, RAW_EVENTS };

/* One of the two. */
struct render_input {
    const struct collection *collection;
    const struct comparison *comparison;
};

struct format {
    const char *name;
    const char *extensions; /* With commas between; NULL if no file name picks this format. */
    report_renderer *render_reports;        /* NULL where it cannot hold them. */
    comparison_renderer *render_comparison; /* Likewise. */
    bool groups_runs;                       /* It needs that of its collection. */
    bool takes_one_report;
    enum raw_data is_made_of;
};

extern const struct format *const format_text;
extern const struct format *const format_json;

/* By `name` if there is one, else by the extension of `path`, else text. Either may be NULL. */
MUST_CHECK bool format_choose(enum input_kind kind, const char *name, const char *path,
                              const struct format **format, struct error *error);

/* The format that a file name promises, or NULL. */
const struct format *format_of_path(enum input_kind kind, const char *path);

/* "samples" or "events" if the format is made of those and the report holds none; else NULL. */
const char *format_misses(const struct format *format, const struct report *report);

MUST_CHECK bool format_render(const struct format *format, const struct rendering *rendering,
                              struct render_input input, struct error *error);

report_renderer render_text, render_markdown, render_html, render_csv, render_samples_csv,
    render_events_csv, render_chrome_trace, render_gbench, render_prometheus;
comparison_renderer render_comparison_text, render_comparison_markdown, render_comparison_html,
    render_comparison_junit;
