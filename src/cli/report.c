#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/string.h"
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
#ifdef __GLIBC__
    /* The parser's tree may have taken a gigabyte, which glibc would keep beside the output. */
    malloc_trim(0);
#endif
    const char *missing = format_misses(format, loaded);
    if (missing)
        output_tell("warning: %s holds no %s to export; was it measured with --no-raw?", file,
                    missing);
    return !arguments_value(&invocation->arguments, "anonymize") ||
           report_anonymize(invocation->arena, loaded, invocation->error);
}

static MUST_CHECK bool report(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    const char *path = arguments_value(arguments, "output");
    const struct format *format = NULL;
    TRY(arguments->operands.count > 0 ||
        FAIL(error, ERROR_USAGE, "name a saved report, or - for standard input"));
    TRY(format_choose(DOCUMENT_REPORTS, arguments_value(arguments, "format"), path, &format,
                      error));
    invocation->claims.inputs = arguments->operands;
    /* Whether JSON may replace a report depends on what it turns out to be. */
    if (format == format_json)
        TRY(claim_file(&invocation->claims, path, error));
    else
        TRY(claim_export(&invocation->claims, path, error));

    struct reports reports = {0};
    FOR_EACH (const char *, file, &arguments->operands) {
        struct report *loaded = LIST_ADD(invocation->arena, &reports);
        TRY((loaded || FAIL_MEMORY(error)) && load(invocation, *file, format, loaded));
    }
    const struct export_options options = {format, path,
                                           arguments_value(arguments, "verbose") != NULL,
                                           arguments_value(arguments, "anonymize") != NULL};
    return output_export(&options, (struct document){&reports}, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "REPORT...",
    .summary = "Show saved reports, or turn them into another format.",
    .options = {{report_options}},
    .run = report,
};
