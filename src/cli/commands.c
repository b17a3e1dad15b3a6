#include "cli/commands.h"

#include "base/string.h"
#include "cli/output.h"
#include "cli/plan_options.h"

static const struct command *const commands[] = {
    &list_command,  &run_command, &report_command, &compare_command,
    &check_command, &ab_command,  &scan_command,   &trace_command,
};

static const struct option help_option[] = {{"help", 'h', NULL, "show this help"}, {0}};

static MUST_CHECK bool print_and_release(struct text *text, struct error *error)
{
    const bool printed = output_print(text, error);
    text_release(text);
    return printed;
}

static void add_examples(struct text *help, const struct example *examples, size_t most)
{
    for (size_t i = 0; i < most && examples[i].words; i++)
        text_format(help, "  cllatency %-46s # %s\n", examples[i].words, examples[i].purpose);
}

static MUST_CHECK bool print_overview(struct error *error)
{
    struct text help = {0};
    text_add(&help, "cllatency measures how long an OpenCL launch takes, and where that time "
                    "goes.\n\n");
    add_examples(&help, run_command.examples, 1);
    add_examples(&help, check_command.examples, 1);
    add_examples(&help, trace_command.examples, 1);

    text_add(&help, "\nUsage: cllatency [COMMAND] [OPTION]...\n\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        text_format(&help, "  %-9s %s\n", commands[i]->name, commands[i]->summary);

    text_add(&help, "\nWithout a command it is `run`. See `cllatency COMMAND --help`, and "
                    "`cllatency --version`.\n\n"
                    "Exit status: 0 done, 1 regression, 2 bad usage or file, 3 incomplete, 4 no "
                    "device, 130 interrupted.\n");
    return print_and_release(&help, error);
}

static MUST_CHECK bool print_help(const struct command *command,
                                  const struct option_tables *options, struct error *error)
{
    struct text help = {0};
    text_format(&help, "%s\n\n", command->summary);
    add_examples(&help, command->examples, COUNT_OF(command->examples));

    text_format(&help, "\nUsage: cllatency %s [OPTION]...%s%s\n\n", command->name,
                command->operands ? " " : "", string_or(command->operands, ""));
    arguments_describe(options, &help);
    if (command->remarks)
        text_format(&help, "\n%s", command->remarks);
    return print_and_release(&help, error);
}

static MUST_CHECK bool print_parameters(struct error *error)
{
    struct text help = {0};
    plan_options_list_parameters(&help);
    return print_and_release(&help, error);
}

static MUST_CHECK bool find_command(struct invocation *invocation, const char *name,
                                    const struct command **command)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        *command = commands[i];
        if (string_equal(name, commands[i]->name))
            return true;
        LIST_PUSH(invocation->arena, &names, commands[i]->name);
    }

    return FAIL(invocation->error, ERROR_USAGE, "there is no command '%s'; choose from %s", name,
                strings_join(invocation->arena, &names, ", "));
}

static MUST_CHECK bool invoke(struct invocation *invocation, const struct command *command,
                              struct strings words)
{
    /* Every command takes --help. */
    struct option_tables options = command->options;
    size_t tables = 0;
    while (options.items[tables])
        tables++;
    options.items[tables] = help_option;

    struct arguments *arguments = &invocation->arguments;
    TRY(arguments_parse(invocation->arena, &options, words, command->runs_a_program, arguments,
                        invocation->error));

    if (arguments_value(arguments, "help"))
        return print_help(command, &options, invocation->error);
    if (!command->operands && arguments->operands.count > 0)
        return FAIL(invocation->error, ERROR_USAGE,
                    "%s takes only options, not '%s'; see cllatency %s --help", command->name,
                    arguments->operands.items[0], command->name);

    TRY(command->run(invocation));
    return arena_check(invocation->arena, invocation->error);
}

static MUST_CHECK bool dispatch(struct invocation *invocation, size_t count,
                                const char *const *words)
{
    const char *first = count > 0 ? words[0] : "-";
    if (string_equal(first, "--version")) {
        struct text version = {0};
        text_add(&version, "cllatency " CLLATENCY_VERSION "\n");
        return print_and_release(&version, invocation->error);
    }

    const bool wants_help =
        string_equal(first, "--help") || string_equal(first, "-h") || string_equal(first, "help");
    if (wants_help && count == 1)
        return print_overview(invocation->error);
    if (wants_help && string_equal(words[1], "parameters"))
        return print_parameters(invocation->error);

    const struct command *command = &run_command;
    size_t next = wants_help ? 1 : 0;
    if (next < count && words[next][0] != '-') {
        TRY(find_command(invocation, words[next], &command));
        next++;
    }

    /* `help COMMAND` is `COMMAND --help`. */
    struct strings rest = {0};
    if (wants_help)
        LIST_PUSH(invocation->arena, &rest, "--help");
    for (; next < count; next++)
        LIST_PUSH(invocation->arena, &rest, words[next]);

    return invoke(invocation, command, rest);
}

static int exit_status_of(enum error_kind kind, size_t count, const char *const *words)
{
    if (kind == ERROR_CANCELLED)
        return EXIT_INTERRUPTED;

    /* The words are searched, for a bad one may have ended the parsing before --bisect. */
    for (size_t i = 0; i < count && !string_equal(words[i], "--"); i++)
        if (string_equal(words[i], "--bisect"))
            return EXIT_BISECT_SKIP;

    if (kind == ERROR_NO_DEVICE)
        return EXIT_NO_DEVICE;
    return kind == ERROR_USAGE || kind == ERROR_FILE ? EXIT_USAGE : EXIT_INCOMPLETE;
}

int commands_dispatch(size_t count, const char *const *words)
{
    struct arena arena = {0};
    struct error error = {0};
    struct invocation invocation = {.arena = &arena, .error = &error, .claims.arena = &arena};

    if (!dispatch(&invocation, count, words)) {
        output_tell("%s", error.message);
        invocation.status = exit_status_of(error.kind, count, words);
    }

    arena_release(&arena);
    return invocation.status;
}
