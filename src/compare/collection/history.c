#include "compare/collection/history.h"

#include <math.h>

#include "base/string.h"
#include "compare/collection/ratio.h"
#include "compare/collection/steps.h"

enum { MOST_TRACKS = 24, MOST_CHANGES_WITHOUT_A_STEP = 5 };

/* For all tracks of a history together. */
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

static void add_track(struct arena *arena, struct history *history, const struct result *latest)
{
    FOR_EACH (const struct track, known, &history->tracks)
        if (string_equal(known->latest->id, latest->id))
            return;

    struct track track = {latest};
    if (history->tracks.count == MOST_TRACKS ||
        !list_reserve(arena, &track.points, sizeof(const struct result *), history->runs.count))
        return;

    FOR_EACH (const struct run, run, &history->runs)
        track.points.items[track.points.count++] = counterpart(run, latest);
    LIST_PUSH(arena, &history->tracks, track);
}

/* From the latest run back, so that a result which now fails is still followed. */
static void add_tracks(struct arena *arena, struct history *history, bool takes_any)
{
    for (size_t left = history->runs.count; left > 0; left--) {
        const struct results *results = &history->runs.items[left - 1].device->results;

        FOR_EACH (const struct result, result, results)
            if (result->status == RESULT_OK && result->leads)
                add_track(arena, history, result);
        FOR_EACH (const struct result, result, results)
            if (result->status == RESULT_OK && (takes_any || result->role == ROLE_PRIMARY))
                add_track(arena, history, result);
    }
}

const struct lasting_step *track_step_at(const struct track *track, size_t run)
{
    FOR_EACH (const struct lasting_step, step, &track->steps)
        if (step->run == run)
            return step;
    return NULL;
}

static bool has_step_at(const struct tracks *tracks, size_t run)
{
    FOR_EACH (const struct track, track, tracks)
        if (track_step_at(track, run))
            return true;
    return false;
}

/* Whoever builds a driver every night has a change at every run. */
static void choose_milestones(struct arena *arena, struct history *history,
                              const struct milestones *at_every_run)
{
    size_t without_step = 0;
    FOR_EACH (struct milestone, milestone, at_every_run) {
        milestone->has_step = has_step_at(&history->tracks, milestone->run);
        without_step += !milestone->has_step && milestone->changes.count > 0;
    }

    FOR_EACH (const struct milestone, milestone, at_every_run) {
        if (!milestone->has_step && milestone->changes.count == 0)
            continue;

        if (!milestone->has_step &&
            without_step - history->changes_left_out > MOST_CHANGES_WITHOUT_A_STEP)
            history->changes_left_out++;
        else
            LIST_PUSH(arena, &history->milestones, *milestone);
    }
}

struct history history_of(struct arena *arena, const struct runs *runs)
{
    struct history history = {*runs};
    add_tracks(arena, &history, false);
    if (history.tracks.count == 0)
        add_tracks(arena, &history, true);

    struct milestones at_every_run = {0};
    for (size_t i = 1; i < runs->count; i++)
        LIST_PUSH(arena, &at_every_run,
                  ((struct milestone){
                      i, setup_changes_between(arena, &runs->items[i - 1], &runs->items[i])}));

    FOR_EACH (struct track, track, &history.tracks)
        track->steps =
            steps_find(arena, track, &at_every_run, FALSE_ALARM / (double)history.tracks.count);

    choose_milestones(arena, &history, &at_every_run);
    return history;
}
