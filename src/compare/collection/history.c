/* The same measurement at different times: its lasting steps, and what changed when. */
#include <math.h>

#include "analysis/statistics/statistics.h"
#include "base/string.h"
#include "compare/collection/internal.h"

enum { MOST_SERIES = 24, MOST_CHANGES_WITHOUT_A_STEP = 5 };

/* For all series of a history together. */
#define FALSE_ALARM 0.01

/* What either run leaves unknown has not changed. */
static void add_change(struct arena *arena, struct setup_changes *changes,
                       struct setup_change change)
{
    if (change.before && change.after && !string_equal(change.before, change.after))
        LIST_PUSH(arena, changes, change);
}

struct setup_changes setup_changes_between(struct arena *arena, const struct run *before,
                                           const struct run *after)
{
    const struct identity *old = &before->device->identity;
    const struct identity *new = &after->device->identity;
    const struct machine *old_host = &before->report->host;
    const struct machine *new_host = &after->report->host;

    struct setup_change driver = {"Driver", old->driver_version, new->driver_version, true};
    if (string_equal(driver.before, driver.after))
        driver = (struct setup_change){"Driver", old->driver_library, new->driver_library, true};

    const struct setup_change facts[] = {
        driver,
        {"Device's name", old->name, new->name, true},
        {"System", old_host->system, new_host->system},
        {"Kernel", old_host->kernel, new_host->kernel},
        {"CPU", old_host->cpu, new_host->cpu},
        {"Governor", old_host->governor, new_host->governor},
        {"cllatency", properties_text(&before->report->tool, "version"),
         properties_text(&after->report->tool, "version")},
    };

    struct setup_changes changes = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        add_change(arena, &changes, facts[i]);
    return changes;
}

/* A result that was measured another way is no point on the same line. */
static const struct result *counterpart(const struct run *run, const struct result *latest)
{
    const struct result *result = results_find_ok(&run->device->results, latest->id);
    if (result && results_are_alike(result, latest) &&
        properties_equal(&result->parameters, &latest->parameters))
        return result;
    return NULL;
}

/* The result that the series is named after is one of its points, so there is a first. */
static void compare_ends(struct arena *arena, const struct runs *runs, struct time_series *series)
{
    size_t first = 0;
    while (!series->points.items[first])
        first++;

    const size_t last = runs->count - 1;
    series->first = series->points.items[first];
    series->overall = NO_RATIO;
    if (!series->points.items[last] || first == last)
        return;

    const struct criteria criteria = default_criteria(runs->items[first].device, 1);
    series->overall = ratio_between(arena, (struct runs){&runs->items[first], 1},
                                    (struct runs){&runs->items[last], 1}, series->latest,
                                    STATISTIC_MEDIAN, &criteria);
}

static void add_series(struct arena *arena, struct history *history, const struct result *latest)
{
    FOR_EACH (const struct time_series, known, &history->series)
        if (string_equal(known->latest->id, latest->id))
            return;

    struct time_series series = {latest};
    if (history->series.count == MOST_SERIES ||
        !list_reserve(arena, &series.points, sizeof(const struct result *), history->runs.count))
        return;

    FOR_EACH (const struct run, run, &history->runs)
        series.points.items[series.points.count++] = counterpart(run, latest);
    compare_ends(arena, &history->runs, &series);
    LIST_PUSH(arena, &history->series, series);
}

/* From the latest run back, so that a result which now fails is still followed. */
static void add_all_series(struct arena *arena, struct history *history, bool takes_any)
{
    for (size_t left = history->runs.count; left > 0; left--) {
        const struct results *results = &history->runs.items[left - 1].device->results;

        FOR_EACH (const struct result, result, results)
            if (result->status == RESULT_OK && result->leads)
                add_series(arena, history, result);
        FOR_EACH (const struct result, result, results)
            if (result->status == RESULT_OK && (takes_any || result->role == ROLE_PRIMARY))
                add_series(arena, history, result);
    }
}

static bool has_step_at(const struct time_series_list *all, size_t run)
{
    FOR_EACH (const struct time_series, series, all)
        if (time_series_step_at(series, run))
            return true;
    return false;
}

/* Whoever builds a driver every night has a change at every run. */
static void choose_change_points(struct arena *arena, struct history *history,
                                 const struct change_points *at_every_run)
{
    size_t without_step = 0;
    FOR_EACH (struct change_point, change_point, at_every_run) {
        change_point->has_step = has_step_at(&history->series, change_point->run);
        without_step += !change_point->has_step && change_point->changes.count > 0;
    }

    FOR_EACH (const struct change_point, change_point, at_every_run) {
        if (!change_point->has_step && change_point->changes.count == 0)
            continue;

        if (!change_point->has_step &&
            without_step - history->changes_left_out > MOST_CHANGES_WITHOUT_A_STEP)
            history->changes_left_out++;
        else
            LIST_PUSH(arena, &history->change_points, *change_point);
    }
}

struct history history_of(struct arena *arena, const struct runs *runs)
{
    struct history history = {*runs, .fewest_runs = 2 * (size_t)FEWEST_POINTS_OF_A_LEVEL};
    add_all_series(arena, &history, false);
    if (history.series.count == 0)
        add_all_series(arena, &history, true);

    struct change_points at_every_run = {0};
    for (size_t i = 1; i < runs->count; i++)
        LIST_PUSH(arena, &at_every_run,
                  ((struct change_point){
                      i, setup_changes_between(arena, &runs->items[i - 1], &runs->items[i])}));

    FOR_EACH (struct time_series, series, &history.series)
        series->steps = steps_find(arena, runs, series, &at_every_run,
                                   FALSE_ALARM / (double)history.series.count);

    choose_change_points(arena, &history, &at_every_run);
    return history;
}
