/* The formats in which a comparison can be written. */
#pragma once

#include "model/comparison.h"
#include "reporter/formats.h"

struct comparison_format {
    const char *name;
    const char *extension;
    void (*render)(const struct rendering *rendering, const struct comparison *comparison);
};

/* By `name` if there is one, else by the extension of `path`, else text. Either may be NULL. */
MUST_CHECK bool comparison_format_choose(const char *name, const char *path,
                                         const struct comparison_format **format,
                                         struct error *error);

void render_comparison_text(const struct rendering *rendering, const struct comparison *comparison);
void render_comparison_markdown(const struct rendering *rendering,
                                const struct comparison *comparison);
void render_comparison_junit(const struct rendering *rendering,
                             const struct comparison *comparison);
void render_comparison_html(const struct rendering *rendering, const struct comparison *comparison);
