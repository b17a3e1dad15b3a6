#include "cli/comparing.h"
#include "cli/measuring.h"

static MUST_CHECK bool compare(struct invocation *invocation)
{
    const struct strings *paths = &invocation->arguments.operands;
    struct compare_options options;
    struct side base = {0};
    struct side new = {0};
    struct comparison comparison;
    TRY(paths->count == 2 ||
        FAIL(invocation->error, ERROR_USAGE,
             "compare takes BASE and NEW, each a report or a folder of them, and %zu were given",
             paths->count));
    TRY(comparing_prepare(invocation, &options));
    TRY(comparing_load(invocation, paths->items[0], paths->items[1], &base, &options));
    TRY(comparing_load(invocation, paths->items[1], paths->items[0], &new, &options));
    TRY(comparing_claim_output(invocation));
    sides_separate(invocation->arena, &base, &new, &options.notes);
    return compare_sides(invocation->arena, &base, &new, &options, &comparison,
                         invocation->error) &&
           comparing_deliver(invocation, &comparison);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .summary = "Say whether launches got slower between two reports, or folders of them.",
    .options = {{device_option, comparison_options}},
    .run = compare,
};
