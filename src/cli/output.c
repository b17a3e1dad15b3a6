#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "store/claims.h"

bool output_print(const struct text *content, struct error *error)
{
    TRY(text_check(content, error));
    if (!terminal_write(stdout, text_string(content)))
        return FAIL(error, ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
    return true;
}

void output_tell(const char *format, ...)
{
    char message[8192];
    va_list arguments;
    va_start(arguments, format);
    string_vformat(message, sizeof message, format, arguments);
    va_end(arguments);
    struct text lines = {0};
    text_add(&lines, "cllatency: ");
    for (char *line = message, *next = NULL; line; line = next) {
        next = strchr(line, '\n');
        if (next)
            *next++ = '\0';
        utf8_add_printable(&lines, line);
        text_add(&lines, "\n");
    }
    /* Were this to fail, there would be nowhere to say so. */
    terminal_write(stderr, lines.failed ? "cllatency: out of memory\n" : text_string(&lines));
    text_release(&lines);
}

bool output_export(const struct export *export, const struct text *content, struct error *error)
{
    TRY(text_check(content, error));
    if (!path_is_standard_output(export->path)) {
        const bool is_report = string_equal(export->format, "json");
        return store_export(export->path, content, is_report && export->is_anonymized, error);
    }

    /* Whoever closed standard output wants no summary. Data that go nowhere are an error. */
    if (string_equal(export->format, "text") && terminal_is_closed(stdout))
        return true;
    return output_print(content, error);
}

bool output_reports(const struct export *export, const struct reports *reports, bool verbose,
                    struct error *error)
{
    const struct format *format = NULL;
    TRY(format_choose(export->format, NULL, &format, error));

    struct arena scratch = {0};
    struct text content = {0};
    const struct rendering rendering = {
        .arena = &scratch,
        .out = &content,
        .verbose = verbose,
        .colour = path_is_standard_output(export->path) && terminal_wants_colour(stdout),
    };
    const bool written =
        format_render(format, &rendering, reports, error) && output_export(export, &content, error);
    text_release(&content);
    arena_release(&scratch);
    return written;
}

bool output_save(struct arena *arena, struct saving saving, struct report *report,
                 struct error *error)
{
    if (!saving.destination)
        return true;
    if (path_is_standard_output(saving.destination))
        return output_reports(&(struct export){.format = "json"}, &(struct reports){report, 1, 1},
                              false, error);
    if (saving.is_interrupted && !report_has_figures(report)) {
        output_tell("nothing was measured, so nothing was saved");
        return true;
    }

    TRY(store_report(arena, &saving, report, error));
    output_tell("saved %s%s", saving.path,
                saving.was_kept_out ? ": it regressed, and so is kept out of the baseline" : "");
    return true;
}
