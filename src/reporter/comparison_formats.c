#include "reporter/comparison_formats.h"

#include <string.h>

#include "base/string.h"
#include "reporter/json/write.h"

static void render_comparison_json(const struct rendering *rendering,
                                   const struct comparison *comparison)
{
    json_write(rendering->out, &comparison_shape, comparison);
}

static const struct comparison_format formats[] = {
    {"text", ".txt", render_comparison_text},  {"markdown", ".md", render_comparison_markdown},
    {"json", ".json", render_comparison_json}, {"junit", ".xml", render_comparison_junit},
    {"html", ".html", render_comparison_html},
};

bool comparison_format_choose(const char *name, const char *path,
                              const struct comparison_format **format, struct error *error)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (*format = formats; *format < formats + COUNT_OF(formats); ++*format)
        if (name ? string_equal_any_case(name, (*format)->name)
                 : extension && string_equal_any_case(extension, (*format)->extension))
            return true;
    *format = formats;
    if (!name)
        return true;
    struct text names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        text_format(&names, "%s%s", i > 0 ? ", " : "", formats[i].name);
    error_set(error, ERROR_USAGE, "a comparison has no format '%s'; choose from %s", name,
              text_string(&names));
    text_release(&names);
    return false;
}
