#include "cli/comparing.h"
#include "cli/plan_options.h"

static const struct option compare_options[] = {
    {"counts", 0, NULL, "also fail if a trace launches, waits, moves, builds or allocates more"},
    {0},
};

/* Each side has devices, and none of them is on the other. */
static bool has_only_strangers(const struct comparison *comparison)
{
    size_t in_base = 0;
    size_t in_new = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        in_base += device->base_files.count > 0;
        in_new += device->new_files.count > 0;
    }
    return in_base > 0 && in_new > 0 && in_base + in_new == comparison->devices.count;
}

static MUST_CHECK bool compare(struct invocation *invocation)
{
    struct error *error = invocation->error;
    const struct strings *paths = &invocation->arguments.operands;
    if (paths->count != 2)
        return FAIL(
            error, ERROR_USAGE,
            "compare takes BASE and NEW, each a report or a folder of them, and %zu were given",
            paths->count);

    struct comparing comparing;
    TRY(comparing_read_options(invocation, &comparing));

    comparing.inputs = *paths;
    comparing.options.judges_counts = arguments_value(&invocation->arguments, "counts") != NULL;
    comparing.options.advice =
        "Some results are inconclusive; more reports on each side would help.";

    struct sides sides = {0};
    struct strings *inputs = &invocation->claims.inputs;
    const char *base = paths->items[0];
    const char *new = paths->items[1];
    TRY(side_load(invocation->arena, base, new, inputs, &sides, &sides.base, error));
    TRY(side_load(invocation->arena, new, base, inputs, &sides, &sides.new, error));
    sides_separate(invocation->arena, &sides);
    TRY(claim_export(&invocation->claims, comparing.output.path, error));

    struct comparison comparison;
    TRY(compare_sides(invocation->arena, &sides, &comparing.options, &comparison, error));
    if (has_only_strangers(&comparison))
        LIST_PUSH(invocation->arena, &comparison.warnings,
                  "These are different devices, and compare holds a device against itself. To see "
                  "them side by side: cllatency report BASE NEW -o page.html");

    return comparing_deliver(invocation, &comparing, &comparison);
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BASE NEW",
    .summary = "Say whether launches got slower between two saved reports, or folders of them.",
    .examples = {{"compare before.json after.json", "exit 1 if the second is slower"},
                 {"compare good.json new.json --counts", "exit 1 if a traced program does more"}},
    .options = {{compare_options, device_option, comparison_options}},
    .run = compare,
};
