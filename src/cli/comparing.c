#include "cli/comparing.h"

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "render/wording/wording.h"
#include "reporter/anonymize/anonymize.h"

const struct option comparison_options[] = {
    {"only", 0, "ID_GLOB", "only results such as 'launch.*'; repeatable"},
    {"threshold", 0, "PERCENT", "the smallest change that counts (10)"},
    {"pair", 0, "BASE=NEW", "take these two devices, by id or name, for one; repeatable"},
    {"strict", 0, NULL, "exit 3 if the verdict is inconclusive"},
    {"bisect", 0, NULL, "exit 125 unless it is a measured regression or a conclusive pass"},
    {"anonymize", 0, NULL, "replace all that you or your program named with pseudonyms"},
    {"format", 'f', "FORMAT", "text, markdown, json, junit or html (by the extension, else text)"},
    {"output", 'o', "FILE", "write the comparison to a file"},
    {"verbose", 'v', NULL, "show every device and result"},
    {0},
};

bool comparing_read_threshold(const struct invocation *invocation, double *threshold)
{
    const char *text = arguments_value(&invocation->arguments, "threshold");
    if (!text)
        return true;

    const char *unit = text;
    double percent = 0;
    const bool is_number = number_scan(&unit, &percent);
    const bool is_percent = *unit == '\0' || string_equal(unit, "%") || string_equal(unit, " %");
    if (!is_number || !is_percent || percent < 0 || percent > 1e6)
        return FAIL(invocation->error, ERROR_USAGE,
                    "--threshold: '%s' is not a percentage such as 10 or 2.5%%", text);

    *threshold = percent / 100;
    return true;
}

double comparing_budget_ns(const struct invocation *invocation, const struct plan *plan)
{
    if (arguments_value(&invocation->arguments, "budget"))
        return plan->budget_ns;
    return DEFAULT_BUDGETS * plan->budget_ns;
}

bool comparing_read_options(struct invocation *invocation, struct comparing *comparing)
{
    const struct arguments *arguments = &invocation->arguments;
    *comparing = (struct comparing){
        .options.threshold = DEFAULT_THRESHOLD,
        .options.selectors = arguments_values(invocation->arena, arguments, "device"),
        .options.only = arguments_values(invocation->arena, arguments, "only"),
        .options.pairs = arguments_values(invocation->arena, arguments, "pair"),
        .output.path = arguments_value(arguments, "output"),
        .output.verbose = arguments_value(arguments, "verbose") != NULL,
    };

    TRY(comparing_read_threshold(invocation, &comparing->options.threshold));
    return format_choose(INPUT_COMPARISON, arguments_value(arguments, "format"),
                         comparing->output.path, &comparing->output.format, invocation->error);
}

static enum strictness strictness_of(const struct arguments *arguments)
{
    if (arguments_value(arguments, "bisect"))
        return STRICTNESS_BISECT;
    return arguments_value(arguments, "strict") ? STRICTNESS_STRICT : STRICTNESS_DEFAULT;
}

static MUST_CHECK bool anonymize(const struct invocation *invocation,
                                 const struct comparing *comparing, struct comparison *comparison)
{
    struct arena *arena = invocation->arena;
    struct given_words given = {0};
    FOR_EACH (const char *, input, &comparing->inputs)
        if (!folder_list(arena, *input, &given.files, &(struct error){0}))
            LIST_PUSH(arena, &given.files, *input);

    const struct arguments *arguments = &invocation->arguments;
    for (size_t i = 0; i < arguments->names.count; i++) {
        if (string_list_has("a,b", ',', arguments->names.items[i]))
            LIST_PUSH(arena, &given.variables, arguments->values.items[i]);
        if (string_list_has("device,only,pair", ',', arguments->names.items[i]))
            LIST_PUSH(arena, &given.patterns, arguments->values.items[i]);
    }

    struct secret secret;
    TRY(output_secret(arena, &secret, invocation->error));
    return comparison_anonymize(arena, &secret, comparison, &given, invocation->error);
}

bool comparing_deliver(struct invocation *invocation, const struct comparing *comparing,
                       struct comparison *comparison)
{
    const struct export_options *output = &comparing->output;
    const enum strictness strictness = strictness_of(&invocation->arguments);
    const enum outcome outcome = comparison_outcome(comparison, strictness);
    comparison->is_undecided = outcome == OUTCOME_UNDECIDED;

    if (arguments_value(&invocation->arguments, "anonymize"))
        TRY(anonymize(invocation, comparing, comparison));
    TRY(output_export(output, (struct render_input){.comparison = comparison}, invocation->error));

    /* Whoever watches should not have to open a file for these. */
    const bool is_in_file = !path_is_standard_output(output->path);
    if (is_in_file)
        output_tell("%s Saved %s", comparison_headline(invocation->arena, comparison),
                    output->path);
    if (is_in_file || output->format != format_text)
        FOR_EACH (const char *, warning, &comparison->warnings)
            output_tell("%s", *warning);

    const int statuses[] = {
        [OUTCOME_PASS] = EXIT_DONE,
        [OUTCOME_REGRESSION] = EXIT_REGRESSION,
        [OUTCOME_UNDECIDED] = strictness == STRICTNESS_BISECT ? EXIT_BISECT_SKIP : EXIT_INCOMPLETE,
    };
    invocation->status = statuses[outcome];
    return true;
}
