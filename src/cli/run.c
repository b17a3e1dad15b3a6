#include "base/string.h"
#include "cli/output.h"
#include "cli/plan_options.h"
#include "cli/progress.h"

static const struct option output_options[] = {
    {"output", 'o', "FILE|DIR/|-", "also save the JSON; with -, print nothing else"},
    {"verbose", 'v', NULL, "show every result and finding"},
    {0},
};

static MUST_CHECK bool run(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *destination = arguments_value(arguments, "output");
    const bool prints_json = string_equal(destination, "-");

    struct session session = {
        .arena = invocation->arena,
        .listener = &progress_listener,
        .label = arguments_value(arguments, "label"),
        .sides = {{.destination = prints_json ? NULL : destination}},
    };
    TRY(plan_options_read(invocation, &session.plan));
    TRY(claim_destination(&invocation->claims, destination, invocation->error));

    const bool succeeded = session_run(&session, invocation->error);
    struct report *report = &session.sides[0].sweep.report;
    invocation->status = report->complete ? EXIT_DONE : EXIT_INCOMPLETE;

    /* What there is to show is printed even if saving failed, which is then the error to tell. */
    if (session.has_report && (prints_json || session.is_finished || report_has_figures(report))) {
        const struct export_options options = {
            .format = prints_json ? format_json : format_text,
            .verbose = arguments_value(arguments, "verbose") != NULL,
        };
        struct error untold;
        TRY(output_reports(&options, &(struct reports){report, 1, 1},
                           session.is_saved ? invocation->error : &untold));
    }
    return succeeded;
}

const struct command run_command = {
    .name = "run",
    .summary = "Measure devices, print a summary, and save a report.",
    .options = {{device_option, plan_options, output_options}},
    .add_help = plan_options_add_help,
    .run = run,
};
