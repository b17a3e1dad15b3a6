#include "compare/pair.h"

#include <math.h>

#include "base/string.h"
#include "compare/judge.h"
#include "compare/obstacles.h"
#include "compare/phases.h"

/* Windows' clock steps by this much, and reading any clock takes a good part of it. */
#define HOST_FLOOR_NS 100.0
#define RATIO_FLOOR 0.01
/* A slope is read over at least this many steps of its x. */
#define SLOPE_BASELINE 4096.0

struct hearing {
    struct arena *arena;
    struct arena scratch;
    const struct pair *pair;
    const struct compare_options *options;
    const struct family_sizes *sizes;
    struct host_drift drift;
    struct compared_device *device;
};

bool pair_wants_result(const struct compare_options *options, const char *id)
{
    FOR_EACH (const char *, pattern, &options->only)
        if (string_matches_glob(id, *pattern))
            return true;
    return options->only.count == 0;
}

void pair_count_trials(const struct pair *pair, const struct compare_options *options,
                       struct family_sizes *sizes)
{
    FOR_EACH (const struct figure, figure, &pair->base->latest->figures) {
        if (figure->status != RESULT_OK || figure->kind->role == ROLE_INFO ||
            !pair_wants_result(options, figure->kind->id))
            continue;
        sizes->primary += figure->kind->role == ROLE_PRIMARY;
        sizes->secondary +=
            (size_t)(figure->kind->role != ROLE_PRIMARY) + (figure->tails.count > 0);
    }
}

static double floor_of(const struct pair *pair, const struct figure_kind *kind)
{
    const struct run *base = pair->base->latest;
    const struct run *new = pair->new->latest;
    if (kind->unit == UNIT_RATIO)
        return RATIO_FLOOR;
    double floor_ns = HOST_FLOOR_NS;
    if (kind->clock == ON_EVENT_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->event_step_ns, new->event_step_ns));
    if (kind->clock == ON_KERNEL_CLOCK)
        floor_ns = fmax(floor_ns, fmax(base->kernel_step_ns, new->kernel_step_ns));
    return kind->is_slope ? floor_ns / SLOPE_BASELINE : floor_ns;
}

/* From every run that measured the same thing. `all` gets them in one list. */
static struct number_lists gather_runs(struct hearing *hearing, const struct subject *subject,
                                       const struct compared_result *result,
                                       const struct figure_kind *kind, struct numbers *all)
{
    struct number_lists runs = {0};
    FOR_EACH (const struct run, run, &subject->runs) {
        const struct figure *figure =
            run_find_figure(run, kind->id, hearing->device->results.count * 3 / 4);
        if (!figure || !figure_is_usable(figure) ||
            obstacle_between_kinds(&hearing->scratch, kind, figure->kind))
            continue;
        const struct numbers *values =
            result->statistic == STATISTIC_P99 ? &figure->tails : &figure->medians;
        if (values->count > 0)
            LIST_PUSH(&hearing->scratch, &runs, *values);
    }
    if (runs.count == 1)
        *all = runs.items[0];
    for (size_t i = 0; runs.count > 1 && i < runs.count; i++)
        FOR_EACH (const double, value, &runs.items[i])
            LIST_PUSH(hearing->arena, all, *value);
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

static void weigh(struct hearing *hearing, const struct figure_kind *kind, enum statistic statistic)
{
    struct compared_result result = describe(kind, statistic);
    const struct number_lists base =
        gather_runs(hearing, hearing->pair->base, &result, kind, &result.base_values);
    const struct number_lists new =
        gather_runs(hearing, hearing->pair->new, &result, kind, &result.new_values);
    if (base.count == 0 || new.count == 0)
        return;
    const bool is_primary = kind->role == ROLE_PRIMARY && statistic == STATISTIC_MEDIAN;
    struct trial trial = {
        .threshold = hearing->options->threshold,
        .floor = floor_of(hearing->pair, kind),
        .error_rate = is_primary
                          ? PRIMARY_ERROR_RATE / fmax(1, (double)hearing->sizes->primary)
                          : SECONDARY_ERROR_RATE / fmax(1, (double)hearing->sizes->secondary),
        .replicates = result.base_values.count < result.new_values.count ? result.base_values.count
                                                                         : result.new_values.count,
        .replicate_name = "processes a side",
        .took_turns = hearing->options->took_turns,
    };
    if (!hearing->options->took_turns)
        trial.allowance = allowance_for(&hearing->drift, hearing->pair->base->latest, kind,
                                        statistic == STATISTIC_P99);
    else if (kind->rests_on_delay)
        trial.allowance = (struct allowance){.slower = fmax(0, hearing->drift.of_delay),
                                             .faster = fmin(0, hearing->drift.of_delay)};
    trial.shift = shift_between(&hearing->scratch, &base, &new, trial.allowance.run_effect);
    judge(hearing->arena, &trial, &result);
    LIST_PUSH(hearing->arena, &hearing->device->results, result);
}

static void compare_figure(struct hearing *hearing, const struct figure *figure)
{
    struct obstacle obstacle;
    const struct figure_kind *kind = figure->kind;
    if (obstacle_find(hearing->arena, hearing->pair, &kind, &obstacle)) {
        struct compared_result result = describe(kind, STATISTIC_MEDIAN);
        result.verdict = obstacle.verdict;
        result.reason = obstacle.reason;
        LIST_PUSH(hearing->arena, &hearing->device->results, result);
        return;
    }
    weigh(hearing, kind, STATISTIC_MEDIAN);
    weigh(hearing, kind, STATISTIC_P99);
}

static void compare_figures(struct hearing *hearing, const struct subject *subject)
{
    for (size_t age = 0; age < subject->runs.count; age++) {
        const struct run *run = subject->latest - age;
        const bool may_repeat = hearing->device->results.count > 0;
        FOR_EACH (const struct figure, figure, &run->figures)
            if (!may_repeat || !compared_results_find(&hearing->device->results, figure->kind->id,
                                                      STATISTIC_MEDIAN))
                compare_figure(hearing, figure);
    }
}

/* Whether a wanted part of `whole` was let off because the whole did not follow it. */
static bool excuses_a_part(const struct hearing *hearing, const struct compared_result *whole)
{
    FOR_EACH (const struct figure, figure, &hearing->pair->base->latest->figures) {
        const struct figure_kind *kind = figure->kind;
        if (!string_equal(kind->part_of, whole->id) ||
            !pair_wants_result(hearing->options, kind->id))
            continue;
        const struct compared_result *part =
            compared_results_find(&hearing->device->results, kind->id, whole->statistic);
        if (part && part->verdict == VERDICT_NOT_COMPARED && !isnan(part->delta))
            return !verdict_is_bad(whole->verdict);
    }
    return false;
}

/* Only now, for a part cannot be judged without its whole and its sibling. */
static void drop_unwanted(struct hearing *hearing)
{
    struct compared_results *results = &hearing->device->results;
    struct compared_results kept = {0};
    FOR_EACH (const struct compared_result, result, results)
        if (pair_wants_result(hearing->options, result->id) || excuses_a_part(hearing, result))
            LIST_PUSH(&hearing->scratch, &kept, *result);
    results->count = 0;
    FOR_EACH (const struct compared_result, result, &kept)
        LIST_PUSH(hearing->arena, results, *result);
}

void pair_compare(struct arena *arena, const struct pair *pair,
                  const struct compare_options *options, const struct family_sizes *sizes,
                  struct compared_device *device)
{
    struct hearing hearing = {
        .arena = arena, .pair = pair, .options = options, .sizes = sizes, .device = device};
    hearing.drift = host_drift_between(&hearing.scratch, pair->base, pair->new);
    for (size_t control = 0; control < CONTROL_COUNT; control++)
        properties_set_number(arena, &device->host_controls, control_names[control],
                              round(1e3 * exp(hearing.drift.of_control[control])) / 1e3);
    size_t expected = 0;
    FOR_EACH (const struct figure, figure, &pair->base->latest->figures)
        expected += 1 + (size_t)(figure->tails.count > 0);
    LIST_RESERVE(arena, &device->results, expected);
    compare_figures(&hearing, pair->base);
    compare_figures(&hearing, pair->new);
    phases_excuse_moved_time(arena, pair->base->latest, &device->results);
    if (options->only.count > 0)
        drop_unwanted(&hearing);
    device->moved_most = phases_moved_most(pair->base->latest, &device->results);
    arena->failed |= hearing.scratch.failed;
    arena_release(&hearing.scratch);
}
