/* One measurement through time: its lasting steps, what changed when, and each result's course. */
#include <string.h>

#include "base/text.h"
#include "render/views/charts.h"

enum { DATE_LENGTH = 10, LONGEST_SPARKLINE = 24 };

/* More dots and error bars would hide the line, and the labels of more marks would collide. */
enum { MOST_DOTS = 60, MOST_MARKS_WITHOUT_A_STEP = 6 };

/* A host that moved by less explains no step. */
#define SMALLEST_HOST_CHANGE 0.05

const char *date_of(struct arena *arena, const struct report *report)
{
    return arena_format(arena, "%.*s", DATE_LENGTH, report->created);
}

/* As in "◆1". */
static const char *sign_of(struct arena *arena, const struct history *history,
                           const struct change_point *point)
{
    return arena_format(arena, "◆%zu", (size_t)(point - history->change_points.items) + 1);
}

static const char *describe_steps(struct arena *arena, const struct history *history)
{
    const size_t runs = history->runs.count;
    if (runs < history->fewest_runs)
        return arena_format(arena, "%zu runs: too few to show a lasting step, which takes %zu.",
                            runs, history->fewest_runs);

    struct strings signs = {0};
    FOR_EACH (const struct change_point, point, &history->change_points)
        if (point->has_step)
            LIST_PUSH(arena, &signs, sign_of(arena, history, point));

    if (signs.count == 0)
        return arena_format(arena, "%zu runs, in which no lasting step stands out.", runs);
    return arena_format(arena, "%zu runs, with a lasting step at %s.", runs,
                        strings_join(arena, &signs, ", "));
}

static const char *describe_history(struct arena *arena, const struct history *history)
{
    const char *steps = describe_steps(arena, history);
    if (history->changes_left_out == 0)
        return steps;
    return arena_format(arena, "%s Not listed: %zu earlier change%s of the set-up without a step.",
                        steps, history->changes_left_out,
                        wording_plural(history->changes_left_out));
}

const char *describe_step(struct arena *arena, const struct result *result,
                          const struct lasting_step *step)
{
    const char *ratio = NULL;
    if (step->before > 0 && step->after > 0)
        ratio = ratio_in_words(arena, step->after / step->before);

    const char *host = NULL;
    if (step->host_ratio > 0 && fabs(log(step->host_ratio)) > SMALLEST_HOST_CHANGE)
        host = arena_format(arena, "while the host's time for fixed work went %s",
                            ratio_in_words(arena, step->host_ratio));

    const char *levels = arena_format(arena, "%s: %s → %s", result->id,
                                      wording_value(result->unit, step->before).text,
                                      wording_value(result->unit, step->after).text);
    return JOIN_KNOWN(arena, ", ", levels, ratio, host);
}

static void add_change_point(struct block *section, const struct history *history,
                             const struct change_point *point)
{
    struct arena *arena = section->arena;
    const struct report *report = history->runs.items[point->run].report;

    struct strings changes = {0};
    FOR_EACH (const struct setup_change, change, &point->changes)
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "%s changed: %s → %s", change->what, change->before,
                               change->after));

    struct block *item = doc_say(
        section, BLOCK_ITEM, TONE_PLAIN, "%s %s: %s.", sign_of(arena, history, point),
        JOIN_KNOWN(arena, ", ", report->created, report->label),
        string_or(strings_join(arena, &changes, "; "), "No change of the set-up is recorded"));

    FOR_EACH (const struct time_series, series, &history->series) {
        const struct lasting_step *step = time_series_step_at(series, point->run);
        if (step)
            doc_add(item, (struct block){BLOCK_ITEM, describe_step(arena, series->latest, step)});
    }
}

/* A bar for each of the latest runs, from zero to the highest of them. */
static const char *sparkline(struct arena *arena, const struct result_group *points)
{
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t top = COUNT_OF(bars) - 1;
    const size_t first = points->count - at_most(points->count, LONGEST_SPARKLINE);

    double highest = 0;
    for (size_t i = first; i < points->count; i++)
        if (points->items[i])
            highest = fmax(highest, points->items[i]->median);

    struct text line = {0};
    for (size_t i = first; i < points->count; i++) {
        const struct result *point = points->items[i];
        const double share = point ? fmax(point->median / highest, 0) : 0;
        text_add(&line, point ? bars[lround(share * (double)top)] : "·");
    }
    return text_move_to_arena(&line, arena);
}

static void add_series_table(struct block *parent, const struct history *history)
{
    static const struct column columns[] = {
        {"medians", .is_left = true, .overflow = OVERFLOW_TAKES_LINE},
        {"first"},
        {"latest"},
        {"ratio (interval)"},
        {"latest runs"},
    };

    struct block *table = doc_table(parent, NULL, (struct table){COLUMNS(columns), .indent = 2});
    FOR_EACH (const struct time_series, series, &history->series)
        DOC_ROW(table, series->latest->id, wording_median(series->first).text,
                wording_median(series->points.items[series->points.count - 1]).text,
                ratio_with_interval(parent->arena, series->overall),
                sparkline(parent->arena, &series->points));
}

/* Each run takes one unit of the x axis, and is drawn in the middle of it. */
static void mark_runs(struct block *plot, const struct result_group *results)
{
    struct placed_results placed = {0};
    struct points medians = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = results->items[i];
        if (!result)
            continue;

        /* The line breaks where a run has no point. */
        const double x = (double)i + 0.5;
        points_add(plot->arena, &medians, x, result->median, i > 0 && results->items[i - 1]);
        LIST_PUSH(plot->arena, &placed, ((struct placed_result){x, result}));
    }

    doc_mark(plot, (struct mark){MARK_PATH, .stroke = STROKE_LINE, .points = medians});
    if (results->count <= MOST_DOTS) {
        mark_intervals(plot, &placed, COLOUR_NONE);
        doc_mark(plot, (struct mark){MARK_PATH, .stroke = STROKE_POINTS, .points = medians});
    }
}

static void mark_levels(struct block *plot, const struct time_series *series)
{
    struct points levels = {0};
    double level = series->steps.items[0].before;
    points_add(plot->arena, &levels, 0, level, false);

    FOR_EACH (const struct lasting_step, step, &series->steps) {
        points_add(plot->arena, &levels, (double)step->run, level, true);
        level = step->after;
        points_add(plot->arena, &levels, (double)step->run, level, true);
    }

    points_add(plot->arena, &levels, (double)series->points.count, level, true);
    doc_mark(plot, (struct mark){MARK_PATH, .stroke = STROKE_LEVEL, .points = levels});
}

/* The day, or where both ends of the axis lie in one, the time. */
static const char *end_label(struct arena *arena, const struct report *end,
                             const struct report *other_end)
{
    const char *date = date_of(arena, end);
    const char *time = strchr(end->created, 'T');
    if (time && string_equal(date, date_of(arena, other_end)))
        return arena_format(arena, "%.5s UTC", time + 1);
    return date;
}

static void mark_dates(struct block *plot, const struct history *history,
                       const struct time_series *series)
{
    struct arena *arena = plot->arena;
    const bool has_room = history->change_points.count <= MOST_MARKS_WITHOUT_A_STEP;
    FOR_EACH (const struct change_point, point, &history->change_points)
        if ((has_room && point->changes.count > 0) || time_series_step_at(series, point->run))
            doc_mark(plot, (struct mark){MARK_UPRIGHT, (double)point->run, .stroke = STROKE_GUIDE,
                                         .label = sign_of(arena, history, point)});

    const struct report *first = history->runs.items[0].report;
    const struct report *last = history->runs.items[history->runs.count - 1].report;
    doc_mark(plot, (struct mark){MARK_TICK, 0, .label = end_label(arena, first, last)});
    doc_mark(plot, (struct mark){MARK_TICK, (double)history->runs.count,
                                 .label = end_label(arena, last, first)});
}

static void chart_series(struct block *gallery, const struct history *history,
                         const struct time_series *series)
{
    struct arena *arena = gallery->arena;
    struct chart chart = chart_of_result(arena, CHART_PLOT, "history", series->latest);
    struct extent extent = NO_EXTENT;

    for (size_t i = 0; i < history->runs.count; i++) {
        const struct run *run = &history->runs.items[i];
        const struct result *result = series->points.items[i];

        LIST_PUSH(arena, &chart.tips,
                  arena_format(arena, "%s · %s · driver %s",
                               result ? wording_median(result).text : "nothing comparable",
                               run->report->created, run->device->identity.driver_version));
        if (result)
            extent_include(&extent, result->median);
        if (result && history->runs.count <= MOST_DOTS)
            extent_include_both(&extent, result->median_low, result->median_high);
    }

    chart.x = (struct scale){0, (double)history->runs.count, QUANTITY_COUNT};
    chart.y = scale_from_zero(extent, unit_quantity(series->latest->unit));
    chart.height = 110;
    chart.x_title = arena_format(arena, "%zu runs", history->runs.count);
    chart.has_own_ticks = true;

    struct block *plot = doc_chart(gallery, chart);
    if (series->steps.count > 0)
        mark_levels(plot, series);
    mark_runs(plot, &series->points);
    mark_dates(plot, history, series);
}

/* `headline` is the result of the latest run whose median the table has, or NULL. */
static void add_runs(struct block *parent, const struct runs *runs, const struct result *headline)
{
    static const struct column columns[] = {
        {"measured", .is_left = true},
        {"label", .is_left = true},
        {"driver", .is_left = true},
        {"status", .is_left = true},
        {"one launch"},
    };

    struct block *fold = doc_say(parent, BLOCK_FOLD, TONE_PLAIN, "The %zu runs", runs->count);
    struct block *table = doc_table(fold, NULL, (struct table){COLUMNS(columns)});
    FOR_EACH (const struct run, run, runs) {
        const struct device_report *device = run->device;
        const struct result *own = headline ? results_find(&device->results, headline->id) : NULL;
        DOC_ROW(table, run->report->created, run->report->label, device->identity.driver_version,
                device_status_names[device->status], wording_median(own).text);
    }
}

static void add_pictures(struct block *section, const struct history *history,
                         const struct result *headline)
{
    struct block *pictures = doc_gallery(section, GALLERY_STACKED);
    struct block *gallery = doc_gallery(pictures, GALLERY_THIRDS);
    bool has_step = false;
    FOR_EACH (const struct time_series, series, &history->series) {
        has_step |= series->steps.count > 0;
        if (doc_spend(gallery, ALLOW_CHARTS))
            chart_series(gallery, history, series);
    }

    struct block *legend = doc_say(pictures, BLOCK_SENTENCE, TONE_DIM,
                                   "The median of each run, evenly spaced in order.");
    if (has_step)
        doc_key(legend, COLOUR_AMBER, "the level before and after a lasting step");
    add_runs(pictures, &history->runs, headline);
}

void view_history(struct block *parent, const struct subject *subject,
                  const struct variant *variant)
{
    const struct history *history = &variant->history;
    struct block *section = doc_say(parent, BLOCK_SECTION, TONE_PLAIN, "History: %s",
                                    JOIN_KNOWN(parent->arena, " · ", subject->unique_name,
                                               subject->variants.count > 1 ? variant->name : NULL));
    section->aside = subject->distinction;

    doc_add(section, (struct block){BLOCK_ITEM, describe_history(parent->arena, history)});
    FOR_EACH (const struct change_point, point, &history->change_points)
        add_change_point(section, history, point);

    if (history->series.count > 0)
        add_series_table(doc_add(section, (struct block){BLOCK_STAND_IN}), history);
    add_pictures(section, history, subject->summary->headline);
}
