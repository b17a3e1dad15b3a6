/* Finds where a result moved, and stayed. Change-point detection proposes the steps, and the judge
 * must agree that the runs after one differ from those before it. */
#include <math.h>

#include "analysis/statistics/statistics.h"
#include "base/quantile.h"
#include "compare/collection/internal.h"

/* On the scale of `warped`: 10%, and near zero 100 ns or one percentage point. */
#define SMALLEST_STEP 0.095

/* Runs at different times differ by this share more than their processes show. */
#define DRIFT_BETWEEN_RUNS 0.015

/* A time series without its holes. */
struct line {
    const struct time_series *time_series;
    struct series_points points;
    struct positions runs; /* Of each point. */
};

/* A logarithm that turns linear near zero, since gaps may be negative. */
static double warped(const struct result *result, double value)
{
    const double knee = result->unit == UNIT_RATIO ? 0.1 : 1000;
    return asinh(value / knee);
}

static double deviation_of(struct arena *arena, const struct result *result)
{
    struct numbers medians = {0};
    FOR_EACH (const double, median, &result->process_medians)
        LIST_PUSH(arena, &medians, warped(result, *median));

    const double within = sqrt(fmax(trimmed_mean_of(arena, &medians, LINEAR_SCALE).variance, 0));
    return hypot(sqrt(2) * within, DRIFT_BETWEEN_RUNS);
}

/* The first run after `from`, up to `to`, before which the set-up changed; 0 if there is none. */
static size_t first_change(const struct change_points *change_points, size_t from, size_t to)
{
    FOR_EACH (const struct change_point, change_point, change_points)
        if (change_point->run > from && change_point->run <= to && change_point->changes.count > 0)
            return change_point->run;
    return 0;
}

static struct line line_of(struct arena *arena, const struct time_series *time_series,
                           const struct change_points *change_points)
{
    struct line line = {time_series};
    size_t previous = 0;

    for (size_t run = 0; run < time_series->points.count; run++) {
        const struct result *result = time_series->points.items[run];
        if (!result)
            continue;

        const struct series_point point = {warped(result, result->median),
                                           deviation_of(arena, result),
                                           first_change(change_points, previous, run) > 0};
        LIST_PUSH(arena, &line.points, point);
        LIST_PUSH(arena, &line.runs, run);
        previous = run;
    }
    return line;
}

struct typical {
    double median;
    double control;
};

static struct typical typical_of(struct arena *arena, const struct line *line,
                                 const struct level *level)
{
    struct numbers medians = {0};
    struct numbers controls = {0};
    for (size_t i = level->first; i <= level->last; i++) {
        const struct result *result = line->time_series->points.items[line->runs.items[i]];
        LIST_PUSH(arena, &medians, result->median);
        LIST_PUSH(arena, &controls, numbers_median(arena, &result->process_controls));
    }
    return (struct typical){numbers_median(arena, &medians), numbers_median(arena, &controls)};
}

static struct lasting_step step_to(struct arena *arena, const struct line *line,
                                   const struct level *level,
                                   const struct change_points *change_points)
{
    const struct typical before = typical_of(arena, line, level - 1);
    const struct typical after = typical_of(arena, line, level);
    struct lasting_step step = {line->runs.items[level->first], before.median, after.median,
                                after.control / before.control};

    /* Where holes or spikes lie between two levels, a change among them dates the step. */
    const size_t change = first_change(change_points, line->runs.items[level[-1].last], step.run);
    if (change > 0)
        step.run = change;
    return step;
}

static struct runs runs_of(struct arena *arena, const struct runs *all, const struct line *line,
                           const struct level *level)
{
    struct runs runs = {0};
    for (size_t i = level->first; i <= level->last; i++)
        LIST_PUSH(arena, &runs, all->items[line->runs.items[i]]);
    return runs;
}

static bool is_real_step(struct arena *arena, const struct runs *all, const struct line *line,
                         const struct level *level)
{
    const struct runs before = runs_of(arena, all, line, level - 1);
    const struct runs after = runs_of(arena, all, line, level);
    const struct criteria criteria = default_criteria(all->items[0].device, 1);
    const struct ratio ratio =
        ratio_between(arena, before, after, line->time_series->latest, STATISTIC_MEDIAN, &criteria);
    return ratio.direction != DIRECTION_UNCLEAR;
}

struct lasting_steps steps_find(struct arena *arena, const struct runs *runs,
                                const struct time_series *time_series,
                                const struct change_points *change_points, double false_alarm)
{
    struct arena scratch = {0};
    const struct line line = line_of(&scratch, time_series, change_points);
    const struct levels levels = levels_find(&scratch, &line.points, SMALLEST_STEP, false_alarm);

    struct lasting_steps steps = {0};
    for (size_t i = 1; i < levels.count && line.runs.items && !scratch.failed; i++)
        if (is_real_step(&scratch, runs, &line, &levels.items[i]))
            LIST_PUSH(arena, &steps, step_to(&scratch, &line, &levels.items[i], change_points));

    arena_release_scratch(&scratch, arena);
    return steps;
}
