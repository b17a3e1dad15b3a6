/* Shows reports, comparisons and scans, to people and to programs.
 *
 * For people, a view (views/) builds one document (document.h), which a printer (printers.h) turns
 * into text, Markdown or a page. For programs, each format has an exporter (export/). Nothing here
 * computes a statistic or knows an experiment: it shows the plain data of model/. */
#pragma once

#include "base/text.h"
#include "model/comparison.h"
#include "model/report.h"

struct collection;
struct printer;
struct scan;

/* Running out of memory shows in the arena or in the text; format_render checks both. */
struct rendering {
    struct arena *arena;
    struct text *out;
    bool verbose;
    bool colour;
};

typedef void reports_exporter(const struct rendering *rendering,
                              const struct collection *collection);
typedef void comparison_exporter(const struct rendering *rendering,
                                 const struct comparison *comparison);
typedef void workload_exporter(struct arena *arena, const struct workload *workload,
                               struct text *out);

enum input_kind { INPUT_REPORTS, INPUT_COMPARISON };
enum raw_data { NO_RAW_DATA, RAW_SAMPLES, RAW_EVENTS };

/* One of these. A scan can only be printed, and a workload only exported. */
struct render_input {
    const struct collection *collection;
    const struct comparison *comparison;
    const struct scan *scan;
    const struct workload *workload;
};

struct format {
    const char *name;
    const char *extensions; /* With commas between; NULL if no file name picks this format. */

    /* It has a printer, which can show anything, or else an exporter for what it can hold. */
    const struct printer *printer;
    reports_exporter *export_reports;
    comparison_exporter *export_comparison;
    workload_exporter *export_workload; /* It also takes a report that holds one. */

    bool groups_runs;     /* What to tell collection_of(). */
    bool shows_every_run; /* Although it groups them, it needs all results of the older ones. */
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
