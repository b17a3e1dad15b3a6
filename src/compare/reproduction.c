#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "compare/internal.h"
#include "experiments/catalog.h"
#include "model/settings.h"
#include "plan/planner.h"
#include "workload/workload.h"

#define BASE_FOLDER "base/"
#define NEW_FOLDER "new/"
#define WORKLOAD_FILE "workload.json"

static void add_option(struct arena *arena, struct strings *words, const char *name,
                       const char *value)
{
    LIST_PUSH(arena, words, name);
    LIST_PUSH(arena, words, value);
}

static struct strings variables_of(struct arena *arena, const struct subject *side)
{
    return settings_as_variables(arena, &side->device->settings);
}

static struct strings begin_command(struct arena *arena, struct strings variables,
                                    const char *command)
{
    struct strings words = {0};
    if (variables.count > 0)
        LIST_PUSH(arena, &words, "env");
    FOR_EACH (const char *, variable, &variables)
        LIST_PUSH(arena, &words, *variable);

    add_option(arena, &words, "cllatency", command);
    return words;
}

static void add_plan(struct arena *arena, const struct plan *plan, struct strings *words)
{
    add_option(arena, words, "-e", strings_join(arena, &plan->experiments, ","));
    if (plan->workload.format)
        add_option(arena, words, "--workload", WORKLOAD_FILE);
    if (plan->processes != DEFAULT_PROCESSES)
        add_option(arena, words, "--processes", arena_format(arena, "%zu", plan->processes));
    if (plan->samples != DEFAULT_SAMPLES)
        add_option(arena, words, "--samples", arena_format(arena, "%zu", plan->samples));
    if (plan->pin)
        add_option(arena, words, "--pin", plan->pin);

    FOR_EACH (const char *, key, &plan->fixed) {
        const struct parameter *parameter = catalog_find_parameter(*key);
        const char *value = property_as_text(arena, properties_find(&plan->parameters, *key));
        if (parameter && value)
            add_option(arena, words, "--set",
                       arena_format(arena, "%s=%s%s", *key, value,
                                    parameter->type == TYPE_DURATION ? "ns" : ""));
    }
}

static void add_device_and_plan(struct arena *arena, const struct subject *side,
                                struct strings *words)
{
    const struct identity *device = &side->device->identity;
    const bool is_cpu_or_gpu = string_list_has("cpu,gpu", ',', device->type);
    add_option(arena, words, "-d", is_cpu_or_gpu ? device->type : device->name);
    add_plan(arena, &side->report->plan, words);
}

static void add_judging(struct arena *arena, const struct compare_options *options,
                        struct strings *words)
{
    if (options->threshold != DEFAULT_THRESHOLD)
        add_option(arena, words, "--threshold",
                   arena_copy(arena, number_exact(round(options->threshold * 1e8) / 1e6).text));
    if (options->judges_counts)
        LIST_PUSH(arena, words, "--counts");
    FOR_EACH (const char *, pattern, &options->only)
        add_option(arena, words, "--only", *pattern);
}

static const char *name_driver(struct arena *arena, const struct subject *side)
{
    return arena_format(arena, "With driver %s of %s", side->device->identity.driver_version,
                        side->device->identity.name);
}

/* `check` repeats the counts too, to which the baseline's plan may have shrunk. */
static struct steps check_steps(struct arena *arena, const struct subject *base,
                                const struct subject *new, const struct compare_options *options)
{
    struct step first = {name_driver(arena, base),
                         begin_command(arena, variables_of(arena, base), "run")};
    add_device_and_plan(arena, base, &first.words);
    add_option(arena, &first.words, "-o", BASE_FOLDER);

    struct step second = {name_driver(arena, new),
                          begin_command(arena, variables_of(arena, new), "check")};
    LIST_PUSH(arena, &second.words, BASE_FOLDER);
    if (workload_first_file(&base->report->plan.workload))
        add_option(arena, &second.words, "--workload", WORKLOAD_FILE);
    add_judging(arena, options, &second.words);
    if (options->pairs.count > 0)
        add_option(
            arena, &second.words, "--pair",
            arena_format(arena, "%s=%s", base->device->identity.name, new->device->identity.name));

    struct steps steps = {0};
    LIST_PUSH(arena, &steps, first);
    LIST_PUSH(arena, &steps, second);
    return steps;
}

static struct step trace_step(struct arena *arena, const struct subject *side, const char *folder)
{
    struct step step = {arena_format(arena, "%s, five times or more", name_driver(arena, side)),
                        begin_command(arena, variables_of(arena, side), "trace")};
    add_option(arena, &step.words, "-o", folder);
    add_option(arena, &step.words, "--", PROGRAM_PLACEHOLDER);
    return step;
}

static struct steps trace_steps(struct arena *arena, const struct subject *base,
                                const struct subject *new, const struct compare_options *options)
{
    struct step last = {.words = begin_command(arena, (struct strings){0}, "compare")};
    add_option(arena, &last.words, BASE_FOLDER, NEW_FOLDER);
    add_judging(arena, options, &last.words);

    struct steps steps = {0};
    LIST_PUSH(arena, &steps, trace_step(arena, base, BASE_FOLDER));
    LIST_PUSH(arena, &steps, trace_step(arena, new, NEW_FOLDER));
    LIST_PUSH(arena, &steps, last);
    return steps;
}

/* Reports do not keep the variables that chose the drivers. */
static struct steps ab_steps(struct arena *arena, const struct comparison *comparison,
                             const struct subject *base, const struct subject *new,
                             const struct compare_options *options)
{
    struct step step = {arena_format(arena, "With %s on side a, and %s on side b",
                                     base->device->identity.driver_version,
                                     new->device->identity.driver_version),
                        begin_command(arena, (struct strings){0}, "ab")};
    const struct strings before = variables_of(arena, base);
    const struct strings after = variables_of(arena, new);
    FOR_EACH (const char *, variable, &before)
        add_option(arena, &step.words, "--a", *variable);
    FOR_EACH (const char *, variable, &after)
        add_option(arena, &step.words, "--b", *variable);
    add_judging(arena, options, &step.words);
    if (comparison->is_of_commands) {
        step.remark = NULL;
        add_option(arena, &step.words, "--a-command", PROGRAM_PLACEHOLDER);
        add_option(arena, &step.words, "--b-command", PROGRAM_PLACEHOLDER);
    } else if (string_equal(base->device->identity.id, PROGRAM_EXPERIMENT)) {
        add_option(arena, &step.words, "--", PROGRAM_PLACEHOLDER);
    } else {
        add_device_and_plan(arena, base, &step.words);
    }

    struct steps steps = {0};
    LIST_PUSH(arena, &steps, step);
    return steps;
}

static struct step export_step(struct arena *arena, const char *remark, const char *input,
                               const char *format, const char *output)
{
    struct step step = {remark, begin_command(arena, (struct strings){0}, "report")};
    LIST_PUSH(arena, &step.words, input);
    add_option(arena, &step.words, "--format", format);
    add_option(arena, &step.words, "-o", output);
    return step;
}

/* A driver's makers can build the C file, and then need neither the program nor cllatency. */
static struct steps with_workload(struct arena *arena, const struct subject *side,
                                  struct steps measuring)
{
    const bool was_played = side->report->plan.workload.format != NULL;
    struct steps steps = {0};
    if (was_played)
        LIST_PUSH(arena, &steps,
                  export_step(arena, "The workload is in each report", "REPORT", "workload",
                              WORKLOAD_FILE));
    FOR_EACH (const struct step, step, &measuring)
        LIST_PUSH(arena, &steps, *step);

    if (was_played || side->device->workload.format)
        LIST_PUSH(arena, &steps,
                  export_step(arena, "The same loop as one C file, which needs only OpenCL",
                              was_played ? WORKLOAD_FILE : "TRACE", "c", "loop.c"));
    return steps;
}

struct steps reproduction_of(struct arena *arena, const struct pairs *pairs,
                             const struct compare_options *options,
                             const struct comparison *comparison)
{
    const struct pair *worst = pairs->items;
    FOR_EACH (const struct pair, pair, pairs)
        if (comparison->devices.items[pair->position].verdict == VERDICT_REGRESSED)
            worst = pair;
    if (!worst)
        return (struct steps){0};

    const struct subject *base = worst->base;
    const struct subject *new = worst->new;
    if (device_is_trace(base->device))
        return with_workload(arena, base, trace_steps(arena, base, new, options));
    if (runs_are_paired(&base->runs, &new->runs) ||
        string_equal(base->device->identity.id, PROGRAM_EXPERIMENT))
        return with_workload(arena, base, ab_steps(arena, comparison, base, new, options));
    return with_workload(arena, base, check_steps(arena, base, new, options));
}
