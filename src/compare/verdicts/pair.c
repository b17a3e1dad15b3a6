#include "compare/verdicts/pair.h"

#include <math.h>

#include "base/string.h"
#include "compare/verdicts/judge.h"
#include "compare/verdicts/obstacles.h"
#include "compare/verdicts/phases.h"

/* Windows' clock steps by this much, and reading any clock takes a good part of it. */
#define HOST_FLOOR_NS 100.0
#define RATIO_FLOOR 0.01
/* A slope is read over at least this many steps of its x. */
#define SLOPE_BASELINE 4096.0

struct comparer {
    struct arena *arena;
    const struct compare_options *options;
    size_t primary_tests; /* Over all pairs: the sizes of the families that share an error rate. */
    size_t secondary_tests;

    /* Of the pair at hand. */
    struct arena scratch;
    const struct pair *pair;
    struct host_drift drift;
    struct compared_results *results;
};

static bool is_wanted(const struct comparer *comparer, const char *id)
{
    FOR_EACH (const char *, pattern, &comparer->options->only)
        if (string_matches_glob(id, *pattern))
            return true;
    return comparer->options->only.count == 0;
}

static void count_tests(struct comparer *comparer, const struct run *base)
{
    FOR_EACH (const struct figure, figure, &base->figures) {
        if (figure->status != RESULT_OK || figure->kind->role == ROLE_INFO ||
            !is_wanted(comparer, figure->kind->id))
            continue;

        if (figure->kind->role == ROLE_PRIMARY)
            comparer->primary_tests++;
        else
            comparer->secondary_tests++;
        if (figure->tails.count > 0)
            comparer->secondary_tests++;
    }
}

static double bonferroni_alpha(const struct comparer *comparer,
                               const struct compared_result *result)
{
    if (result->role == ROLE_PRIMARY && result->statistic == STATISTIC_MEDIAN)
        return PRIMARY_ERROR_RATE / fmax(1, (double)comparer->primary_tests);
    return SECONDARY_ERROR_RATE / fmax(1, (double)comparer->secondary_tests);
}

/* The least change that the result's clock can show. */
static double floor_of(const struct run *base, const struct run *new,
                       const struct figure_kind *kind)
{
    if (kind->unit == UNIT_RATIO)
        return RATIO_FLOOR;

    double floor_ns = HOST_FLOOR_NS;
    if (kind->clock == ON_EVENT_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->event_step_ns, new->event_step_ns));
    if (kind->clock == ON_KERNEL_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->kernel_step_ns, new->kernel_step_ns));

    return kind->is_slope ? floor_ns / SLOPE_BASELINE : floor_ns;
}

static struct allowance allowance_of(const struct comparer *comparer,
                                     const struct figure_kind *kind, enum statistic statistic)
{
    if (comparer->options->took_turns)
        return allowance_for_delay(&comparer->drift, kind);
    return allowance_for_host(&comparer->drift, comparer->pair->base->latest, kind,
                              statistic == STATISTIC_P99);
}

/* The statistic in each process, from every run that measured the same thing. */
static struct number_lists replicates_by_run(struct comparer *comparer,
                                             const struct subject *subject,
                                             const struct figure_kind *kind,
                                             enum statistic statistic)
{
    /* Results come in the order of the figures, and some figures give two. */
    const size_t hint = comparer->results->count * 3 / 4;

    struct number_lists runs = {0};
    FOR_EACH (const struct run, run, &subject->runs) {
        const struct figure *figure = run_find_figure(run, kind->id, hint);
        if (!figure || !figure_is_usable(figure) ||
            obstacle_between_kinds(&comparer->scratch, kind, figure->kind))
            continue;

        const struct numbers values = statistic == STATISTIC_P99 ? figure->tails : figure->medians;
        if (values.count > 0)
            LIST_PUSH(&comparer->scratch, &runs, values);
    }
    return runs;
}

static struct compared_result describe(const struct figure_kind *kind, enum statistic statistic)
{
    struct compared_result result;
    shape_clear(&compared_result_shape, &result);

    result.id = kind->id;
    result.label = string_or(kind->label, kind->id);
    result.statistic = statistic;
    result.role = kind->role;
    result.clock = kind->clock;
    result.unit = kind->unit;
    return result;
}

static void test_statistic(struct comparer *comparer, const struct figure_kind *kind,
                           enum statistic statistic)
{
    const struct pair *pair = comparer->pair;
    const struct number_lists base = replicates_by_run(comparer, pair->base, kind, statistic);
    const struct number_lists new = replicates_by_run(comparer, pair->new, kind, statistic);
    if (base.count == 0 || new.count == 0)
        return;

    struct compared_result result = describe(kind, statistic);
    result.base_values = replicates_pooled(comparer->arena, &base);
    result.new_values = replicates_pooled(comparer->arena, &new);

    const struct allowance allowance = allowance_of(comparer, kind, statistic);
    const struct hypothesis_test test = {
        .shift = shift_unpaired(&comparer->scratch, &base, &new, allowance.run_effect),
        .allowance = allowance,
        .threshold = comparer->options->threshold,
        .floor = floor_of(pair->base->latest, pair->new->latest, kind),
        .alpha = bonferroni_alpha(comparer, &result),
        .replicates = result.base_values.count < result.new_values.count ? result.base_values.count
                                                                         : result.new_values.count,
        .replicate_name = "processes a side",
        .took_turns = comparer->options->took_turns,
    };
    judge(comparer->arena, &test, &result);
    LIST_PUSH(comparer->arena, comparer->results, result);
}

/* The latest usable figure, or else the latest, or NULL. */
static const struct figure *best_figure(const struct subject *subject, const char *id)
{
    const struct figure *best = NULL;
    FOR_EACH (const struct run, run, &subject->runs) {
        const struct figure *figure = run_find_figure(run, id, 0);
        if (figure && (!best || figure_is_usable(figure) || !figure_is_usable(best)))
            best = figure;
    }
    return best;
}

static void compare_figure(struct comparer *comparer, const struct figure *figure)
{
    const struct figure *base = best_figure(comparer->pair->base, figure->kind->id);
    const struct figure *new = best_figure(comparer->pair->new, figure->kind->id);
    const struct figure_kind *kind = base ? base->kind : figure->kind;

    const struct obstacle obstacle = obstacle_between(comparer->arena, comparer->pair, base, new);
    if (obstacle.reason) {
        struct compared_result result = describe(kind, STATISTIC_MEDIAN);
        result.verdict = obstacle.verdict;
        result.reason = obstacle.reason;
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
        const struct run *run = subject->latest - age;
        const bool is_first_run = comparer->results->count == 0;

        FOR_EACH (const struct figure, figure, &run->figures)
            if (is_first_run ||
                !compared_results_find(comparer->results, figure->kind->id, STATISTIC_MEDIAN))
                compare_figure(comparer, figure);
    }
}

/* Whether a wanted part of `whole` was let off because the whole did not follow it. */
static bool excuses_a_part(const struct comparer *comparer, const struct compared_result *whole)
{
    FOR_EACH (const struct figure, figure, &comparer->pair->base->latest->figures) {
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
static void reserve_results(struct comparer *comparer, const struct run *base)
{
    size_t expected = base->figures.count;
    FOR_EACH (const struct figure, figure, &base->figures)
        expected += figure->tails.count > 0;
    LIST_RESERVE(comparer->arena, comparer->results, expected);
}

static void compare_pair(struct comparer *comparer, const struct pair *pair,
                         struct compared_device *device)
{
    comparer->pair = pair;
    comparer->results = &device->results;
    comparer->drift = host_drift_between(&comparer->scratch, pair->base, pair->new);
    for (size_t control = 0; control < CONTROL_COUNT; control++)
        properties_set_number(comparer->arena, &device->host_controls, control_names[control],
                              round(1e3 * exp(comparer->drift.of_control[control])) / 1e3);

    reserve_results(comparer, pair->base->latest);
    compare_figures(comparer, pair->base);
    compare_figures(comparer, pair->new);

    phases_excuse_moved_time(comparer->arena, pair->base->latest, &device->results);
    if (comparer->options->only.count > 0)
        drop_unwanted(comparer);
    device->moved_most = phases_moved_most(pair->base->latest, &device->results);

    arena_release_scratch(&comparer->scratch, comparer->arena);
}

void pairs_compare(struct arena *arena, const struct pairs *pairs,
                   const struct compare_options *options, struct compared_devices *devices)
{
    struct comparer comparer = {.arena = arena, .options = options};
    FOR_EACH (const struct pair, pair, pairs)
        count_tests(&comparer, pair->base->latest);

    FOR_EACH (const struct pair, pair, pairs)
        compare_pair(&comparer, pair, &devices->items[pair->position]);
}
