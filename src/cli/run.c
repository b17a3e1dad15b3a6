#include "base/string.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/progress.h"

static const struct option output_options[] = {
    {"output", 'o', "FILE|DIR/|-", "also save the JSON; with -, print nothing else"},
    {"verbose", 'v', NULL, "show every result and finding"},
    {0},
};

/* The summary is printed even if saving fails, and the other way round. */
static MUST_CHECK bool deliver(struct invocation *invocation, struct report *report,
                               bool interrupted)
{
    const char *destination = arguments_value(&invocation->arguments, "output");
    const bool verbose = arguments_value(&invocation->arguments, "verbose") != NULL;
    const struct saving saving = {.destination = destination, .is_interrupted = interrupted};
    const bool saved = output_save(invocation->arena, saving, report, invocation->error);
    struct error second;
    struct error *error = saved ? invocation->error : &second;
    const bool is_wanted =
        !string_equal(destination, "-") && (!interrupted || report_has_figures(report));
    if (is_wanted)
        TRY(output_export(&(struct export_options){format_text, .verbose = verbose},
                          (struct document){&(struct reports){report, 1, 1}}, error));
    return saved;
}

static MUST_CHECK bool run(struct invocation *invocation)
{
    struct error *error = invocation->error;
    struct plan plan;
    struct progress progress;
    TRY(plan_options_read(invocation, &plan) && progress_begin(&progress, error));
    TRY(claim_destination(&invocation->claims, arguments_value(&invocation->arguments, "output"),
                          error));

    struct sweep sweep;
    const struct sweep_options options = {
        .plan = &plan, .observer = progress_show, .user = &progress};
    const bool began =
        sweep_open(invocation->arena, &options, &sweep, error) && sweep_select(&sweep, error);
    const bool finished = began && sweep_measure(&sweep, error);
    const struct error cause = *error;
    progress_end(&progress);
    const bool delivered = began && measuring_conclude(invocation, &sweep) &&
                           deliver(invocation, &sweep.report, !finished);
    sweep_close(&sweep);
    invocation->status = sweep.report.complete ? EXIT_DONE : EXIT_INCOMPLETE;
    return delivered && (finished || FAIL(error, cause.kind, "%s", cause.message));
}

const struct command run_command = {
    .name = "run",
    .summary = "Measure devices, print a summary, and save a report.",
    .options = {{device_option, plan_options, output_options}},
    .add_help = plan_options_add_help,
    .run = run,
};
