#include <math.h>

#include "base/number.h"
#include "experiments/catalog.h"
#include "session/scan/internal.h"

/* No real driver loads and builds much faster. */
#define LEAST_PROCESS_NS (100 * NS_PER_MS)
#define REMEDY "raise --budget, or ask for fewer values, experiments or --processes"

void fitting_share_budget(const struct scan_variants *variants, double budget_ns)
{
    FOR_EACH (struct scan_variant, variant, variants)
        variant->plan.budget_ns = fmax(NS_PER_MS, round(budget_ns / (double)variants->count));
}

bool fitting_check_plans(struct arena *arena, const struct scan_variants *variants,
                         double budget_ns, struct error *error)
{
    const size_t processes = variants->items[0].plan.processes;
    const double least_ns = LEAST_PROCESS_NS * (double)(variants->count * processes);
    if (least_ns > budget_ns)
        return FAIL(error, ERROR_USAGE,
                    "the scan is too large for its budget: %zu variants of %zu processes take %s "
                    "at the least, and have %s; " REMEDY,
                    variants->count, processes, number_duration(least_ns).text,
                    number_duration(budget_ns).text);

    FOR_EACH (const struct scan_variant, variant, variants)
        TRY(plan_check_size(arena, &variant->plan, variants->count, error));
    return true;
}

static MUST_CHECK bool check_fit(const struct plan *plan, const struct device_run *run,
                                 const char *variant, struct error *error)
{
    if (run->plan.processes == plan->processes && run->plan.skipped.count == 0)
        return true;
    return FAIL(error, ERROR_USAGE,
                "the scan is too large for its budget: on %s, %zu processes of %s do not fit into "
                "their share of %s; " REMEDY,
                run->found.identity.name, plan->processes, variant,
                number_duration(plan->budget_ns).text);
}

bool fitting_check_devices(const struct turns *turns, const struct scan_variants *variants,
                           struct error *error)
{
    for (size_t i = 0; i < turns->count; i++)
        FOR_EACH (const struct device_run, run, &turns->sweeps[i]->runs)
            TRY(check_fit(&turns->sweeps[i]->report.plan, run, variants->items[i].name, error));
    return true;
}

static struct properties least_counts(const struct turns *turns, const struct device_run *first)
{
    struct arena *arena = turns->sweeps[0]->arena;
    struct properties least = {0};
    for (size_t i = 0; i < turns->count; i++) {
        const struct device_run *run = sweep_counterpart(turns->sweeps[i], first);
        if (!run)
            continue;

        FOR_EACH (const struct property, count, &run->plan.counts)
            if (catalog_find_parameter(count->key)->use != USE_DERIVED)
                properties_set_number(arena, &least, count->key,
                                      fmin(count->number, properties_number(&least, count->key)));
    }
    return least;
}

/* A variant keeps its own counts where its parameters need larger ones. */
static void adopt_counts(struct arena *arena, const struct plan *plan,
                         const struct properties *counts, struct device_plan *device)
{
    struct device_plan adopted = *device;
    adopted.counts = (struct properties){0};
    properties_set_all(arena, &adopted.counts, &device->counts);
    properties_set_all(arena, &adopted.counts, counts);
    adopted.shrunk |= counts->count > 0;

    const struct properties values = plan_values(arena, plan, &adopted);
    if (!arena->failed && catalog_check(&values, &(struct error){0}))
        *device = adopted;
}

void fitting_equalize(const struct turns *turns)
{
    FOR_EACH (const struct device_run, first, &turns->sweeps[0]->runs) {
        const struct properties counts = least_counts(turns, first);

        for (size_t i = 0; i < turns->count; i++) {
            const struct sweep *sweep = turns->sweeps[i];
            struct device_run *run = sweep_counterpart(sweep, first);
            if (run)
                adopt_counts(sweep->arena, &sweep->report.plan, &counts, &run->plan);
        }
    }
}
