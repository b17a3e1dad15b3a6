#include "compare/sides/side.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "model/settings.h"

enum { FEWEST_SAMPLES_FOR_A_TAIL = 200 };

struct copying {
    struct arena *arena;
    struct arena scratch;
    const struct side *side;
};

static struct strings copy_strings(struct arena *arena, const struct strings *strings)
{
    struct strings copy = {0};
    FOR_EACH (const char *, string, strings)
        LIST_PUSH(arena, &copy, arena_copy(arena, *string));
    return copy;
}

static struct numbers copy_numbers(struct arena *arena, const struct numbers *numbers)
{
    struct numbers copy = {0};
    LIST_RESERVE(arena, &copy, numbers->count);
    FOR_EACH (const double, number, numbers)
        LIST_PUSH(arena, &copy, *number);
    return copy;
}

/* A time that is not positive is none. */
static struct numbers copy_controls(struct arena *arena, const struct numbers *times_ns)
{
    const struct numbers copy = copy_numbers(arena, times_ns);
    FOR_EACH (double, time_ns, &copy)
        if (*time_ns <= 0)
            *time_ns = NAN;
    return copy;
}

static struct numbers process_controls(struct arena *scratch, const struct processes *processes,
                                       const char *key)
{
    struct numbers times_ns = {0};
    FOR_EACH (const struct process, process, processes)
        LIST_PUSH(scratch, &times_ns, properties_number(&process->controls, key));
    return times_ns;
}

static double control_quantile(struct arena *scratch, const struct numbers *times_ns,
                               double fraction)
{
    const struct numbers sorted = numbers_sorted(scratch, times_ns);
    const double time_ns = quantile_of_sorted(sorted.items, sorted.count, fraction);
    return time_ns > 0 ? time_ns : (double)NAN;
}

static void copy_as_text(struct arena *arena, const struct properties *from, struct properties *to)
{
    FOR_EACH (const struct property, property, from)
        properties_set_text(arena, to, arena_copy(arena, property->key),
                            arena_copy(arena, property_as_text(arena, property)));
}

static const char *spell_parameters(struct arena *scratch, const struct result *result)
{
    struct strings items = {0};
    FOR_EACH (const struct property, parameter, &result->parameters) {
        const char *value = string_or(property_as_text(scratch, parameter), "");
        LIST_PUSH(scratch, &items, arena_format(scratch, "%s=%s", parameter->key, value));
    }
    strings_sort(&items);

    /* Besides what was asked for, these choices of the device's change what is measured. */
    static const char *const choices[] = {"delay_clock", "group_size", HOST_MEMORY_KEY};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *value =
            property_as_text(scratch, properties_find(&result->observed, choices[i]));
        if (value)
            LIST_PUSH(scratch, &items, arena_format(scratch, "observed.%s=%s", choices[i], value));
    }

    /* So does the length of a batch or a chain, for a figure that is of all of it. */
    const char *launches =
        property_as_text(scratch, properties_find(&result->observed, LAUNCHES_KEY));
    if (launches && result->clock == ON_HOST_CLOCK)
        LIST_PUSH(scratch, &items, arena_format(scratch, LAUNCHES_KEY "=%s", launches));

    return strings_join(scratch, &items, " ");
}

static bool is_same_kind(const struct figure_kind *left, const struct figure_kind *right)
{
    return string_equal(left->id, right->id) && string_equal(left->label, right->label) &&
           string_equal(left->experiment, right->experiment) &&
           string_equal(left->part_of, right->part_of) &&
           string_equal(left->parameters, right->parameters) &&
           left->split_varies == right->split_varies && left->is_slope == right->is_slope &&
           left->is_batch == right->is_batch && left->confined == right->confined &&
           left->is_within_primary == right->is_within_primary &&
           left->rests_on_probe == right->rests_on_probe &&
           left->rests_on_delay == right->rests_on_delay && left->clock == right->clock &&
           left->unit == right->unit && left->role == right->role &&
           left->method_version == right->method_version;
}

static bool is_within_primary(const struct results *results, const struct result *result)
{
    while (result && result->role != ROLE_PRIMARY && result->part_of)
        result = results_find(results, result->part_of);
    return result && result->role == ROLE_PRIMARY;
}

/* A lasting copy; or the kind at that position of the last run, if it is the same. */
static const struct figure_kind *intern_kind(struct copying *copying, struct figure_kind kind,
                                             size_t position)
{
    const struct figures *earlier = &copying->side->last_added;
    if (position < earlier->count && is_same_kind(&kind, earlier->items[position].kind))
        return earlier->items[position].kind;

    const char **texts[] = {&kind.id, &kind.label, &kind.experiment, &kind.part_of,
                            &kind.parameters};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_copy(copying->arena, *texts[i]);

    struct figure_kind *copy = arena_alloc(copying->arena, 1, sizeof *copy);
    if (copy)
        *copy = kind;
    return copy;
}

static struct figures copy_figures(struct copying *copying, const struct results *results)
{
    struct strings experiments_with_delay = {0};
    FOR_EACH (const struct result, result, results)
        if (properties_find(&result->observed, "delay_clock") &&
            !strings_has(&experiments_with_delay, result->experiment))
            LIST_PUSH(&copying->scratch, &experiments_with_delay, result->experiment);

    struct figures figures = {0};
    LIST_RESERVE(copying->arena, &figures, results->count);
    FOR_EACH (const struct result, result, results) {
        const struct figure_kind kind = {
            .id = result->id,
            .label = result->label,
            .experiment = result->experiment,
            .part_of = result->part_of,
            .split_varies = result->split_varies,
            .is_within_primary = is_within_primary(results, result),
            .is_slope = string_equal(properties_text(&result->observed, FIT_KEY), "slope"),
            .is_batch = properties_find(&result->observed, LAUNCHES_KEY) != NULL,
            .confined = result->confined,
            .rests_on_probe = result->clock == ON_KERNEL_CLOCK ||
                              properties_find(&result->observed, HOST_MEMORY_KEY),
            .rests_on_delay = strings_has(&experiments_with_delay, result->experiment),
            .clock = result->clock,
            .unit = result->unit,
            .role = result->role,
            .method_version = result->method_version,
            .parameters = spell_parameters(&copying->scratch, result),
        };

        struct figure figure = {
            .kind = intern_kind(copying, kind, figures.count),
            .status = result->status,
            .host_was_late = result_host_was_late(result),
            .has_caveat = result_has_caveat(result),
            .reason = arena_copy(copying->arena, result->reason),
            .fault = arena_copy(copying->arena, result->fault),
            .controls = copy_controls(copying->arena, &result->process_controls),
            .median = result->median,
            .p99 = result->p99,
            .medians = copy_numbers(copying->arena, &result->process_medians),
        };
        if (result->count >= FEWEST_SAMPLES_FOR_A_TAIL * numbers_known(&figure.medians) &&
            numbers_known(&result->process_p99s) > 0)
            figure.tails = copy_numbers(copying->arena, &result->process_p99s);

        if (figure.kind)
            LIST_PUSH(copying->arena, &figures, figure);
    }
    return figures;
}

static struct identity copy_identity(struct arena *arena, struct identity identity)
{
    for (size_t i = 0; i < identity_shape.field_count; i++) {
        const struct field *field = &identity_shape.fields[i];
        if (field->type == FIELD_TEXT || field->type == FIELD_NULLABLE_TEXT) {
            const char **text = field_place(field, &identity);
            *text = arena_copy(arena, *text);
        }
    }
    return identity;
}

static struct properties copy_facts(struct arena *arena, const struct report *report,
                                    const struct device_report *device)
{
    const struct identity *identity = &device->identity;
    const char *const named[][2] = {
        {"driver_version", identity->driver_version},
        {"driver_library", identity->driver_library},
        {"name", identity->name},
        {"platform", identity->platform},
        {"host", report->host.name},
        {"system", report->host.system},
        {"kernel", report->host.kernel},
        {"cpu", report->host.cpu},
        {"governor", report->host.governor},
        {"timestamps", stamp_trust_names[device->timestamps.trust]},
        {"cllatency", properties_text(&report->tool, "version")},
    };

    struct properties facts = {0};
    LIST_RESERVE(arena, &facts, COUNT_OF(named) + device->settings.count);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        properties_set_text(arena, &facts, named[i][0], arena_copy(arena, named[i][1]));
    copy_as_text(arena, &device->settings, &facts);
    return facts;
}

/* A part of a program is other work than the whole of it. */
static void withhold_figures(struct run *run, const char *reason)
{
    FOR_EACH (struct figure, figure, &run->figures) {
        figure->status = RESULT_SKIPPED;
        figure->reason = reason;
    }
}

static struct run copy_run(struct copying *copying, const struct report *report,
                           const struct device_report *device)
{
    struct arena *arena = copying->arena;
    struct run run = {
        .identity = copy_identity(arena, device->identity),
        .position = (size_t)(device - report->devices.items),
        .vendor_id = device->capabilities.vendor_id,
        .is_trace = device_is_trace(device),
        .facts = copy_facts(arena, report, device),
        .variables = settings_as_variables(arena, &device->settings),
        .status = device->status,
        .reason = arena_copy(arena, device->reason),
        .processes = device->processes.count,
        .checked = copy_strings(arena, &device->timestamps.checked),
        .event_step_ns = device->timestamps.step_ns,
        .kernel_step_ns = device->delay.step_ns,
        .delay_ns = device->delay.actual_ns,
        .figures = copy_figures(copying, &device->results),
    };

    if (run.is_trace)
        run.workload = workload_of(arena, device);
    const char *why_partial = workload_why_partial(arena, &run.workload);
    if (run.is_trace && (run.status != DEVICE_OK || why_partial))
        withhold_figures(&run, string_or(run.reason, why_partial));

    struct arena *scratch = &copying->scratch;
    const struct numbers wake_ns = process_controls(scratch, &device->processes, WAKE_KEY);
    const struct numbers allocator_ns =
        process_controls(scratch, &device->processes, ALLOCATOR_KEY);
    run.controls[CONTROL_WAKE] = control_quantile(scratch, &wake_ns, 0.5);
    run.controls[CONTROL_ALLOCATOR] = control_quantile(scratch, &allocator_ns, 0.5);
    run.controls[CONTROL_QUICK_WAKE] = control_quantile(scratch, &wake_ns, 0.2);
    run.controls[CONTROL_SLOW_WAKE] = control_quantile(scratch, &wake_ns, 0.8);
    run.allocator_ns = copy_controls(arena, &allocator_ns);
    return run;
}

void side_add(struct arena *arena, struct side *side, const struct report *report, const char *file)
{
    struct source source = {
        .file = arena_copy(arena, file),
        .fingerprint = report_fingerprint(report),
        .created = arena_copy(arena, report->created),
        .pairing = arena_copy(arena, report->pairing),
        .side = arena_copy(arena, report->side),
        .complete = report->complete,
        .host = arena_copy(arena, string_or(report->host.name, "")),
        .experiments = copy_strings(arena, &report->plan.experiments),
        .selectors = copy_strings(arena, &report->plan.selectors),
        .fixed = copy_strings(arena, &report->plan.fixed),
        .processes = report->plan.processes,
        .samples = report->plan.samples,
        .pin = arena_copy(arena, report->plan.pin),
    };
    copy_as_text(arena, &report->plan.parameters, &source.parameters);

    struct copying copying = {.arena = arena, .side = side};
    FOR_EACH (const struct device_report, device, &report->devices) {
        const struct run run = copy_run(&copying, report, device);
        LIST_PUSH(arena, &source.runs, run);
        side->last_added = run.figures;
    }
    LIST_PUSH(arena, &side->sources, source);

    arena_release_scratch(&copying.scratch, arena);
}

const struct figure *run_find_figure(const struct run *run, const char *id, size_t hint)
{
    for (size_t i = 0; i < run->figures.count; i++) {
        const struct figure *figure = &run->figures.items[(hint + i) % run->figures.count];
        if (string_equal(figure->kind->id, id))
            return figure;
    }
    return NULL;
}

size_t runs_find_partner(const struct runs *runs, const struct run *run)
{
    const char *pairing = run->source->pairing;
    for (size_t i = 0; pairing && i < runs->count; i++)
        if (string_equal(runs->items[i].source->pairing, pairing))
            return i;
    return runs->count;
}

bool figure_is_usable(const struct figure *figure)
{
    return figure->status == RESULT_OK && !figure->host_was_late && !figure->has_caveat &&
           numbers_known(&figure->medians) > 0;
}
