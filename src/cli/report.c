#include "cli/commands.h"
#include "cli/output.h"
#include "compare/collection/collection.h"
#include "reporter/anonymize/anonymize.h"
#include "store/content.h"
#include "store/reading.h"
#include "store/references.h"
#include "store/workloads.h"

static const struct option report_options[] = {
    {"format", 'f', "FORMAT",
     "text|markdown|json|html|csv|samples-csv|events-csv|trace|gbench|prometheus|workload|c"},
    AGAINST_OPTION,
    {"anonymize", 0, NULL, "replace all that you or your program named with pseudonyms"},
    {"output", 'o', "FILE", "write to a file, whose extension picks the format"},
    {"verbose", 'v', NULL, "show every result and finding, of every report"},
    {0},
};

/* Anonymizing changes every report, so none may share memory with another. */
static enum raw_keeping raw_needed(const struct export_options *options)
{
    const struct format *format = options->format;
    if (!format->groups_runs || options->verbose || options->is_anonymized)
        return KEEP_ALL_RAW;
    return format->printer ? KEEP_LATEST_RAW : KEEP_NO_RAW;
}

/* One damaged file in a folder must not keep the others from being shown. */
static MUST_CHECK bool load(struct invocation *invocation, const struct export_options *options,
                            struct reports *reports)
{
    struct strings problems = {0};
    struct strings notes = {0};
    const struct reading reading = {
        .arena = invocation->arena,
        .raw = raw_needed(options),
        .whole_runs = options->format->shows_every_run ? SIZE_MAX : 1,
        .inputs = &invocation->claims.inputs,
        .problems = &problems,
        .notes = &notes,
    };
    TRY(store_read(&reading, invocation->arguments.operands, reports, invocation->error));

    FOR_EACH (const struct report, report, reports) {
        const char *missing = format_misses(options->format, report);
        if (missing)
            output_tell("warning: %s holds no %s to export; was it measured with --no-raw?",
                        report->file, missing);
    }

    FOR_EACH (const char *, note, &notes)
        output_tell("%s", *note);
    if (reports->count == 0)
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

static MUST_CHECK bool export_workload(struct invocation *invocation,
                                       const struct export_options *options)
{
    struct error *error = invocation->error;
    if (options->is_anonymized || invocation->arguments.operands.count > 1)
        return FAIL(error, ERROR_USAGE, "a workload is exported alone, and cannot be anonymized");

    struct workload workload;
    TRY(workload_load(invocation->arena, invocation->arguments.operands.items[0],
                      &invocation->claims.inputs, &workload, error));
    TRY(claim_export(&invocation->claims, options->path, error));
    return output_export(options, (struct render_input){.workload = &workload}, error);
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

    if (options.format->export_workload &&
        content_of(arguments->operands.items[0]) == CONTENT_WORKLOAD)
        return export_workload(invocation, &options);

    struct reports reports = {0};
    TRY(load(invocation, &options, &reports));
    TRY(references_load(invocation->arena, arguments_value(arguments, "against"),
                        &invocation->claims.inputs, &options.references, error));
    findings_mark_usual(invocation->arena, &reports, &options.references);
    TRY(arena_check(invocation->arena, error));

    /* Whether JSON may replace a report depends on what it turns out to be. */
    if (options.format == format_json)
        TRY(claim_file(&invocation->claims, options.path, error));
    else
        TRY(claim_export(&invocation->claims, options.path, error));

    /* The references too, so that a device's own host is still known among them. */
    if (options.is_anonymized) {
        TRY(anonymize(invocation->arena, &reports, error));
        TRY(anonymize(invocation->arena, &options.references, error));
    }

    return output_reports(&options, &reports, error);
}

const struct command report_command = {
    .name = "report",
    .operands = "REPORT|DIR...",
    .summary = "Show saved reports, or turn them into another format.",
    .examples = {{"report before.json -o page.html", "draw charts"},
                 {"report trace.json --format c -o loop.c", "write a reproducer for a vendor"},
                 {"report fleet/", "find the odd hosts among many"}},
    .options = {{report_options}},
    .run = report,
};
