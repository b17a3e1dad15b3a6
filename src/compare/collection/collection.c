#include "compare/collection/collection.h"

#include "compare/collection/internal.h"

static struct factors factors_among(struct arena *arena, const struct reports *reports)
{
    struct runs runs = {0};
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (const struct device_report, device, &report->devices)
            LIST_PUSH(arena, &runs, ((struct run){report, device}));
    return factors_that_vary(arena, &runs);
}

static struct report_summary summarize(struct arena *arena, const struct report *report,
                                       const struct factors *factors)
{
    struct report_summary whole = {report};
    FOR_EACH (const struct device_report, device, &report->devices) {
        struct device_summary summary = device_summary_of(arena, device);
        FOR_EACH (const struct factor, factor, factors)
            LIST_PUSH(arena, &summary.factor_values,
                      factor_value(arena, factor, &(struct run){report, device}));
        LIST_PUSH(arena, &whole.devices, summary);
    }
    return whole;
}

static bool scans_the_driver(const struct subject *subject)
{
    FOR_EACH (const struct factor, factor, &subject->factors)
        if (factor->kind == FACTOR_DRIVER || factor->kind == FACTOR_LIBRARY)
            return true;
    return false;
}

static struct setup_changes find_confounders(struct arena *arena, const struct subject *subject,
                                             const struct variant *variant)
{
    const struct setup_changes changes = setup_changes_between(
        arena, variant_latest(&subject->variants.items[0]), variant_latest(variant));

    struct setup_changes confounders = {0};
    FOR_EACH (const struct setup_change, change, &changes)
        if (!change->is_of_driver || !scans_the_driver(subject))
            LIST_PUSH(arena, &confounders, *change);
    return confounders;
}

static void compare_variants(struct arena *arena, struct subject *subject)
{
    if (subject->variants.count > 1)
        subject->scan = ratio_table_of_variants(arena, subject);

    FOR_EACH (struct variant, variant, &subject->variants) {
        variant->confounders = find_confounders(arena, subject, variant);
        if (variant->runs.count > 1)
            variant->history = history_of(arena, &variant->runs);
    }
}

static struct device_summary *summary_of(const struct collection *collection,
                                         const struct device_report *device)
{
    FOR_EACH (const struct report_summary, report, &collection->reports)
        FOR_EACH (struct device_summary, summary, &report->devices)
            if (summary->device == device)
                return summary;
    return NULL;
}

static void group_runs(struct arena *arena, const struct reports *reports,
                       struct collection *collection)
{
    struct subjects *subjects = &collection->subjects;
    *subjects = subjects_gather(arena, reports);
    subjects_name(arena, subjects);
    if (arena->failed)
        return;

    collection->failed_listings = subjects_find_missing(arena, subjects, reports);

    FOR_EACH (struct subject, subject, subjects) {
        subject->summary = summary_of(collection, subject->device);
        compare_variants(arena, subject);
    }

    collection->fleet = fleet_of(arena, subjects);
    if (subjects->count > 1 && collection->fleet.hosts == 0) {
        collection->primary_results = ratio_table_of_subjects(arena, subjects);
        collection->other_results =
            ratio_table_of_others(arena, subjects, &collection->primary_results);
    }
}

struct collection collection_of(struct arena *arena, const struct reports *reports,
                                bool groups_runs)
{
    struct collection collection = {.factors = factors_among(arena, reports)};
    FOR_EACH (const struct report, report, reports)
        LIST_PUSH(arena, &collection.reports, summarize(arena, report, &collection.factors));

    if (groups_runs && !arena->failed)
        group_runs(arena, reports, &collection);
    return collection;
}
