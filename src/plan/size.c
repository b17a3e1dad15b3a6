/* The limits on how much a plan may produce. */
#include "base/number.h"
#include "experiments/catalog.h"
#include "model/report.h"
#include "plan/budget.h"

/* A sample or a stamp, with the copies that analysis makes of it. */
#define BYTES_PER_KEPT_VALUE 14.0
/* A value takes up to 13 bytes, so this keeps the file within its limit in bytes too. */
#define MOST_SAVED_VALUES (0.95 * REPORT_MAX_VALUES)
/* What an experiment adds to a report apart from raw data. */
#define DESCRIPTION_VALUES 1500.0
#define PROCESS_VALUES 150.0

/* Samples and events of one process. */
static double raw_values(const struct plan *plan, const struct properties *values)
{
    double count = 0;
    FOR_EACH (const char *, name, &plan->experiments)
        count += catalog_find(*name)->estimate(values, &(struct speed_profile){0}).values;
    return count;
}

/* Statistics need every sample until the sweep ends, with or without --no-raw. The budget bounds
 * them too, since no device launches faster than this one. */
static double memory_bytes(struct arena *arena, const struct plan *plan)
{
    const struct speed_profile fastest = {NS_PER_US, NS_PER_US, NS_PER_US, 0.01, 0};
    const struct device_plan fitted = budget_fit(arena, plan, "", &fastest);
    const struct properties values = plan_values(arena, plan, &fitted);
    return BYTES_PER_KEPT_VALUE * raw_values(plan, &values) * (double)fitted.processes;
}

bool plan_check_size(struct arena *arena, const struct plan *plan, size_t device_count,
                     struct error *error)
{
    const double bytes = (double)device_count * memory_bytes(arena, plan);
    if (bytes > machine_memory_bytes() / 2)
        return FAIL(error, ERROR_USAGE,
                    "the samples would take about %s GB while they are measured, over half of this "
                    "machine's %s GB; ask for fewer samples, processes or devices",
                    number_rounded(bytes / 1e9).text,
                    number_rounded(machine_memory_bytes() / 1e9).text);

    const double summaries = (double)(device_count * plan->experiments.count) *
                             (DESCRIPTION_VALUES + (double)plan->processes * PROCESS_VALUES);
    double values = summaries;
    if (plan->raw)
        values += (double)(device_count * plan->processes) * raw_values(plan, &plan->parameters);
    if (values > MOST_SAVED_VALUES)
        return FAIL(error, ERROR_USAGE,
                    "the report would hold about %s million values, and a reader takes at most %d "
                    "million; ask for fewer samples, processes or devices%s",
                    number_rounded(values / 1e6).text, REPORT_MAX_VALUES / 1000000,
                    summaries <= MOST_SAVED_VALUES ? ", or for --no-raw" : "");
    return arena_check(arena, error);
}
