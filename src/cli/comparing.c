#include "cli/comparing.h"

#include "base/number.h"
#include "base/os/file.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "cli/output.h"
#include "reporter/comparison_formats.h"
#include "reporter/comparison_wording.h"
#include "reporter/report_file.h"

const struct option comparison_options[] = {
    {"only", 0, "ID_GLOB", "only results such as 'launch.*'; repeatable"},
    {"threshold", 0, "PERCENT", "the smallest change that counts (10)"},
    {"pair", 0, "BASE=NEW", "take these two devices, by id or name, for one; repeatable"},
    {"strict", 0, NULL, "exit 3 if a primary median is inconclusive"},
    {"bisect", 0, NULL, "exit 125 unless it is a measured regression or a conclusive pass"},
    {"format", 'f', "FORMAT", "text, markdown, json, junit or html (by the extension, else text)"},
    {"output", 'o', "FILE", "write the comparison to a file"},
    {"verbose", 'v', NULL, "show every device and result"},
    {0},
};

static bool parse_threshold(const char *text, double *threshold, struct error *error)
{
    const char *rest = text;
    double percent = 0;
    if (!number_scan(&rest, &percent) || percent < 0 || percent > 1e6 ||
        !(*rest == '\0' || string_equal(rest, "%") || string_equal(rest, " %")))
        return FAIL(error, ERROR_USAGE, "--threshold: '%s' is not a percentage such as 10 or 2.5%%",
                    text);
    *threshold = percent / 100;
    return true;
}

static bool choose_format(const struct invocation *invocation,
                          const struct comparison_format **format)
{
    return comparison_format_choose(arguments_value(&invocation->arguments, "format"),
                                    arguments_value(&invocation->arguments, "output"), format,
                                    invocation->error);
}

bool comparing_prepare(struct invocation *invocation, struct compare_options *options)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *threshold = arguments_value(arguments, "threshold");
    const char *path = arguments_value(arguments, "output");
    const struct comparison_format *format = NULL;
    *options = (struct compare_options){
        .threshold = DEFAULT_THRESHOLD,
        .selectors = arguments_values(invocation->arena, arguments, "device"),
        .only = arguments_values(invocation->arena, arguments, "only"),
        .pairs = arguments_values(invocation->arena, arguments, "pair"),
    };
    TRY(!threshold || parse_threshold(threshold, &options->threshold, invocation->error));
    TRY(choose_format(invocation, &format));
    return output_check(path, false, invocation->error);
}

static bool load_file(struct invocation *invocation, const char *path, struct side *side)
{
    struct arena scratch = {0};
    struct report report;
    const bool loaded = report_load(&scratch, path, &report, invocation->error);
    if (loaded)
        side_add(invocation->arena, side, &report, path);
    arena_release(&scratch);
    return loaded && arena_check(invocation->arena, invocation->error);
}

bool comparing_load(struct invocation *invocation, const char *path, const char *except,
                    struct side *side, struct strings *problems)
{
    struct error *error = invocation->error;
    if (!file_is_folder(path))
        return load_file(invocation, path, side);
    struct strings files = {0};
    TRY(folder_list(invocation->arena, path, ".json", &files, error));
    TRY(files.count > 0 || FAIL(error, ERROR_FILE, "%s: the folder holds no .json file", path));
    FOR_EACH (const char *, file, &files) {
        if (string_equal(*file, except) || load_file(invocation, *file, side))
            continue;
        TRY(error->kind == ERROR_FILE);
        LIST_PUSH(invocation->arena, problems, arena_copy(invocation->arena, error->message));
    }
    return true;
}

static int exit_status(const struct arguments *arguments, const struct comparison *comparison)
{
    const bool passes = comparison->complete && comparison->verdict != VERDICT_REGRESSED &&
                        comparison->verdict != VERDICT_NOT_COMPARED;
    if (arguments_value(arguments, "bisect")) {
        if (comparison_measured_regression(comparison))
            return EXIT_REGRESSION;
        return passes && comparison->conclusive ? EXIT_DONE : EXIT_BISECT_SKIP;
    }
    if (comparison->verdict == VERDICT_REGRESSED)
        return EXIT_REGRESSION;
    return passes && (comparison->conclusive || !arguments_value(arguments, "strict"))
               ? EXIT_DONE
               : EXIT_INCOMPLETE;
}

bool comparing_deliver(struct invocation *invocation, const struct comparison *comparison)
{
    const char *path = arguments_value(&invocation->arguments, "output");
    const struct comparison_format *format = NULL;
    TRY(choose_format(invocation, &format));
    struct text content = {0};
    const struct rendering rendering = {
        .arena = invocation->arena,
        .out = &content,
        .verbose = arguments_value(&invocation->arguments, "verbose") != NULL,
        .colour = output_is_standard(path) && terminal_wants_colour(stdout)};
    format->render(&rendering, comparison);
    const bool written = arena_check(invocation->arena, invocation->error) &&
                         output_write(path, &content, invocation->error);
    text_release(&content);
    if (written && !output_is_standard(path))
        output_tell("%s Saved %s", comparison_headline(invocation->arena, comparison), path);
    invocation->status = exit_status(&invocation->arguments, comparison);
    return written;
}
