/* Picks the results that are shown first of a device, and those that answer each experiment. */
#include "base/string.h"
#include "compare/collection/internal.h"
#include "experiments/catalog.h"

/* Without figures, that they were withheld says more than that they were never taken. */
static int worth(const struct result *result)
{
    if (!result)
        return 0;
    if (result->status == RESULT_OK)
        return result_has_caveat(result) ? 3 : 4;
    return result->status == RESULT_UNTRUSTED || result->status == RESULT_FAILED ? 2 : 1;
}

static const struct result *last_match(const struct results *results, const char *experiment,
                                       const char *pattern)
{
    const struct result *last = NULL;
    FOR_EACH (const struct result, result, results)
        if (string_equal(result->experiment, experiment) &&
            string_matches_glob(result->id, pattern) && worth(result) >= worth(last))
            last = result;
    return last;
}

static const struct result *find_answer(const struct results *results, const char *experiment,
                                        const char *patterns)
{
    const struct result *best = NULL;
    char pattern[128];
    while (string_next_item(&patterns, ',', pattern, sizeof pattern)) {
        const struct result *match = last_match(results, experiment, pattern);
        if (worth(match) > worth(best))
            best = match;
    }
    return best;
}

static void add_experiment(struct arena *arena, struct device_summary *summary, const char *name)
{
    FOR_EACH (const struct experiment_summary, known, &summary->experiments)
        if (string_equal(known->name, name))
            return;

    const struct results *results = &summary->device->results;
    const struct experiment_spec *spec = catalog_find(name);
    struct experiment_summary experiment = {name, spec ? spec->question : NULL};
    for (size_t i = 0; spec && i < COUNT_OF(experiment.answers); i++)
        experiment.answers[i] = find_answer(results, name, spec->answers[i]);

    /* Parameters may have left the usual answers out, and a later release has more experiments. */
    if (!experiment.answers[0])
        experiment.answers[0] = find_answer(results, name, "*");
    if (experiment.answers[1] == experiment.answers[0])
        experiment.answers[1] = NULL;
    LIST_PUSH(arena, &summary->experiments, experiment);
}

static const struct result *find_headline(const struct device_report *device)
{
    FOR_EACH (const struct result, whole, &device->results)
        if (whole->role == ROLE_PRIMARY && !whole->part_of)
            FOR_EACH (const struct result, part, &device->results)
                if (string_equal(part->part_of, whole->id))
                    return whole;
    return NULL;
}

static const struct result *find_lead(const struct device_report *device)
{
    FOR_EACH (const struct result, result, &device->results)
        if (result->leads && result->status == RESULT_OK)
            return result;
    return NULL;
}

struct device_summary device_summary_of(struct arena *arena, const struct device_report *device)
{
    struct device_summary summary = {device, find_lead(device), find_headline(device)};

    if (summary.lead)
        add_experiment(arena, &summary, summary.lead->experiment);
    if (summary.headline)
        add_experiment(arena, &summary, summary.headline->experiment);
    FOR_EACH (const struct result, result, &device->results)
        add_experiment(arena, &summary, result->experiment);
    FOR_EACH (const struct event_table, table, &device->events)
        add_experiment(arena, &summary, table->experiment);

    if (device_is_trace(device)) {
        summary.trace = trace_totals_of(arena, device);
        summary.trace.answer = trace_answer(arena, device, &summary.trace);
    }
    return summary;
}
