#include "compare/runs.h"

#include <string.h>

#include "analysis/matching.h"
#include "base/quantile.h"
#include "base/string.h"
#include "model/trace.h"

/* Reports and their devices lie in memory in the order in which they were given. */
int runs_compare_position(struct run left, struct run right)
{
    if (left.report != right.report)
        return left.report > right.report ? 1 : -1;
    return (left.device > right.device) - (left.device < right.device);
}

static int compare_age(const void *left_run, const void *right_run)
{
    const struct run *left = left_run;
    const struct run *right = right_run;
    const int order = strcmp(left->report->created, right->report->created);
    return order != 0 ? order : runs_compare_position(*left, *right);
}

/* Rented machines share names, and a CPU has no UUID that would tell them apart. */
static bool is_of_its_host(const struct subject *subject, const struct run *run)
{
    const struct machine *known = &subject->report->host;
    if (!string_equal(known->name, run->report->host.name))
        return false;
    return !string_equal(run->device->identity.type, "cpu") ||
           string_equal(known->cpu, run->report->host.cpu);
}

static bool holds_id(const struct report *report, const char *id)
{
    FOR_EACH (const struct device_report, device, &report->devices)
        if (string_equal(device->identity.id, id))
            return true;
    return false;
}

/* The key also knows a platform that was renamed. Yet a new card in an old slot has it too. */
static bool may_be_renamed(const struct identity *before, const struct identity *after)
{
    struct identity on_old_platform = *after;
    if (string_equal(before->key, after->key))
        on_old_platform.platform = before->platform;
    return matching_may_be_renamed(before, &on_old_platform);
}

/* The subject that the run continues, or NULL. A rename counts only where just one device could
 * have been renamed, and that one is gone. */
static struct subject *find_subject(const struct subjects *subjects, const struct run *run)
{
    const struct identity *identity = &run->device->identity;
    struct subject *renamed = NULL;
    size_t renamed_count = 0;
    FOR_EACH (struct subject, subject, subjects) {
        const struct identity *known = &subject->device->identity;
        if (!is_of_its_host(subject, run))
            continue;
        if (string_equal(known->id, identity->id))
            return subject;

        if (may_be_renamed(known, identity) && !holds_id(run->report, known->id)) {
            renamed = subject;
            renamed_count++;
        }
    }
    return renamed_count == 1 ? renamed : NULL;
}

void subject_add_run(struct arena *arena, struct subject *subject, struct run run)
{
    LIST_PUSH(arena, &subject->runs, run);
    subject->report = run.report;
    subject->device = run.device;
}

struct subjects subjects_by_device(struct arena *arena, const struct reports *reports)
{
    struct runs runs = {0};
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (const struct device_report, device, &report->devices)
            LIST_PUSH(arena, &runs, ((struct run){report, device}));
    LIST_SORT(&runs, compare_age);

    struct subjects subjects = {0};
    FOR_EACH (const struct run, run, &runs) {
        struct subject *subject = find_subject(&subjects, run);
        if (!subject)
            subject = LIST_ADD(arena, &subjects);
        if (subject)
            subject_add_run(arena, subject, *run);
    }
    return arena->failed ? (struct subjects){0} : subjects;
}

bool runs_took_turns(const struct run *left, const struct run *right)
{
    const char *pairing = left->report->pairing;
    return pairing && left->report != right->report &&
           string_equal(pairing, right->report->pairing);
}

const struct run *runs_find_partner(const struct runs *runs, const struct run *run)
{
    FOR_EACH (const struct run, other, runs)
        if (runs_took_turns(run, other))
            return other;
    return NULL;
}

bool runs_are_paired(const struct runs *base, const struct runs *new)
{
    FOR_EACH (const struct run, run, base)
        if (!runs_find_partner(new, run))
            return false;
    return base->count == new->count;
}

/* A selector such as "0" names a position, so it counts only if it chose the device before. */
bool report_selects(const struct report *report, const struct run *earlier)
{
    const struct strings *selectors = &report->plan.selectors;
    const struct strings *before = &earlier->report->plan.selectors;

    bool repeats_the_choice = before->count > 0;
    FOR_EACH (const char *, selector, before)
        repeats_the_choice &= strings_has(selectors, *selector);

    return selectors->count == 0 || repeats_the_choice ||
           matching_any_selector(&earlier->device->identity, SIZE_MAX, selectors);
}

bool result_is_usable(const struct result *result)
{
    return result && result->status == RESULT_OK && result_caveat(result) == CAVEAT_NONE &&
           numbers_known(&result->process_medians) > 0;
}

const struct result *best_result(const struct runs *runs, const char *id)
{
    const struct result *best = NULL;
    FOR_EACH (const struct run, run, runs) {
        const struct result *result = results_find(&run->device->results, id);
        if (result && (result_is_usable(result) || !result_is_usable(best)))
            best = result;
    }
    return best;
}

const struct result *results_find_whole(const struct results *all, const struct result *part)
{
    const struct result *whole = NULL;
    while (part->part_of && (part = results_find(all, part->part_of)))
        whole = part;
    return whole;
}

bool id_is_wanted(const struct strings *patterns, const char *id)
{
    FOR_EACH (const char *, pattern, patterns)
        if (string_matches_glob(id, *pattern))
            return true;
    return patterns->count == 0;
}

const char *trace_deciding_span(const struct device_report *device)
{
    static const char *const ids[] = {TRACE_SPAN, TRACE_STEADY};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const struct result *span = results_find(&device->results, ids[i]);
        if (result_is_usable(span) && span->role == ROLE_PRIMARY)
            return ids[i];
    }
    return NULL;
}

const char *result_why_unusable(struct arena *arena, const struct result *result, const char *when)
{
    if (result->status != RESULT_OK)
        return arena_format(arena, "%s %s: %s", result_status_names[result->status], when,
                            string_or(result->reason, "no reason is given"));
    if (result_host_was_late(result))
        return arena_format(arena, "the host did not stay ahead of the device %s", when);
    if (result_has_caveat(result))
        return arena_format(arena, "the driver's stamps mean something else %s", when);
    return arena_format(arena, "no medians by process %s", when);
}

bool results_are_alike(const struct result *left, const struct result *right)
{
    return left->method_version == right->method_version && left->clock == right->clock &&
           left->unit == right->unit;
}

/* Besides what was asked for, these choices of the device's change what is measured. So does the
 * last, the length of a batch or a chain, for a figure by the host clock, which is of all of it. */
static const char *const choices[] = {"delay_clock", "group_size", HOST_MEMORY_KEY, LAUNCHES_KEY};

static const struct property *choice_of(const struct result *result, size_t choice)
{
    if (string_equal(choices[choice], LAUNCHES_KEY) && result->clock != ON_HOST_CLOCK)
        return NULL;
    return properties_find(&result->observed, choices[choice]);
}

static bool have_same_choices(const struct result *base, const struct result *new)
{
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (!property_values_equal(choice_of(base, i), choice_of(new, i)))
            return false;
    return true;
}

static const char *spell_parameters(struct arena *arena, const struct result *result)
{
    struct strings items = {0};
    FOR_EACH (const struct property, parameter, &result->parameters) {
        const char *value = string_or(property_as_text(arena, parameter), "");
        LIST_PUSH(arena, &items, arena_format(arena, "%s=%s", parameter->key, value));
    }
    strings_sort(&items);

    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        const char *value = property_as_text(arena, choice_of(result, i));
        const char *prefix = string_equal(choices[i], LAUNCHES_KEY) ? "" : "observed.";
        if (value)
            LIST_PUSH(arena, &items, arena_format(arena, "%s%s=%s", prefix, choices[i], value));
    }
    return strings_join(arena, &items, " ");
}

const char *results_difference(struct arena *arena, const struct result *base,
                               const struct result *new)
{
    if (base->method_version != new->method_version)
        return arena_format(arena, "measured by another method: version %zu, then %zu",
                            base->method_version, new->method_version);
    if (!results_are_alike(base, new))
        return arena_format(arena, "on another clock or in another unit: %s %s, then %s %s",
                            result_clock_names[base->clock], result_unit_names[base->unit],
                            result_clock_names[new->clock], result_unit_names[new->unit]);
    if (properties_equal(&base->parameters, &new->parameters) && have_same_choices(base, new))
        return NULL;

    struct arena scratch = {0};
    const char *before = spell_parameters(&scratch, base);
    const char *after = spell_parameters(&scratch, new);
    const char *difference = NULL;
    if (!string_equal(before, after))
        difference = arena_format(arena, "other parameters: %s, then %s", before, after);

    arena_release_scratch(&scratch, arena);
    return difference;
}
