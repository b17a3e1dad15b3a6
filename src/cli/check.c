#include <math.h>

#include "base/string.h"
#include "cli/comparing.h"
#include "cli/plan_options.h"
#include "cli/progress.h"
#include "plan/planner.h"

static const struct option check_options[] = {
    {"save", 0, "FILE|DIR/", "keep the new report"},
    {"label", 0, "TEXT", "a note to keep in it"},
    {"budget", 0, "SECONDS",
     "the most time for each device, while the verdict is inconclusive (60)"},
    {0},
};

static MUST_CHECK bool check(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    const char *destination = arguments_value(arguments, "save");
    if (arguments->operands.count != 1)
        return FAIL(error, ERROR_USAGE, "check takes one baseline, a report or a folder of them");
    if (string_equal(destination, "-"))
        return FAIL(error, ERROR_USAGE, "--save takes a file or a folder");

    struct comparing comparing;
    TRY(comparing_read_options(invocation, &comparing));
    comparing.inputs = arguments->operands;
    TRY(workload_options_read(invocation));

    struct check check = {
        .baseline = arguments->operands.items[0],
        .workload = &invocation->workload,
        .options = comparing.options,
        .budget_ns = NAN,
        .session.arena = invocation->arena,
        .session.listener = &progress_listener,
        .session.label = arguments_value(arguments, "label"),
        .session.sides = {{.destination = destination}},
    };
    const char *budget = arguments_value(arguments, "budget");
    if (budget && !parse_seconds(budget, &check.budget_ns, error))
        return FAIL_IN(error, "--budget");

    TRY(check_prepare(&check, &invocation->claims.inputs, error));
    TRY(claim_destination(&invocation->claims, destination, error));
    TRY(claim_export(&invocation->claims, comparing.output.path, error));

    TRY(check_run(&check, error));
    return comparing_deliver(invocation, &comparing, &check.comparison);
}

const struct command check_command = {
    .name = "check",
    .operands = "BASE",
    .summary = "Measure as a saved report was measured, and say whether launches got slower.",
    .examples = {{"check before.json", "exit 1 if an upgrade slowed launches"},
                 {"check baseline/ -o latency.xml", "the same in CI, as JUnit"}},
    .options = {{device_option, check_options, workload_options, comparison_options}},
    .run = check,
};
