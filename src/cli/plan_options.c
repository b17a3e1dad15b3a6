#include "cli/plan_options.h"

#include <string.h>

#include "base/os/machine.h"
#include "base/string.h"
#include "experiments/catalog.h"
#include "store/workloads.h"

const struct option device_option[] = {
    {"device", 'd', "SELECTOR",
     "its number, gpu, cpu, PCI address, UUID or part of a name; repeatable"},
    {0},
};

const struct option plan_options[] = {
    {"experiments", 'e', "NAME,...",
     "only these; `cllatency help parameters` lists them; also default, all"},
    {"quick", 0, NULL, "two processes: a first look, too few to compare"},
    {"processes", 0, "N", "fresh processes for each device (10)"},
    {"samples", 0, "N", "launches in each process (1000); other counts scale with it"},
    {"set", 0, "KEY=VALUE", "a parameter, as `cllatency help parameters` lists them; repeatable"},
    {"timeout", 0, "SECONDS", "give up on a driver that hangs for this long (30)"},
    {"budget", 0, "SECONDS", "measuring time for each device; counts shrink to fit (30)"},
    {"pin", 0, "CPUS", "measure on these CPUs, as in 2,3 or 0-3"},
    {"label", 0, "TEXT", "a note to keep in the report"},
    {"no-raw", 0, NULL, "leave samples and events out of the report"},
    {0},
};

const struct option workload_options[] = {
    {"workload", 0, "FILE", "measure this loop of OpenCL calls"},
    {"kernel", 0, "FILE[:NAME]", "measure one launch of this kernel, and the wait for it"},
    {"global", 0, "N[,N[,N]]", "the kernel's global size"},
    {"local", 0, "N[,N[,N]]", "its work-group size; without it the driver chooses"},
    {"arg", 0, "NAME=VALUE", "a scalar argument's value, or a buffer's size; repeatable"},
    {"build-options", 0, "TEXT", "options for clBuildProgram"},
    {0},
};

bool workload_options_read(struct invocation *invocation)
{
    const struct arguments *arguments = &invocation->arguments;
    const char *path = arguments_value(arguments, "workload");
    const struct kernel_options kernel = {
        .kernel = arguments_value(arguments, "kernel"),
        .global = arguments_value(arguments, "global"),
        .local = arguments_value(arguments, "local"),
        .build_options = arguments_value(arguments, "build-options"),
        .arguments = arguments_values(invocation->arena, arguments, "arg"),
    };
    struct strings *inputs = &invocation->claims.inputs;
    struct workload *workload = &invocation->workload;

    if (kernel.kernel && path)
        return FAIL(invocation->error, ERROR_USAGE, "give --workload or --kernel, not both");
    if (kernel.kernel)
        return workload_of_kernel(invocation->arena, &kernel, inputs, workload, invocation->error);
    if (kernel.global || kernel.local || kernel.build_options || kernel.arguments.count > 0)
        return FAIL(invocation->error, ERROR_USAGE,
                    "--global, --local, --arg and --build-options go with --kernel");
    return !path || workload_load(invocation->arena, path, inputs, workload, invocation->error);
}

static bool takes_one_value(const struct parameter *parameter)
{
    return parameter && parameter->type <= TYPE_CHOICE;
}

static MUST_CHECK bool set_assignment(struct arena *arena, struct plan *plan,
                                      const char *assignment, struct error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return FAIL(error, ERROR_USAGE,
                    "--set %s: write EXPERIMENT.PARAMETER=VALUE; see cllatency help parameters",
                    assignment);

    const char *key = arena_format(arena, "%.*s", (int)(equals - assignment), assignment);
    if (plan_set(arena, plan, key, equals + 1, error))
        return true;

    if (takes_one_value(catalog_find_parameter(key)) && strchr(equals, ','))
        return FAIL(error, ERROR_USAGE,
                    "%s; to rank several values, use: cllatency scan --vary %s=A,B",
                    arena_copy(arena, error->message), key);
    return false;
}

bool plan_options_read(struct invocation *invocation, struct plan *plan)
{
    struct arena *arena = invocation->arena;
    struct error *error = invocation->error;
    const struct arguments *arguments = &invocation->arguments;
    TRY(plan_init(arena, plan, error));
    if (invocation->workload.format)
        TRY(plan_set_workload(arena, plan, &invocation->workload, error));

    plan->selectors = arguments_values(arena, arguments, "device");
    plan->raw = !arguments_value(arguments, "no-raw");
    plan->pin = arguments_value(arguments, "pin");
    if (plan->pin)
        TRY(machine_check_pin(plan->pin, error));
    if (arguments_value(arguments, "quick"))
        plan->processes = QUICK_PROCESSES;

    const struct strings experiments = arguments_values(arena, arguments, "experiments");
    if (experiments.count > 0)
        TRY(plan_set(arena, plan, "experiments", strings_join(arena, &experiments, ","), error));

    static const char *const plain_keys[] = {"processes", "samples", "timeout", "budget"};
    for (size_t i = 0; i < COUNT_OF(plain_keys); i++) {
        const char *value = arguments_value(arguments, plain_keys[i]);
        if (value)
            TRY(plan_set(arena, plan, plain_keys[i], value, error));
    }

    const struct strings assignments = arguments_values(arena, arguments, "set");
    FOR_EACH (const char *, assignment, &assignments)
        TRY(set_assignment(arena, plan, *assignment, error));
    return plan_finish(arena, plan, error);
}

static void describe_parameter(struct text *help, const struct parameter *parameter)
{
    enum { HELP_COLUMN = 44 };
    char form[256];
    string_format(form, sizeof form, "    %s=%s", parameter->key, parameter->default_text);
    if (strlen(form) < HELP_COLUMN)
        text_format(help, "%-*s%s\n", HELP_COLUMN, form, parameter->help);
    else
        text_format(help, "%s\n%*s%s\n", form, HELP_COLUMN, "", parameter->help);

    if (parameter->type == TYPE_CHOICE) {
        const int indent = strlen(parameter->choices) < HELP_COLUMN ? HELP_COLUMN : 6;
        text_format(help, "%*sone of %s\n", indent, "", parameter->choices);
    }
}

void plan_options_list_parameters(struct text *help)
{
    text_add(help, "The experiments for -e, and their parameters for --set, with the defaults:\n");
    FOR_EACH_PARAMETER (parameter) {
        const struct experiment_spec *owner = catalog_owner(parameter);
        if (!owner)
            text_add(help, "  delay: for all that use this kernel\n");
        else if (parameter == owner->parameters)
            text_format(help, "  %s%s: %s\n", owner->name,
                        owner->is_on_request ? " (on request)" : "", owner->question);

        if (parameter->use != USE_DERIVED)
            describe_parameter(help, parameter);
    }
}
