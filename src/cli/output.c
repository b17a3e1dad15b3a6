#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/os/file.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "reporter/report_file.h"

bool output_is_standard(const char *path)
{
    return !path || string_equal(path, "-");
}

bool output_check(const char *path, bool is_report, struct error *error)
{
    if (output_is_standard(path))
        return true;
    TRY(file_check_writable(path, error));
    struct arena scratch = {0};
    struct report report;
    struct error none_there;
    const bool loses_report = !is_report && string_ends_with(path, ".json") &&
                              report_load(&scratch, path, &report, &none_there);
    arena_release(&scratch);
    return !loses_report ||
           FAIL(error, ERROR_USAGE,
                "%s holds a report, which this would replace; name another file", path);
}

bool output_write(const char *path, const struct text *content, struct error *error)
{
    TRY(text_check(content, error));
    if (!output_is_standard(path))
        return file_replace(path, content, error);
    if (terminal_write(stdout, text_string(content)))
        return true;
    return FAIL(error, ERROR_FILE, "cannot write to standard output: %s", strerror(errno));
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

bool output_reports(const char *path, const struct format *format, const struct reports *reports,
                    bool verbose, struct error *error)
{
    struct arena scratch = {0};
    struct text content = {0};
    const struct rendering rendering = {.arena = &scratch,
                                        .out = &content,
                                        .verbose = verbose,
                                        .colour = output_is_standard(path) &&
                                                  terminal_wants_colour(stdout)};
    const bool written =
        format_render(format, &rendering, reports, error) && output_write(path, &content, error);
    text_release(&content);
    arena_release(&scratch);
    return written;
}
