/* Each device against itself, result by result. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/internal.h"

/* The results on whose medians a device's verdict rests: the first of these that it has. */
enum rank { RANK_CONFINED, RANK_PRIMARY, RANK_SECONDARY, RANK_NONE };

/* A test that found a change, which the rest of a fleet may yet show to be noise. */
struct found_change {
    struct compared_device *device;
    size_t result;
    struct hypothesis_test test;
};

LIST_TYPE(found_changes, struct found_change);

struct comparer {
    struct arena *arena;
    const struct compare_options *options;
    struct found_changes changes;

    /* Of the pair at hand. */
    struct arena scratch;
    const struct pair *pair;
    const char *deciding_span; /* Its id, or NULL. */
    enum rank decisive_rank;
    struct criteria criteria;
    struct numbers host_changes;
    struct compared_device *device;
    struct compared_results *results;
};

static bool is_wanted(const struct comparer *comparer, const char *id)
{
    return id_is_wanted(&comparer->options->only, id);
}

bool pair_rests_on_counts(const struct pair *pair, const struct compare_options *options)
{
    const size_t runs = at_most(pair->base->runs.count, pair->new->runs.count);
    return options->judges_counts && runs < FEWEST_REPLICATES;
}

static enum result_role role_of(const struct comparer *comparer, const struct result *kind)
{
    if (pair_rests_on_counts(comparer->pair, comparer->options))
        return ROLE_INFO;
    if (comparer->deciding_span && !string_equal(kind->id, comparer->deciding_span))
        return ROLE_INFO;
    return kind->role;
}

static enum rank rank_of(const struct comparer *comparer, const struct result *kind)
{
    if (role_of(comparer, kind) == ROLE_INFO || !is_wanted(comparer, kind->id))
        return RANK_NONE;
    if (kind->role == ROLE_SECONDARY)
        return RANK_SECONDARY;
    return kind->confined ? RANK_CONFINED : RANK_PRIMARY;
}

static enum rank find_decisive_rank(struct comparer *comparer, const struct pair *pair)
{
    enum rank first = RANK_SECONDARY;
    FOR_EACH (const struct result, result, &pair->base->device->results) {
        const enum rank rank = rank_of(comparer, result);
        if (rank < first && !find_exclusion(&comparer->scratch, pair, result->id).reason)
            first = rank;
    }
    return first;
}

/* A mended program may well pay more for each of its fewer launches. Only --only, or a trace
 * without any span, lets other results count. */
static const char *find_deciding_span(const struct comparer *comparer, const struct pair *pair)
{
    const char *id = NULL;
    FOR_EACH (const struct run, run, &pair->base->runs)
        id = string_or(trace_deciding_span(run->device), id);
    return comparer->options->only.count == 0 ? id : NULL;
}

static struct compared_result describe(const struct comparer *comparer, const struct result *kind,
                                       enum statistic statistic)
{
    struct compared_result result = compared_result_of(kind, statistic);
    result.role = role_of(comparer, kind);
    result.explains_span = result.role != kind->role;
    return result;
}

static void test_statistic(struct comparer *comparer, const struct result *kind,
                           enum statistic statistic)
{
    struct compared_result result = describe(comparer, kind, statistic);
    result.decisive =
        statistic == STATISTIC_MEDIAN && rank_of(comparer, kind) == comparer->decisive_rank;

    const struct pair *pair = comparer->pair;
    const struct hypothesis_test test = judge_runs(comparer->arena, &pair->base->runs,
                                                   &pair->new->runs, &comparer->criteria, &result);
    if (result.base_values.count == 0)
        return;

    if (result.decisive)
        LIST_PUSH(&comparer->scratch, &comparer->host_changes, test.estimate.host_change);
    if (compared_result_changed(&result) && test.estimate.shift.scale == LOG_SCALE)
        LIST_PUSH(comparer->arena, &comparer->changes,
                  ((struct found_change){comparer->device, comparer->results->count, test}));
    LIST_PUSH(comparer->arena, comparer->results, result);
}

static void compare_result(struct comparer *comparer, const struct result *own)
{
    const struct result *base = best_result(&comparer->pair->base->runs, own->id);
    const struct result *kind = base ? base : own;

    const struct exclusion exclusion = find_exclusion(comparer->arena, comparer->pair, kind->id);
    if (exclusion.reason) {
        struct compared_result result = describe(comparer, kind, STATISTIC_MEDIAN);
        result.verdict = exclusion.verdict;
        result.reason = exclusion.reason;
        result.decisive =
            exclusion.is_mismatch && rank_of(comparer, kind) <= comparer->decisive_rank;
        LIST_PUSH(comparer->arena, comparer->results, result);
    } else {
        test_statistic(comparer, kind, STATISTIC_MEDIAN);
        test_statistic(comparer, kind, STATISTIC_P99);
    }
}

/* Those of the subject's results that have not been compared yet, from its latest run back. */
static void compare_results(struct comparer *comparer, const struct subject *subject)
{
    for (size_t age = 0; age < subject->runs.count; age++) {
        const struct run *run = &subject->runs.items[subject->runs.count - 1 - age];
        const bool is_first_run = comparer->results->count == 0;

        FOR_EACH (const struct result, own, &run->device->results)
            if (is_first_run ||
                !compared_results_find(comparer->results, own->id, STATISTIC_MEDIAN))
                compare_result(comparer, own);
    }
}

/* Whether a wanted part of `whole` was let off because the whole did not follow it. */
static bool excuses_a_part(const struct comparer *comparer, const struct compared_result *whole)
{
    FOR_EACH (const struct result, own, &comparer->pair->base->device->results) {
        const struct compared_result *part =
            phases_find_part(comparer->results, own, whole->id, whole->statistic);
        const bool is_excused =
            part && part->verdict == VERDICT_NOT_COMPARED && !isnan(part->delta);
        if (is_excused && is_wanted(comparer, part->id))
            return !verdict_is_bad(whole->verdict);
    }
    return false;
}

/* This comes last, for a part cannot be judged without its whole and its siblings. */
static void drop_unwanted(struct comparer *comparer)
{
    struct compared_results kept = {0};
    FOR_EACH (const struct compared_result, result, comparer->results)
        if (is_wanted(comparer, result->id) || excuses_a_part(comparer, result))
            LIST_PUSH(&comparer->scratch, &kept, *result);

    comparer->results->count = 0;
    FOR_EACH (const struct compared_result, result, &kept)
        LIST_PUSH(comparer->arena, comparer->results, *result);
}

/* A list that grew by doubling would take a fleet several times the memory. */
static void reserve_results(struct comparer *comparer, const struct device_report *base)
{
    size_t expected = base->results.count;
    FOR_EACH (const struct result, own, &base->results)
        expected += result_has_tails(own);
    LIST_RESERVE(comparer->arena, comparer->results, expected);
}

static double rounded_ratio(double logarithm)
{
    return round(1e3 * exp(logarithm)) / 1e3;
}

/* It changed as much as it did around the decisive results. */
static void describe_host(struct comparer *comparer, struct compared_device *device)
{
    static const char *const keys[] = {WAKE_KEY, ALLOCATOR_KEY};
    const struct pair *pair = comparer->pair;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const double change =
            control_change(&comparer->scratch, &pair->base->runs, &pair->new->runs, keys[i]);
        properties_set_number(comparer->arena, &device->host_controls, keys[i],
                              rounded_ratio(change));
    }
    device->host_ratio = rounded_ratio(numbers_median(&comparer->scratch, &comparer->host_changes));
}

static void compare_pair(struct comparer *comparer, const struct pair *pair,
                         struct compared_device *device)
{
    comparer->pair = pair;
    comparer->deciding_span = find_deciding_span(comparer, pair);
    comparer->decisive_rank = find_decisive_rank(comparer, pair);
    comparer->device = device;
    comparer->results = &device->results;
    comparer->host_changes = (struct numbers){0};

    reserve_results(comparer, pair->base->device);
    if (comparer->options->judges_counts)
        counts_compare(comparer->arena, pair, comparer->options, comparer->results);
    compare_results(comparer, pair->base);
    compare_results(comparer, pair->new);

    describe_host(comparer, device);
    device->rests_on_one_core = comparer->decisive_rank == RANK_CONFINED;
    arena_release_scratch(&comparer->scratch, comparer->arena);
}

/* Among a fleet's thousands of variances a few are far too small by luck. So a device is taken to
 * be at least as noisy as is usual for its model. */
static void pool_variances(struct comparer *comparer, const struct compared_devices *devices)
{
    struct usual_variances cache = {0};
    FOR_EACH (struct found_change, change, &comparer->changes) {
        if (comparer->arena->failed)
            return;

        struct compared_result *result = &change->device->results.items[change->result];
        struct compared_result rejudged = *result;
        shift_raise_variance(
            &change->test.estimate.shift,
            fleet_usual_variance(comparer->arena, devices, change->device->name, result, &cache));
        judge(&change->test, &rejudged);

        rejudged.variance = result->variance;
        *result = rejudged;
    }
}

static void relate_parts(struct comparer *comparer, const struct pair *pair,
                         struct compared_device *device)
{
    comparer->pair = pair;
    comparer->results = &device->results;
    phases_excuse_moved_time(comparer->arena, &pair->base->device->results, &device->results);
    if (comparer->options->only.count > 0)
        drop_unwanted(comparer);

    device->moved_most = phases_moved_most(&pair->base->device->results, &device->results);
    arena_release_scratch(&comparer->scratch, comparer->arena);
}

void pairs_compare(struct arena *arena, const struct pairs *pairs,
                   const struct compare_options *options, struct compared_devices *devices)
{
    struct comparer comparer = {.arena = arena, .options = options};
    FOR_EACH (const struct pair, pair, pairs) {
        comparer.criteria =
            criteria_for(pair->base->device, &options->only, options->threshold, pairs->count);
        comparer.criteria.may_grow = options->may_measure_more;
        compare_pair(&comparer, pair, &devices->items[pair->position]);
    }
    pool_variances(&comparer, devices);

    FOR_EACH (const struct pair, pair, pairs)
        relate_parts(&comparer, pair, &devices->items[pair->position]);
}
