#include "reporter/html/history.h"

#include "reporter/html/plot.h"
#include "reporter/html/result_group.h"
#include "reporter/wording/report.h"

enum { MOST_CHARTS = 12, DATE_LENGTH = 10 };

/* A result that was measured another way is no point on the same line. */
static const struct result *counterpart(const struct run *run, const struct result *latest)
{
    const struct result *result = results_find_ok(&run->device->results, latest->id);
    const bool is_comparable = result && result->method_version == latest->method_version &&
                               result->clock == latest->clock && result->unit == latest->unit &&
                               properties_equal(&result->parameters, &latest->parameters);

    return is_comparable ? result : NULL;
}

/* Each run takes one unit of the x axis, and is drawn in the middle of it. */
static void draw_error_bars(const struct plot *plot, const struct result_group *points)
{
    plot_path(plot, "range");
    for (size_t i = 0; i < points->count; i++)
        if (points->items[i])
            plot_error_bar(plot, (double)i + 0.5, points->items[i]);
}

/* As a line, which breaks where a run has no point, or as the points alone. */
static void draw_medians(const struct plot *plot, const struct result_group *points, bool as_line)
{
    plot_path(plot, as_line ? "line" : "points");
    for (size_t i = 0; i < points->count; i++) {
        const bool is_joined = as_line && i > 0 && points->items[i - 1];

        if (points->items[i])
            page_write(plot->page, "%s%d %dh0", is_joined ? "L" : "M",
                       plot_x(&plot->x, (double)i + 0.5), plot_y(plot, points->items[i]->median));
    }
}

static void draw_labels(const struct plot *plot, const struct runs *runs)
{
    struct page *page = plot->page;

    size_t changes = 0;
    for (size_t i = 1; i < runs->count; i++) {
        if (subjects_driver_change(page->arena, &runs->items[i - 1], &runs->items[i])) {
            changes++;
            plot_mark(plot, (double)i, arena_format(page->arena, "◆%zu", changes), false);
        }
    }

    const char *first = runs->items[0].report->created;
    const char *last = runs->items[runs->count - 1].report->created;
    page_write(page,
               "<text class=\"start\" y=\"%d\">%s</text>"
               "<text class=\"end\" x=\"100%%\" y=\"%d\">%s</text>",
               plot->height + 16, arena_format(page->arena, "%.*s", DATE_LENGTH, first),
               plot->height + 16, arena_format(page->arena, "%.*s", DATE_LENGTH, last));
}

static void add_chart(struct page *page, const struct runs *runs, const struct result *latest)
{
    struct result_group points = {0}; /* One for each run; NULL where it has none. */
    struct extent extent = NO_EXTENT;
    struct strings tips = {0};

    FOR_EACH (const struct run, run, runs) {
        const struct result *result = counterpart(run, latest);
        result_group_add(page->arena, &points, result);

        if (result) {
            extent_include(&extent, result->median);
            extent_include_both(&extent, result->median_low, result->median_high);
        }
        LIST_PUSH(page->arena, &tips,
                  arena_format(page->arena, "%s · %s · driver %s",
                               result ? wording_median(result).text : "nothing comparable",
                               run->report->created, run->device->identity.driver_version));
    }

    const char *clock = result_clock_names[latest->clock];
    const struct plot plot = {
        .page = page,
        .caption = {clock, wording_label(latest),
                    arena_format(page->arena, "%s, %s clock", latest->id, clock)},
        .x = {0, (double)runs->count, QUANTITY_COUNT},
        .y = scale_from_zero(extent, (enum quantity)latest->unit),
        .height = 100,
        .kind = "history",
        .x_title = arena_format(page->arena, "%zu runs", runs->count),
        .tips = &tips,
        .has_own_x_labels = true,
    };

    plot_open(&plot);
    draw_error_bars(&plot, &points);
    draw_medians(&plot, &points, true);
    draw_medians(&plot, &points, false);
    plot_end_paths(&plot);

    draw_labels(&plot, runs);
    plot_close(&plot);
}

/* The newest description of each result that has ever been primary, even if it now fails. */
static void add_charts(struct page *page, const struct runs *runs)
{
    struct strings drawn = {0};

    for (size_t remaining = runs->count; remaining > 0; remaining--) {
        FOR_EACH (const struct result, result, &runs->items[remaining - 1].device->results) {
            if (result->role == ROLE_PRIMARY && result->status == RESULT_OK &&
                drawn.count < MOST_CHARTS && !strings_has(&drawn, result->id)) {
                LIST_PUSH(page->arena, &drawn, result->id);
                add_chart(page, runs, result);
            }
        }
    }

    /* Where none was ever primary, the latest run's results all stand in. */
    if (drawn.count == 0)
        FOR_EACH (const struct result, result, &runs->items[runs->count - 1].device->results)
            if (result->status == RESULT_OK && page_spend(&page->figures_left))
                add_chart(page, runs, result);
}

static void add_run_row(struct page *page, const struct run *run)
{
    const struct result *headline = wording_headline(run->device);

    page_write(page, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
               run->report->created, run->report->label, run->device->identity.driver_version,
               device_status_names[run->device->status],
               headline ? wording_median(headline).text : "-");
}

void history_card(struct page *page, const struct subject *subject)
{
    const struct runs *runs = &subject->runs;
    page_write(page, "<section class=\"card\"><h3>%s <small>%s</small></h3>", subject->name,
               subject->distinction);

    size_t changes = 0;
    for (size_t i = 1; i < runs->count; i++) {
        const char *change =
            subjects_driver_change(page->arena, &runs->items[i - 1], &runs->items[i]);

        if (change) {
            changes++;
            page_write(page,
                       "<p class=\"change\"><b>◆%zu</b> Driver changed: %s <small>%s</small></p>",
                       changes, change, runs->items[i].report->created);
        }
    }

    page_write(page, "<div class=\"grid thirds\">");
    add_charts(page, runs);

    page_write(page,
               "</div><details class=\"all\"><summary>The %zu runs</summary><div class=\"scroll\">"
               "<table class=\"words\"><thead><tr><th>measured</th><th>label</th><th>driver</th>"
               "<th>status</th><th>one launch</th></tr></thead>",
               runs->count);
    FOR_EACH (const struct run, run, runs)
        add_run_row(page, run);
    page_write(page, "</table></div></details></section>\n");
}
