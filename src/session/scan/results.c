#include "base/string.h"
#include "experiments/catalog.h"
#include "session/scan/internal.h"

/* A launch and its wait, as a program without profiling has them. A setting may move either. */
#define VARIABLES_RESULT_ID "sync.each"

static struct results declared_results(struct arena *arena, const struct plan *plan,
                                       const struct device_run *run)
{
    const struct job job = device_run_job(arena, plan, run, JOB_MEASURE, (struct strings){0});
    struct results results = {0};
    FOR_EACH (const char *, name, &plan->experiments) {
        const struct experiment_spec *spec = catalog_find(*name);
        if (!catalog_applies(spec, &run->found.identity))
            continue;

        const struct recording recording = catalog_declare(arena, &job, spec);
        FOR_EACH (const struct measurement, measurement, &recording.measurements)
            LIST_PUSH(arena, &results, measurement->result);
    }
    return results;
}

static void add_last_match(struct arena *arena, const struct results *results, const char *pattern,
                           struct strings *ids)
{
    const char *last = NULL;
    FOR_EACH (const struct result, result, results)
        if (string_matches_glob(result->id, pattern))
            last = result->id;

    if (last && !strings_has(ids, last))
        LIST_PUSH(arena, ids, last);
}

/* With their stand-ins, for only measuring shows which have figures. */
static void add_answers(struct arena *arena, const struct results *results,
                        const struct strings *experiments, struct strings *ids)
{
    FOR_EACH (const char *, name, experiments) {
        const struct experiment_spec *spec = catalog_find(*name);
        char pattern[128];
        for (size_t i = 0; i < COUNT_OF(spec->answers); i++)
            for (const char *rest = spec->answers[i];
                 string_next_item(&rest, ',', pattern, sizeof pattern);)
                add_last_match(arena, results, pattern, ids);
    }
}

static MUST_CHECK bool check_chosen(struct arena *arena, const struct results *results,
                                    const char *chosen, struct error *error)
{
    if (!chosen || results_find(results, chosen))
        return true;

    struct strings ids = {0};
    FOR_EACH (const struct result, result, results)
        LIST_PUSH(arena, &ids, result->id);
    return FAIL(error, ERROR_USAGE,
                "--by %s: these experiments (-e) have no such result; choose from %s", chosen,
                strings_join(arena, &ids, ", "));
}

bool scan_result_ids(struct arena *arena, const struct scan_variant *variant,
                     const struct device_run *run, const char *chosen, struct strings *ids,
                     struct error *error)
{
    const struct results results = declared_results(arena, &variant->plan, run);
    if (results.count > 0)
        TRY(check_chosen(arena, &results, chosen, error));

    const struct strings varied = variant_experiments(arena, variant);
    if (chosen || varied.count == 0)
        add_last_match(arena, &results, string_or(chosen, VARIABLES_RESULT_ID), ids);
    add_answers(arena, &results, &varied, ids);
    add_answers(arena, &results, &variant->plan.experiments, ids);

    FOR_EACH (const struct result, result, &results)
        if (result->role == ROLE_PRIMARY)
            add_last_match(arena, &results, result->id, ids);
    return arena_check(arena, error);
}
