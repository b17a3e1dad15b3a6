#include "render/wording/history.h"

#include <math.h>

#include "base/string.h"
#include "model/collection.h"
#include "render/wording/lineup.h"
#include "render/wording/report.h"

/* A host that moved by less explains no step. */
#define SMALLEST_HOST_CHANGE 0.05

const char *wording_history_title(struct arena *arena, const struct subject *subject,
                                  const struct variant *variant)
{
    if (subject->variants.count == 1)
        return subject->unique_name;
    return arena_format(arena, "%s · %s", subject->unique_name, variant->name);
}

const char *wording_change_point_mark(struct arena *arena, const struct history *history,
                                      const struct change_point *change_point)
{
    return arena_format(arena, "◆%zu", (size_t)(change_point - history->change_points.items) + 1);
}

static const char *describe_steps(struct arena *arena, const struct history *history)
{
    const size_t runs = history->runs.count;
    if (runs < history->fewest_runs)
        return arena_format(arena, "%zu runs: too few to show a lasting step, which takes %zu.",
                            runs, history->fewest_runs);

    struct strings marks = {0};
    FOR_EACH (const struct change_point, change_point, &history->change_points)
        if (change_point->has_step)
            LIST_PUSH(arena, &marks, wording_change_point_mark(arena, history, change_point));

    if (marks.count == 0)
        return arena_format(arena, "%zu runs, in which no lasting step stands out.", runs);
    return arena_format(arena, "%zu runs, with a lasting step at %s.", runs,
                        strings_join(arena, &marks, ", "));
}

const char *wording_history_verdict(struct arena *arena, const struct history *history)
{
    const char *steps = describe_steps(arena, history);
    if (history->changes_left_out == 0)
        return steps;
    return arena_format(arena, "%s Not listed: %zu earlier change%s of the set-up without a step.",
                        steps, history->changes_left_out,
                        wording_plural(history->changes_left_out));
}

const char *wording_change_point_changes(struct arena *arena,
                                         const struct change_point *change_point)
{
    struct strings changes = {0};
    FOR_EACH (const struct setup_change, change, &change_point->changes)
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "%s changed: %s → %s", change->what, change->before,
                               change->after));

    return string_or(strings_join(arena, &changes, "; "), "No change of the set-up is recorded");
}

const char *wording_change_point_time(struct arena *arena, const struct history *history,
                                      const struct change_point *change_point)
{
    const struct report *report = history->runs.items[change_point->run].report;
    return JOIN_KNOWN(arena, ", ", report->created, report->label);
}

static const char *describe_step(struct arena *arena, const struct result *result,
                                 const struct lasting_step *step)
{
    const char *ratio = NULL;
    if (step->before > 0 && step->after > 0)
        ratio = wording_ratio(arena, (struct ratio){step->after / step->before});

    const char *host = NULL;
    if (step->host_ratio > 0 && fabs(log(step->host_ratio)) > SMALLEST_HOST_CHANGE)
        host = arena_format(arena, "while the host's time for fixed work went %s",
                            wording_ratio(arena, (struct ratio){step->host_ratio}));

    const char *levels = arena_format(arena, "%s: %s → %s", result->id,
                                      wording_value(result->unit, step->before).text,
                                      wording_value(result->unit, step->after).text);
    return JOIN_KNOWN(arena, ", ", levels, ratio, host);
}

struct strings wording_change_point_steps(struct arena *arena, const struct history *history,
                                          const struct change_point *change_point)
{
    struct strings steps = {0};
    FOR_EACH (const struct time_series, track, &history->series) {
        const struct lasting_step *step = time_series_step_at(track, change_point->run);
        if (step)
            LIST_PUSH(arena, &steps, describe_step(arena, track->latest, step));
    }
    return steps;
}
