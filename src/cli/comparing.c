#include "cli/comparing.h"

#include "base/number.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "cli/output.h"
#include "reporter/formats.h"
#include "reporter/wording/comparison.h"
#include "store/reading.h"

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

static MUST_CHECK bool parse_threshold(const char *text, double *threshold, struct error *error)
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

static MUST_CHECK bool choose_format(const struct invocation *invocation,
                                     const struct format **format)
{
    return format_choose(DOCUMENT_COMPARISON, arguments_value(&invocation->arguments, "format"),
                         arguments_value(&invocation->arguments, "output"), format,
                         invocation->error);
}

bool comparing_prepare(struct invocation *invocation, struct compare_options *options)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *threshold = arguments_value(arguments, "threshold");
    const struct format *format = NULL;
    *options = (struct compare_options){
        .threshold = DEFAULT_THRESHOLD,
        .selectors = arguments_values(invocation->arena, arguments, "device"),
        .only = arguments_values(invocation->arena, arguments, "only"),
        .pairs = arguments_values(invocation->arena, arguments, "pair"),
    };
    TRY(!threshold || parse_threshold(threshold, &options->threshold, invocation->error));
    return choose_format(invocation, &format);
}

bool comparing_claim_output(struct invocation *invocation)
{
    return claim_export(&invocation->claims, arguments_value(&invocation->arguments, "output"),
                        invocation->error);
}

struct loading {
    struct arena *arena;
    struct side *side;
};

static void add_to_side(void *user, const struct report *report, const char *file)
{
    const struct loading *loading = user;
    side_add(loading->arena, loading->side, report, file);
}

bool comparing_load(struct invocation *invocation, const char *path, const char *except,
                    struct side *side, struct compare_options *options)
{
    const struct reading reading = {
        .arena = invocation->arena,
        .take = add_to_side,
        .user = &(struct loading){invocation->arena, side},
        .except = except,
        .inputs = &invocation->claims.inputs,
        .problems = &options->problems,
        .notes = &options->notes,
    };
    return store_read(&reading, path, invocation->error);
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
    const struct format *format = NULL;
    TRY(choose_format(invocation, &format));
    const struct export_options options = {
        format, path, arguments_value(&invocation->arguments, "verbose") != NULL};
    const bool written =
        output_export(&options, (struct document){.comparison = comparison}, invocation->error);
    if (written && !path_is_standard_output(path))
        output_tell("%s Saved %s", comparison_headline(invocation->arena, comparison), path);
    invocation->status = exit_status(&invocation->arguments, comparison);
    return written;
}
