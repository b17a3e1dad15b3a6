/* Each device against itself, result by result. */
#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"
#include "compare/internal.h"
#include "model/trace.h"

/* Windows' clock steps by this much, and reading any clock takes a good part of it. */
#define HOST_FLOOR_NS 100.0
#define RATIO_FLOOR 0.01
/* A share of a core moves by this much with what the scheduler does. */
#define HOST_RATIO_FLOOR 0.2
/* No allocation is smaller. */
#define BYTES_FLOOR 16.0
/* A slope is read over at least this many steps of its x. */
#define SLOPE_BASELINE 4096.0
/* A part that moves by less than this share of its whole slows nothing that anybody waits for. */
#define LEAST_SHARE_OF_WHOLE 0.02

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
    size_t decisive_tests; /* Over all pairs: the sizes of the families that share an error rate. */
    size_t other_tests;
    struct found_changes changes;

    /* Of the pair at hand. */
    struct arena scratch;
    const struct pair *pair;
    const char *deciding_span; /* Its id, or NULL. */
    enum rank decisive_rank;
    struct drift drift;
    struct numbers host_changes;
    struct compared_device *device;
    struct compared_results *results;
};

static bool is_wanted(const struct comparer *comparer, const char *id)
{
    FOR_EACH (const char *, pattern, &comparer->options->only)
        if (string_matches_glob(id, *pattern))
            return true;
    return comparer->options->only.count == 0;
}

static enum result_role role_of(const struct comparer *comparer, const struct result *kind)
{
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
    static const char *const ids[] = {TRACE_SPAN, TRACE_STEADY};
    if (comparer->options->only.count > 0)
        return NULL;

    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const struct result *span = best_result(pair->base, ids[i]);
        if (span && result_is_usable(span) && span->role == ROLE_PRIMARY)
            return ids[i];
    }
    return NULL;
}

static void take_up(struct comparer *comparer, const struct pair *pair)
{
    comparer->pair = pair;
    comparer->deciding_span = find_deciding_span(comparer, pair);
    comparer->decisive_rank = find_decisive_rank(comparer, pair);
}

static void count_tests(struct comparer *comparer, const struct pair *pair)
{
    take_up(comparer, pair);
    FOR_EACH (const struct result, figure, &pair->base->device->results) {
        const enum rank rank = rank_of(comparer, figure);
        if (figure->status != RESULT_OK || rank == RANK_NONE)
            continue;

        if (rank == comparer->decisive_rank)
            comparer->decisive_tests++;
        else
            comparer->other_tests++;
        if (result_has_tails(figure))
            comparer->other_tests++;
    }
}

static double bonferroni_alpha(const struct comparer *comparer,
                               const struct compared_result *result)
{
    if (result->decisive)
        return DECISIVE_ERROR_RATE / fmax(1, (double)comparer->decisive_tests);
    return OTHERS_ERROR_RATE / fmax(1, (double)comparer->other_tests);
}

double clock_floor(const struct device_report *base, const struct device_report *new,
                   const struct result *kind)
{
    if (kind->unit == UNIT_RATIO)
        return kind->clock == ON_HOST_CLOCK ? HOST_RATIO_FLOOR : RATIO_FLOOR;
    if (kind->unit == UNIT_BYTES)
        return BYTES_FLOOR;

    double floor_ns = HOST_FLOOR_NS;
    if (kind->clock == ON_EVENT_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->timestamps.step_ns, new->timestamps.step_ns));
    if (kind->clock == ON_KERNEL_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->delay.step_ns, new->delay.step_ns));

    return result_is_slope(kind) ? floor_ns / SLOPE_BASELINE : floor_ns;
}

/* NaN for a result that is no part. The smaller side counts, so that the sides may be swapped. */
static double part_floor(const struct comparer *comparer, const struct result *kind)
{
    const struct result *base = phases_find_whole(&comparer->pair->base->device->results, kind);
    const struct result *new = phases_find_whole(&comparer->pair->new->device->results, kind);
    if (!base || !new)
        return NAN;
    return fmin(LEAST_SHARE_OF_WHOLE, comparer->options->threshold) *
           fmin(base->median, new->median);
}

/* Such a change is shown, with the reason why it does not count. */
static void explain_floor(const struct comparer *comparer, const struct result *kind,
                          struct compared_result *result)
{
    const double threshold = comparer->options->threshold;
    const bool has_moved =
        result->judged_low > 1 + threshold || result->judged_high < 1 / (1 + threshold);
    if (result->verdict != VERDICT_UNCHANGED || !has_moved)
        return;

    const struct pair *pair = comparer->pair;
    const bool is_within_step =
        fabs(result->delta) <= clock_floor(pair->base->device, pair->new->device, kind);
    if (is_within_step && result->decisive)
        result->reason = "it moved by no more than its clock can tell";
    if (!is_within_step && !isnan(part_floor(comparer, kind)))
        result->reason = arena_format(comparer->arena, "it moved by %s, which is under 2%% of %s",
                                      number_duration(fabs(result->delta)).text,
                                      phases_find_whole(&pair->base->device->results, kind)->id);
}

struct compared_result compared_result_of(const struct result *kind, enum statistic statistic)
{
    struct compared_result result;
    shape_clear(&compared_result_shape, &result);

    result.id = kind->id;
    result.label = string_or(kind->label, kind->id);
    result.experiment = kind->experiment;
    result.statistic = statistic;
    result.role = kind->role;
    result.clock = kind->clock;
    result.unit = kind->unit;
    result.resolution = result.variance = NAN;
    return result;
}

static struct compared_result describe(const struct comparer *comparer, const struct result *kind,
                                       enum statistic statistic)
{
    struct compared_result result = compared_result_of(kind, statistic);
    result.role = role_of(comparer, kind);
    result.explains_span = result.role != kind->role;
    return result;
}

/* Peers cannot show a change that they share, so they only ever settle that a result has moved. */
static void retest_among_peers(struct comparer *comparer, struct evidence evidence,
                               struct hypothesis_test *test, struct compared_result *result)
{
    if (result->verdict != VERDICT_INCONCLUSIVE || comparer->pair->is_paired ||
        !peers_use_as_controls(&comparer->scratch, &evidence))
        return;

    struct hypothesis_test among_peers = *test;
    among_peers.estimate = estimate_against_peers(&comparer->scratch, comparer->pair, &evidence);
    among_peers.estimate.calibration = test->estimate.calibration;
    struct compared_result retested = *result;
    judge(&among_peers, &retested);

    /* If it was the peers that moved, the result itself has not gone the same way. */
    const double share_measured = log(retested.ratio) / log(retested.judged_ratio);
    if (compared_result_changed(&retested) && share_measured > 0.5) {
        *test = among_peers;
        *result = retested;
        result->reason = "held against like results of the same processes";
    }
}

static void test_statistic(struct comparer *comparer, const struct result *kind,
                           enum statistic statistic)
{
    struct arena *scratch = &comparer->scratch;
    const struct pair *pair = comparer->pair;

    const struct evidence evidence = evidence_gather(scratch, pair, kind, statistic);
    if (evidence.base.runs.count == 0 || evidence.new.runs.count == 0)
        return;

    struct compared_result result = describe(comparer, kind, statistic);
    result.decisive =
        statistic == STATISTIC_MEDIAN && rank_of(comparer, kind) == comparer->decisive_rank;
    result.base = numbers_median(scratch, &evidence.base.figures);
    result.new = numbers_median(scratch, &evidence.new.figures);
    result.base_values = series_pooled(comparer->arena, &evidence.base);
    result.new_values = series_pooled(comparer->arena, &evidence.new);

    struct estimate estimate = estimate_change(scratch, pair, &comparer->drift, &evidence);
    if (estimate.replicates < FEWEST_REPLICATES &&
        string_equal(kind->id, comparer->deciding_span) &&
        workload_has_changed(&comparer->device->workload))
        estimate = estimate_from_few_spans(&evidence);

    struct hypothesis_test test = {
        .estimate = estimate,
        .threshold = comparer->options->threshold,
        .floor = fmax(clock_floor(pair->base->device, pair->new->device, kind),
                      part_floor(comparer, kind)),
        .alpha = bonferroni_alpha(comparer, &result),
        .analyses = pair->is_paired || comparer->options->may_measure_more ? MOST_ANALYSES : 1,
    };
    judge(&test, &result);
    explain_floor(comparer, kind, &result);
    if (result.decisive)
        LIST_PUSH(scratch, &comparer->host_changes, test.estimate.host_change);
    retest_among_peers(comparer, evidence, &test, &result);

    if (statistic == STATISTIC_MEDIAN && result.role == ROLE_PRIMARY) {
        const struct shift measured = estimate_as_measured(scratch, &evidence);
        result.has_doubled = judge_has_doubled(&test, &measured);
    }

    if (compared_result_changed(&result) && test.estimate.shift.scale == LOG_SCALE)
        LIST_PUSH(comparer->arena, &comparer->changes,
                  ((struct found_change){comparer->device, comparer->results->count, test}));
    LIST_PUSH(comparer->arena, comparer->results, result);
}

static void compare_figure(struct comparer *comparer, const struct result *figure)
{
    const struct result *base = best_result(comparer->pair->base, figure->id);
    const struct result *kind = base ? base : figure;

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

/* Those of the subject's figures that have no result yet, from its latest run back. */
static void compare_figures(struct comparer *comparer, const struct subject *subject)
{
    for (size_t age = 0; age < subject->runs.count; age++) {
        const struct run *run = &subject->runs.items[subject->runs.count - 1 - age];
        const bool is_first_run = comparer->results->count == 0;

        FOR_EACH (const struct result, figure, &run->device->results)
            if (is_first_run ||
                !compared_results_find(comparer->results, figure->id, STATISTIC_MEDIAN))
                compare_figure(comparer, figure);
    }
}

/* Whether a wanted part of `whole` was let off because the whole did not follow it. */
static bool excuses_a_part(const struct comparer *comparer, const struct compared_result *whole)
{
    FOR_EACH (const struct result, figure, &comparer->pair->base->device->results) {
        const struct compared_result *part =
            phases_find_part(comparer->results, figure, whole->id, whole->statistic);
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
    FOR_EACH (const struct result, figure, &base->results)
        expected += result_has_tails(figure);
    LIST_RESERVE(comparer->arena, comparer->results, expected);
}

static double rounded_ratio(double logarithm)
{
    return round(1e3 * exp(logarithm)) / 1e3;
}

/* It changed as much as it did around the decisive results. */
static void describe_host(struct comparer *comparer, struct compared_device *device)
{
    const double *of_control = comparer->drift.of_control;
    properties_set_number(comparer->arena, &device->host_controls, WAKE_KEY,
                          rounded_ratio(of_control[CONTROL_WAKE]));
    properties_set_number(comparer->arena, &device->host_controls, ALLOCATOR_KEY,
                          rounded_ratio(of_control[CONTROL_ALLOCATOR]));
    device->host_ratio = rounded_ratio(numbers_median(&comparer->scratch, &comparer->host_changes));
}

static void compare_pair(struct comparer *comparer, const struct pair *pair,
                         struct compared_device *device)
{
    take_up(comparer, pair);
    comparer->device = device;
    comparer->results = &device->results;
    comparer->drift = drift_between(&comparer->scratch, pair);
    comparer->host_changes = (struct numbers){0};

    reserve_results(comparer, pair->base->device);
    compare_figures(comparer, pair->base);
    compare_figures(comparer, pair->new);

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
    FOR_EACH (const struct pair, pair, pairs)
        count_tests(&comparer, pair);

    FOR_EACH (const struct pair, pair, pairs)
        compare_pair(&comparer, pair, &devices->items[pair->position]);
    pool_variances(&comparer, devices);

    FOR_EACH (const struct pair, pair, pairs)
        relate_parts(&comparer, pair, &devices->items[pair->position]);
}
