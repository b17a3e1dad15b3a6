#include "render/html/history.h"

#include <string.h>

#include "base/string.h"
#include "render/html/plot.h"
#include "render/wording/history.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

/* More dots and error bars would hide the line, and the labels of more marks would collide. */
enum { MOST_DOTS = 60, MOST_MARKS_WITHOUT_A_STEP = 6 };

/* Each run takes one unit of the x axis, and is drawn in the middle of it. */
static void draw_error_bars(const struct plot *plot, const struct result_group *points)
{
    plot_path(plot, "range");
    for (size_t i = 0; i < points->count && points->count <= MOST_DOTS; i++)
        if (points->items[i])
            plot_error_bar(plot, (double)i + 0.5, points->items[i]);
}

/* As a line, which breaks where a run has no point, or as the points alone. */
static void draw_medians(const struct plot *plot, const struct result_group *points, bool as_line)
{
    plot_path(plot, as_line ? "line" : "points");
    for (size_t i = 0; i < points->count; i++) {
        if (points->items[i]) {
            plot_vertex(plot, (double)i + 0.5, points->items[i]->median,
                        as_line && i > 0 && points->items[i - 1]);
            page_write(plot->page, "h0");
        }
    }
}

static void draw_levels(const struct plot *plot, const struct time_series *track)
{
    if (track->steps.count == 0)
        return;

    plot_path(plot, "level");
    plot_vertex(plot, 0, track->steps.items[0].before, false);
    FOR_EACH (const struct lasting_step, step, &track->steps)
        page_write(plot->page, "H%dV%d", plot_x(&plot->x, (double)step->run),
                   plot_y(plot, step->after));
    page_write(plot->page, "H%d", PLOT_WIDTH);
}

/* The day, or where both ends of the axis lie in one, the time. */
static const char *end_label(struct arena *arena, const struct report *end,
                             const struct report *other_end)
{
    const char *date = wording_date(arena, end);
    const char *time = strchr(end->created, 'T');
    if (time && string_equal(date, wording_date(arena, other_end)))
        return arena_format(arena, "%.5s UTC", time + 1);
    return date;
}

static void draw_labels(const struct plot *plot, const struct history *history,
                        const struct time_series *track)
{
    struct page *page = plot->page;
    FOR_EACH (const struct change_point, change_point, &history->change_points) {
        const bool is_shown = change_point->changes.count > 0 &&
                              history->change_points.count <= MOST_MARKS_WITHOUT_A_STEP;

        if (is_shown || time_series_step_at(track, change_point->run))
            plot_mark(plot, (double)change_point->run,
                      wording_change_point_mark(page->arena, history, change_point), false);
    }

    const struct report *first = history->runs.items[0].report;
    const struct report *last = history->runs.items[history->runs.count - 1].report;
    page_write(page,
               "<text class=\"start\" y=\"%d\">%s</text>"
               "<text class=\"end\" x=\"100%%\" y=\"%d\">%s</text>",
               plot->height + 16, end_label(page->arena, first, last), plot->height + 16,
               end_label(page->arena, last, first));
}

static struct strings tips_of(struct arena *arena, const struct runs *runs,
                              const struct time_series *track)
{
    struct strings tips = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->items[i];
        const struct result *result = track->points.items[i];

        LIST_PUSH(arena, &tips,
                  arena_format(arena, "%s · %s · driver %s",
                               result ? wording_median(result).text : "nothing comparable",
                               run->report->created, run->device->identity.driver_version));
    }
    return tips;
}

static struct extent extent_of(const struct result_group *points)
{
    struct extent extent = NO_EXTENT;
    for (size_t i = 0; i < points->count; i++) {
        const struct result *point = points->items[i];
        if (point)
            extent_include(&extent, point->median);
        if (point && points->count <= MOST_DOTS)
            extent_include_both(&extent, point->median_low, point->median_high);
    }
    return extent;
}

static void add_chart(struct page *page, const struct history *history,
                      const struct time_series *track)
{
    const struct result_group *points = &track->points;
    const struct strings tips = tips_of(page->arena, &history->runs, track);
    const struct plot plot = {
        .page = page,
        .caption = caption_of_result(page, track->latest),
        .x = {0, (double)points->count, QUANTITY_COUNT},
        .y = scale_from_zero(extent_of(points), quantity_of(track->latest)),
        .height = 110,
        .kind = "history",
        .x_title = arena_format(page->arena, "%zu runs", points->count),
        .tips = &tips,
        .has_own_x_labels = true,
    };

    plot_open(&plot);
    draw_levels(&plot, track);
    draw_error_bars(&plot, points);
    draw_medians(&plot, points, true);
    if (points->count <= MOST_DOTS)
        draw_medians(&plot, points, false);
    plot_end_paths(&plot);

    draw_labels(&plot, history, track);
    plot_close(&plot);
}

static void add_change_point(struct page *page, const struct history *history,
                             const struct change_point *change_point)
{
    struct arena *arena = page->arena;
    page_write(page, "<div class=\"change %s\"><p><b>%s</b> %s <small>%s</small></p><ul>",
               change_point->has_step ? "stepped" : "",
               wording_change_point_mark(arena, history, change_point),
               wording_change_point_changes(arena, change_point),
               wording_change_point_time(arena, history, change_point));

    const struct strings steps = wording_change_point_steps(arena, history, change_point);
    FOR_EACH (const char *, step, &steps)
        page_write(page, "<li>%s</li>", *step);
    page_write(page, "</ul></div>\n");
}

static void add_run_table(struct page *page, const struct runs *runs, const struct result *kind)
{
    page_write(page,
               "<details class=\"all\"><summary>The %zu runs</summary><div class=\"scroll\">"
               "<table class=\"words\"><thead><tr><th>measured</th><th>label</th><th>driver</th>"
               "<th>status</th><th>one launch</th></tr></thead>",
               runs->count);

    FOR_EACH (const struct run, run, runs) {
        const struct result *headline = kind ? results_find(&run->device->results, kind->id) : NULL;
        page_write(page, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                   run->report->created, run->report->label, run->device->identity.driver_version,
                   device_status_names[run->device->status],
                   headline ? wording_median(headline).text : "-");
    }
    page_write(page, "</table></div></details>");
}

static void add_legend(struct page *page, const struct history *history)
{
    bool has_step = false;
    FOR_EACH (const struct change_point, change_point, &history->change_points)
        has_step |= change_point->has_step;

    page_write(page, "<p class=\"dim remark\">The median of each run, evenly spaced in order. ");
    if (has_step)
        figure_key(page, "levels", "the level before and after a lasting step");
    page_write(page, "</p>");
}

void history_card(struct page *page, const struct subject *subject, const struct variant *variant,
                  bool is_one_of_several)
{
    const struct history history = variant->history;
    page_write(page, "<section class=\"card\">");
    if (is_one_of_several || subject->variants.count > 1)
        page_write(page, "<h3>%s <small>%s</small></h3>",
                   wording_history_title(page->arena, subject, variant), subject->distinction);
    page_write(page, "<p class=\"standing\">%s</p>",
               wording_history_verdict(page->arena, &history));

    FOR_EACH (const struct change_point, change_point, &history.change_points)
        add_change_point(page, &history, change_point);

    page_write(page, "<div class=\"grid thirds\">");
    FOR_EACH (const struct time_series, track, &history.series)
        if (page_spend(&page->figures_left))
            add_chart(page, &history, track);
    page_write(page, "</div>");

    add_legend(page, &history);
    add_run_table(page, &variant->runs, subject->summary->headline);
    page_write(page, "</section>\n");
}
