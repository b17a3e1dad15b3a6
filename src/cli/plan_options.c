#include "cli/plan_options.h"

#include <string.h>

#include "base/os/machine.h"
#include "base/string.h"
#include "experiments/catalog.h"

const struct option device_option[] = {
    {"device", 'd', "SELECTOR",
     "its number, gpu, cpu, PCI address, UUID or part of a name; repeatable"},
    {0},
};

const struct option plan_options[] = {
    {"experiments", 'e', "NAME,...", "the experiments to run (all)"},
    {"quick", 0, NULL, "two processes: a first look, too few to compare"},
    {"processes", 0, "N", "fresh processes for each device (10)"},
    {"samples", 0, "N", "launches in each process (1000); other counts scale with it"},
    {"set", 0, "KEY=VALUE", "a parameter from the list below; repeatable"},
    {"timeout", 0, "SECONDS", "how long a worker may show no sign of life (30)"},
    {"budget", 0, "SECONDS", "measuring time for each device; counts shrink to fit (30)"},
    {"pin", 0, "CPUS", "run the workers on these CPUs, as in 2,3 or 0-3"},
    {"label", 0, "TEXT", "a note to keep in the report"},
    {"no-raw", 0, NULL, "leave samples and events out of the report"},
    {0},
};

static MUST_CHECK bool set_assignment(struct invocation *invocation, struct plan *plan,
                                      const char *assignment)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return FAIL(invocation->error, ERROR_USAGE,
                    "--set %s: write EXPERIMENT.PARAMETER=VALUE; cllatency run --help lists them",
                    assignment);
    const char *key =
        arena_format(invocation->arena, "%.*s", (int)(equals - assignment), assignment);
    return plan_set(invocation->arena, plan, key, equals + 1, invocation->error);
}

bool plan_options_read(struct invocation *invocation, struct plan *plan)
{
    static const char *const plain_keys[] = {"processes", "samples", "timeout", "budget"};
    struct arena *arena = invocation->arena;
    const struct arguments *arguments = &invocation->arguments;
    TRY(plan_init(arena, plan, invocation->error));
    plan->selectors = arguments_values(arena, arguments, "device");
    plan->raw = !arguments_value(arguments, "no-raw");
    plan->pin = arguments_value(arguments, "pin");
    TRY(!plan->pin || machine_check_pin(plan->pin, invocation->error));
    if (arguments_value(arguments, "quick"))
        plan->processes = QUICK_PROCESSES;
    const struct strings experiments = arguments_values(arena, arguments, "experiments");
    TRY(experiments.count == 0 ||
        plan_set(arena, plan, "experiments", strings_join(arena, &experiments, ","),
                 invocation->error));
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++) {
        const char *value = arguments_value(arguments, plain_keys[i]);
        TRY(!value || plan_set(arena, plan, plain_keys[i], value, invocation->error));
    }
    const struct strings assignments = arguments_values(arena, arguments, "set");
    FOR_EACH (const char *, assignment, &assignments)
        TRY(set_assignment(invocation, plan, *assignment));
    return plan_finish(arena, plan, invocation->error);
}

static void describe_parameter(struct text *help, const struct parameter *parameter)
{
    enum { HELP_COLUMN = 44 };
    const size_t begin = help->length;
    text_format(help, "    %s=%s", parameter->key, parameter->default_text);
    const size_t width = help->length - begin;
    text_add(help, width < HELP_COLUMN ? "" : "\n");
    text_format(help, "%*s%s\n", (int)(width < HELP_COLUMN ? HELP_COLUMN - width : HELP_COLUMN), "",
                parameter->help);
    if (parameter->type == TYPE_CHOICE)
        text_format(help, "%*sone of %s\n",
                    strlen(parameter->choices) < HELP_COLUMN ? HELP_COLUMN : 6, "",
                    parameter->choices);
}

void plan_options_add_help(struct text *help)
{
    text_add(help, "\nExperiments, and their parameters with the defaults:\n");
    for (size_t i = 0; i < catalog_parameter_count; i++) {
        const struct parameter *parameter = &catalog_parameters[i];
        char group[32];
        string_format(group, sizeof group, "%.*s", (int)strcspn(parameter->key, "."),
                      parameter->key);
        const struct catalog_entry *experiment = catalog_find(group);
        if (i == 0 || !parameter_name_in(&catalog_parameters[i - 1], group))
            text_format(help, "  %s: %s\n", group,
                        experiment ? experiment->question : "for all that use this kernel");
        describe_parameter(help, parameter);
    }
}
