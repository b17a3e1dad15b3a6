#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "compare/collection/collection.h"
#include "session/session.h"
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

    /* It may quote a driver or a file, so its line breaks are the only control characters kept. */
    struct text lines = {0};
    text_add(&lines, "cllatency: ");
    for (char *line = message; line;) {
        char *end = strchr(line, '\n');
        if (end)
            *end = '\0';

        utf8_add_printable(&lines, line);
        text_add(&lines, "\n");
        line = end ? end + 1 : NULL;
    }

    /* Were this to fail, there would be nowhere to say so. */
    IGNORE_FAILURE(
        terminal_write(stderr, lines.failed ? "cllatency: out of memory\n" : text_string(&lines)));
    text_release(&lines);
}

static MUST_CHECK bool write_export(const struct export_options *options,
                                    const struct text *content, struct error *error)
{
    if (!path_is_standard_output(options->path)) {
        const bool is_anonymized_report = options->is_anonymized && options->format == format_json;
        return store_export(options->path, content, is_anonymized_report, error);
    }

    /* Whoever closed standard output wants no summary. Data that go nowhere are an error. */
    if (options->format == format_text && terminal_is_closed(stdout))
        return true;
    return output_print(content, error);
}

bool output_export(const struct export_options *options, struct render_input input,
                   struct error *error)
{
    struct arena scratch = {0};
    struct text content = {0};
    const struct rendering rendering = {
        .arena = &scratch,
        .out = &content,
        .verbose = options->verbose,
        .colour = path_is_standard_output(options->path) && terminal_wants_colour(stdout),
    };

    bool written = format_render(options->format, &rendering, input, error);
    if (written)
        written = write_export(options, &content, error);

    text_release(&content);
    arena_release(&scratch);
    return written;
}

bool output_reports(const struct export_options *options, const struct reports *reports,
                    struct error *error)
{
    struct arena scratch = {0};
    struct collection collection = collection_of(&scratch, reports, options->format->groups_runs);
    if (options->format->printer && !scratch.failed)
        collection_add_references(&scratch, &collection, &options->references);

    bool written = arena_check(&scratch, error);
    if (written)
        written = output_export(options, (struct render_input){&collection}, error);

    arena_release(&scratch);
    return written;
}

bool output_save(struct arena *arena, struct saving saving, struct report *report,
                 struct error *error)
{
    if (string_equal(saving.destination, "-"))
        return output_reports(&(struct export_options){format_json},
                              &(struct reports){report, 1, 1}, error);
    return session_save(arena, saving, report, output_tell, error);
}

bool output_secret(struct arena *arena, struct secret *secret, struct error *error)
{
    const char *warning = NULL;
    TRY(store_secret(arena, secret, &warning, error));
    if (warning)
        output_tell("warning: %s", warning);
    return true;
}
