#include "base/os/machine.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "reporter/anonymize/anonymize.h"
#include "store/reading.h"

static const struct option report_options[] = {
    {"format", 'f', "FORMAT",
     "text|markdown|json|html|csv|samples-csv|events-csv|trace|gbench|prometheus"},
    {"anonymize", 0, NULL, "replace all that you or your program named with pseudonyms"},
    {"output", 'o', "FILE", "write to a file, whose extension picks the format"},
    {"verbose", 'v', NULL, "show every result and finding, of every report"},
    {0},
};

struct loading {
    struct arena *arena;
    const struct format *format;
    struct reports reports;
};

static void take(void *user, const struct report *report, const char *file)
{
    struct loading *loading = user;
    LIST_PUSH(loading->arena, &loading->reports, *report);

    /* The parser's tree may have taken a gigabyte, which would be kept beside the output. */
    machine_trim_heap();

    const char *missing = format_misses(loading->format, report);
    if (missing)
        output_tell("warning: %s holds no %s to export; was it measured with --no-raw?", file,
                    missing);
}

/* One damaged file in a folder must not keep the others from being shown. */
static MUST_CHECK bool load(struct invocation *invocation, struct loading *loading)
{
    struct strings problems = {0};
    struct strings notes = {0};
    const struct reading reading = {
        .arena = invocation->arena,
        .take = take,
        .user = loading,
        .keeps = true,
        .inputs = &invocation->claims.inputs,
        .problems = &problems,
        .notes = &notes,
    };
    FOR_EACH (const char *, path, &invocation->arguments.operands)
        TRY(store_read(&reading, *path, invocation->error));

    FOR_EACH (const char *, note, &notes)
        output_tell("%s", *note);
    if (loading->reports.count == 0)
        return FAIL(invocation->error, ERROR_FILE, "%s",
                    strings_join(invocation->arena, &problems, "\n"));

    FOR_EACH (const char *, problem, &problems)
        output_tell("left out: %s", *problem);
    if (problems.count > 0)
        invocation->status = EXIT_INCOMPLETE;
    return true;
}

static MUST_CHECK bool anonymize(struct arena *arena, const struct reports *reports,
                                 struct error *error)
{
    struct secret secret;
    TRY(output_secret(arena, &secret, error));
    FOR_EACH (struct report, report, reports)
        TRY(report_anonymize(arena, &secret, report, error));
    return true;
}

static MUST_CHECK bool report(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    if (arguments->operands.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "name a saved report, a folder of them, or - for standard input");

    struct export_options options = {
        .path = arguments_value(arguments, "output"),
        .verbose = arguments_value(arguments, "verbose") != NULL,
        .is_anonymized = arguments_value(arguments, "anonymize") != NULL,
    };
    TRY(format_choose(INPUT_REPORTS, arguments_value(arguments, "format"), options.path,
                      &options.format, error));

    struct loading loading = {invocation->arena, options.format};
    TRY(load(invocation, &loading));

    /* Whether JSON may replace a report depends on what it turns out to be. */
    if (options.format == format_json)
        TRY(claim_file(&invocation->claims, options.path, error));
    else
        TRY(claim_export(&invocation->claims, options.path, error));

    if (options.is_anonymized)
        TRY(anonymize(invocation->arena, &loading.reports, error));

    return output_reports(&options, &loading.reports, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "REPORT|DIR...",
    .summary = "Show saved reports, or turn them into another format.",
    .options = {{report_options}},
    .run = report,
};
