#include "base/string.h"
#include "cli/output.h"
#include "cli/plan_options.h"
#include "cli/progress.h"
#include "compare/collection/collection.h"
#include "store/references.h"

static const struct option output_options[] = {
    {"output", 'o', "FILE|DIR/|-", "also save the JSON; with -, print nothing else"},
    {"anonymize", 0, NULL, "replace the names of your machine with pseudonyms, to post the report"},
    AGAINST_OPTION,
    {"verbose", 'v', NULL, "show every result and finding"},
    {0},
};

/* A session would save the report as it is, so it is given no destination. */
static MUST_CHECK bool anonymize_and_save(struct session *session, const struct secret *secret,
                                          const char *destination, struct error *error)
{
    struct report *report = &session->sides[0].sweep.report;
    const struct saving saving = {destination, .is_interrupted = !session->is_finished};
    TRY(report_anonymize(session->arena, secret, report, error));
    return session_save(session->arena, saving, report, output_tell, error);
}

struct marking {
    struct arena *arena;
    struct reports references;
};

static MUST_CHECK bool mark_findings(void *user, const struct report *report, struct saving *saving,
                                     struct error *error)
{
    (void)saving;
    const struct marking *marking = user;
    struct report own = *report; /* It shares the devices. */
    findings_mark_usual(marking->arena, &(struct reports){&own, 1, 1}, &marking->references);
    return arena_check(marking->arena, error);
}

static MUST_CHECK bool run(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *destination = arguments_value(arguments, "output");
    const bool prints_json = string_equal(destination, "-");
    const bool anonymizes = arguments_value(arguments, "anonymize") != NULL;

    struct marking marking = {invocation->arena};
    struct session session = {
        .arena = invocation->arena,
        .listener = &progress_listener,
        .label = arguments_value(arguments, "label"),
        .sides = {{.destination = prints_json || anonymizes ? NULL : destination}},
        .hooks = {.review = mark_findings, .user = &marking},
    };
    TRY(workload_options_read(invocation));
    TRY(plan_options_read(invocation, &session.plan));
    TRY(references_load(invocation->arena, arguments_value(arguments, "against"),
                        &invocation->claims.inputs, &marking.references, invocation->error));
    TRY(claim_destination(&invocation->claims, destination, invocation->error));
    struct secret secret;
    if (anonymizes)
        TRY(output_secret(invocation->arena, &secret, invocation->error));

    const bool succeeded = session_run(&session, invocation->error);
    if (anonymizes && session.has_report)
        TRY(anonymize_and_save(&session, &secret, prints_json ? NULL : destination,
                               invocation->error));
    struct report *report = &session.sides[0].sweep.report;
    invocation->status = report->complete ? EXIT_DONE : EXIT_INCOMPLETE;

    /* What there is to show is printed even if saving failed, which is then the error to tell. */
    if (session.has_report && (prints_json || session.is_finished || report_has_figures(report))) {
        const struct export_options options = {
            .format = prints_json ? format_json : format_text,
            .verbose = arguments_value(arguments, "verbose") != NULL,
            .references = marking.references,
        };
        struct error untold;
        TRY(output_reports(&options, &(struct reports){report, 1, 1},
                           session.is_saved ? invocation->error : &untold));
    }
    return succeeded;
}

const struct command run_command = {
    .name = "run",
    .summary = "Measure launches on your devices, or your own kernel or loop.",
    .examples = {{"run -d gpu -o before.json", "measure the GPUs, and save the report"},
                 {"run --quick -e launch", "take a first look"},
                 {"run --kernel k.cl --global 4096 --arg by=2", "measure your own kernel"}},
    .options = {{device_option, workload_options, plan_options, output_options}},
    .run = run,
};
