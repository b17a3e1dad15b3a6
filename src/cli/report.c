#include "base/os/machine.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "reporter/anonymize/anonymize.h"
#include "reporter/json/report_file.h"

static const struct option report_options[] = {
    {"format", 'f', "FORMAT", "text|markdown|json|html|csv|samples-csv|events-csv|trace|gbench"},
    {"anonymize", 0, NULL, "replace the label, host names, UUIDs and paths with pseudonyms"},
    {"output", 'o', "FILE", "write to a file, whose extension picks the format"},
    {"verbose", 'v', NULL, "show every result and finding"},
    {0},
};

static MUST_CHECK bool load(struct invocation *invocation, const char *file,
                            const struct format *format, struct report *loaded)
{
    TRY(report_load(invocation->arena, file, loaded, invocation->error));

    /* The parser's tree may have taken a gigabyte, which would be kept beside the output. */
    machine_trim_heap();

    const char *missing = format_misses(format, loaded);
    if (missing)
        output_tell("warning: %s holds no %s to export; was it measured with --no-raw?", file,
                    missing);

    if (arguments_value(&invocation->arguments, "anonymize"))
        TRY(report_anonymize(invocation->arena, loaded, invocation->error));
    return true;
}

static MUST_CHECK bool report(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    if (arguments->operands.count == 0)
        return FAIL(error, ERROR_USAGE, "name a saved report, or - for standard input");

    struct export_options options = {
        .path = arguments_value(arguments, "output"),
        .verbose = arguments_value(arguments, "verbose") != NULL,
        .is_anonymized = arguments_value(arguments, "anonymize") != NULL,
    };
    TRY(format_choose(DOCUMENT_REPORTS, arguments_value(arguments, "format"), options.path,
                      &options.format, error));

    /* Whether JSON may replace a report depends on what it turns out to be. */
    invocation->claims.inputs = arguments->operands;
    if (options.format == format_json)
        TRY(claim_file(&invocation->claims, options.path, error));
    else
        TRY(claim_export(&invocation->claims, options.path, error));

    struct reports reports = {0};
    FOR_EACH (const char *, file, &arguments->operands) {
        struct report *loaded = LIST_ADD(invocation->arena, &reports);
        if (!loaded)
            return FAIL_MEMORY(error);
        TRY(load(invocation, *file, options.format, loaded));
    }

    return output_export(&options, (struct document){&reports}, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "REPORT...",
    .summary = "Show saved reports, or turn them into another format.",
    .options = {{report_options}},
    .run = report,
};
