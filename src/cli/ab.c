#include <math.h>
#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "cli/comparing.h"
#include "cli/plan_options.h"
#include "cli/progress.h"
#include "experiments/catalog.h"

static const struct option ab_options[] = {
    {"a", 0, "NAME=VALUE", "a variable for the base side; NAME= unsets it; repeatable"},
    {"b", 0, "NAME=VALUE", "the same for the new side"},
    {"a-command", 0, "CMD", "time this shell command against the next, in place of experiments"},
    {"b-command", 0, "CMD", "the new side's command"},
    {"save", 0, "DIR/", "keep the two reports, in DIR/a/ and DIR/b/"},
    {0},
};

static MUST_CHECK bool check_variable(struct arena *arena, const char *change, struct error *error)
{
    if (*change == '=' || !strchr(change, '='))
        return FAIL(error, ERROR_USAGE, "write NAME=VALUE, or NAME= to unset it");

    /* As a variable it would change nothing, and the two sides would pass for equal. */
    const char *name = arena_format(arena, "%.*s", (int)strcspn(change, "="), change);
    const char *experiment = arena_format(arena, "%.*s", (int)strcspn(name, "."), name);
    if (catalog_find_parameter(name) || (strchr(name, '.') && catalog_find(experiment)))
        return FAIL(error, ERROR_USAGE,
                    "%s names a parameter, and not an environment variable; --set gives both sides "
                    "a parameter, since results under different ones cannot be compared",
                    name);
    return true;
}

/* A report keeps neither these variables nor the program's arguments, since they may be private.
 * Four digits tell two set-ups apart, and are too few to confirm a guess. */
static const char *digest_of(struct arena *arena, const struct strings *variables,
                             const struct strings *program)
{
    uint64_t hash = STRING_HASH_SEED;
    FOR_EACH (const char *, variable, variables)
        hash = string_hash(hash, *variable);
    FOR_EACH (const char *, word, program)
        hash = string_hash(hash, *word);
    return arena_format(arena, "%04x", (unsigned)(hash % 65521));
}

/* The side's name is that of its option, and of its folder. */
static MUST_CHECK bool read_side(struct invocation *invocation, const struct strings *program,
                                 struct session_side *side)
{
    struct arena *arena = invocation->arena;
    side->environment = arguments_values(arena, &invocation->arguments, side->name);
    FOR_EACH (const char *, change, &side->environment)
        if (!check_variable(arena, *change, invocation->error))
            return FAIL_IN(invocation->error, "--%s %s", side->name, *change);

    side->digest = digest_of(arena, &side->environment, program);

    const char *folder = arguments_value(&invocation->arguments, "save");
    if (folder)
        side->destination = arena_format(arena, "%s/", path_join(arena, folder, side->name));
    return claim_destination(&invocation->claims, side->destination, invocation->error);
}

static bool has_shell_command(const struct arguments *arguments)
{
    return arguments_value(arguments, "a-command") || arguments_value(arguments, "b-command");
}

static MUST_CHECK bool read_shell_commands(struct invocation *invocation,
                                           struct ab_program *program)
{
    static const char *const options[] = {"a-command", "b-command"};
    const struct arguments *arguments = &invocation->arguments;
    for (size_t side = 0; side < COUNT_OF(options); side++) {
        const char *command = string_or(arguments_value(arguments, options[side]), NULL);
        if (!command || arguments->has_separator || arguments->operands.count > 0)
            return FAIL(invocation->error, ERROR_USAGE,
                        "give both --a-command and --b-command, each as one quoted word, and no "
                        "other program");

        LIST_PUSH(invocation->arena, &program->command_lines[side], "/bin/sh");
        LIST_PUSH(invocation->arena, &program->command_lines[side], "-c");
        LIST_PUSH(invocation->arena, &program->command_lines[side], command);

        /* Any word of it may be a file that it needs. */
        char word[4096];
        while (string_next_item(&command, ' ', word, sizeof word))
            if (file_kind(word) == FILE_REGULAR)
                LIST_PUSH(invocation->arena, &invocation->claims.inputs,
                          arena_copy(invocation->arena, word));
    }

    program->are_shell_commands = true;
    return arena_check(invocation->arena, invocation->error);
}

static MUST_CHECK bool read_command_lines(struct invocation *invocation, struct ab_program *program)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    if (has_shell_command(arguments))
        return read_shell_commands(invocation, program);
    if (!arguments->has_separator)
        return FAIL(error, ERROR_USAGE, "ab takes only options, not '%s'; a program goes after --",
                    arguments->operands.items[0]);
    if (arguments->operands.count == 0)
        return FAIL(error, ERROR_USAGE, "name a program after --");

    program->command_lines[0] = program->command_lines[1] = arguments->operands;
    return true;
}

static MUST_CHECK bool read_program(struct invocation *invocation, const struct plan *plan,
                                    struct ab_program *program)
{
    static const char *const for_experiments[] = {"device", "experiments", "samples",  "set",
                                                  "no-raw", "pair",        "workload", "kernel"};
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    TRY(read_command_lines(invocation, program));
    for (size_t i = 0; i < COUNT_OF(for_experiments); i++)
        if (arguments_value(arguments, for_experiments[i]))
            return FAIL(error, ERROR_USAGE,
                        "--%s is for experiments, and cannot apply to a program",
                        for_experiments[i]);

    program->pairs_are_fixed = arguments_value(arguments, "processes") != NULL;
    program->timeout_ns =
        arguments_value(arguments, "timeout") ? plan->timeout_ns : (double)INFINITY;

    /* Any word of its command line may be a file that the program needs. */
    FOR_EACH (const char *, word, &arguments->operands)
        if (file_kind(*word) == FILE_REGULAR)
            LIST_PUSH(invocation->arena, &invocation->claims.inputs, *word);
    LIST_PUSH(invocation->arena, &invocation->claims.inputs, "-");
    return true;
}

/* What stands for an option's value in an anonymized comparison; NULL if it may stay. */
static const char *placeholder_for(const char *option, const char *value)
{
    if (string_ends_with(option, "-command"))
        return PROGRAM_PLACEHOLDER;
    if (string_equal(option, "set") && string_starts_with(value, WORKLOAD_ONLY_KEY))
        return WORKLOAD_ONLY_KEY "=NAME";
    if (string_list_has("workload,kernel", ',', option))
        return "FILE";
    return string_list_has("arg,build-options", ',', option) ? "TEXT" : NULL;
}

/* The command as it was given, but for what only says where its results go. */
static struct steps repeat_command(const struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const struct arguments *arguments = &invocation->arguments;
    struct step step = {0};
    LIST_PUSH(arena, &step.words, "cllatency");
    LIST_PUSH(arena, &step.words, "ab");

    for (size_t i = 0; i < arguments->names.count; i++) {
        const char *name = arguments->names.items[i];
        if (string_list_has("save,label,no-raw,anonymize,format,output,verbose", ',', name))
            continue;

        LIST_PUSH(arena, &step.words, arena_format(arena, "--%s", name));
        const char *placeholder = placeholder_for(name, arguments->values.items[i]);
        if (placeholder && arguments_value(arguments, "anonymize"))
            LIST_PUSH(arena, &step.words, placeholder);
        else if (*arguments->values.items[i])
            LIST_PUSH(arena, &step.words, arguments->values.items[i]);
    }

    if (arguments->operands.count > 0)
        LIST_PUSH(arena, &step.words, "--");
    if (arguments->operands.count > 0 && arguments_value(arguments, "anonymize"))
        LIST_PUSH(arena, &step.words, PROGRAM_PLACEHOLDER);
    else
        FOR_EACH (const char *, word, &arguments->operands)
            LIST_PUSH(arena, &step.words, *word);

    struct steps steps = {0};
    LIST_PUSH(arena, &steps, step);
    return steps;
}

static MUST_CHECK bool ab(struct invocation *invocation)
{
    struct session session = {
        .arena = invocation->arena,
        .listener = &progress_listener,
        .label = arguments_value(&invocation->arguments, "label"),
        .followers = 1,
        .sides = {{.name = "a"}, {.name = "b"}},
    };
    struct comparing comparing;
    TRY(workload_options_read(invocation));
    TRY(plan_options_read(invocation, &session.plan));
    TRY(comparing_read_options(invocation, &comparing));

    struct ab_program program = {0};
    const struct arguments *arguments = &invocation->arguments;
    if (arguments->has_separator || arguments->operands.count > 0 || has_shell_command(arguments))
        TRY(read_program(invocation, &session.plan, &program));

    for (size_t i = 0; i <= session.followers; i++)
        TRY(read_side(invocation, &program.command_lines[i], &session.sides[i]));
    TRY(claim_export(&invocation->claims, comparing.output.path, invocation->error));

    const double budget_ns = comparing_budget_ns(invocation, &session.plan);
    program.budget_ns = budget_ns;

    struct comparison comparison;
    if (program.command_lines[0].count > 0)
        TRY(ab_program_run(&session, &program, comparing.options, &comparison, invocation->error));
    else
        TRY(ab_run(&session, comparing.options, budget_ns, &comparison, invocation->error));

    comparison.reproduction = repeat_command(invocation);
    return comparing_deliver(invocation, &comparing, &comparison);
}

const struct command ab_command = {
    .name = "ab",
    .operands = "[-- PROGRAM [ARGUMENT]...]",
    .summary = "Compare two drivers, settings or commands, which take turns on this machine.",
    .examples = {{"ab --b POCL_AFFINITY=1", "try a variable"},
                 {"ab --b OCL_ICD_VENDORS=/opt/new/ -- ./solver",
                  "time a program under another driver"}},
    .options = {{ab_options, device_option, workload_options, plan_options, comparison_options}},
    .runs_a_program = true,
    .remarks = "With a PROGRAM or two commands, their whole run time is compared, and no "
               "experiment runs.\n"
               "--timeout then limits one run. This needs Linux.\n",
    .run = ab,
};
