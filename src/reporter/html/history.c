#include "reporter/html/history.h"

#include "base/string.h"
#include "reporter/html/plot.h"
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

static void draw_runs(const struct plot *plot, const struct runs *runs, const struct result *latest)
{
    static const char *const layers[] = {"range", "line", "points"};
    for (size_t layer = 0; layer < COUNT_OF(layers); layer++) {
        bool is_joined = false;
        page_write(plot->page, "<path class=\"%s\" d=\"", layers[layer]);
        for (size_t i = 0; i < runs->count; i++) {
            const struct result *result = counterpart(&runs->items[i], latest);
            const int x = plot_x(&plot->x, (double)i + 0.5);
            if (result && layer == 0 && result->median_high > result->median_low)
                page_write(plot->page, "M%d %dV%d", x, plot_y(plot, result->median_low),
                           plot_y(plot, result->median_high));
            else if (result && layer > 0)
                page_write(plot->page, "%s%d %dh0", is_joined && layer == 1 ? "L" : "M", x,
                           plot_y(plot, result->median));
            is_joined = result != NULL;
        }
        page_write(plot->page, "\"/>");
    }
}

static void draw_labels(const struct plot *plot, const struct runs *runs)
{
    struct page *page = plot->page;
    size_t changes = 0;
    for (size_t i = 1; i < runs->count; i++)
        if (subjects_driver_change(page->arena, &runs->items[i - 1], &runs->items[i]))
            plot_mark(plot, (double)i, arena_format(page->arena, "◆%zu", ++changes), false);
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
    struct extent extent = NO_EXTENT;
    struct strings tips = {0};
    FOR_EACH (const struct run, run, runs) {
        const struct result *result = counterpart(run, latest);
        if (result) {
            extent_include(&extent, result->median);
            extent_include(&extent, result->median_low);
            extent_include(&extent, result->median_high);
        }
        LIST_PUSH(page->arena, &tips,
                  arena_format(page->arena, "%s · %s · driver %s",
                               result ? wording_median(result).text : "nothing comparable",
                               run->report->created, run->device->identity.driver_version));
    }
    const struct plot plot = {page,
                              {0, (double)runs->count, QUANTITY_COUNT},
                              scale_from_zero(extent, (enum quantity)latest->unit),
                              .height = 100,
                              .kind = "history",
                              .x_title = arena_format(page->arena, "%zu runs", runs->count),
                              .tips = &tips,
                              .has_own_x_labels = true};
    figure_open(
        page, result_clock_names[latest->clock], wording_label(latest),
        arena_format(page->arena, "%s, %s clock", latest->id, result_clock_names[latest->clock]));
    figure_end_caption(page);
    plot_open(&plot);
    draw_runs(&plot, runs, latest);
    plot_end_paths(&plot);
    draw_labels(&plot, runs);
    plot_close(&plot);
}

/* The newest description of each result that has ever been primary, even if it now fails. */
static void add_charts(struct page *page, const struct runs *runs)
{
    struct strings drawn = {0};
    for (size_t i = runs->count; i-- > 0;) {
        FOR_EACH (const struct result, result, &runs->items[i].device->results) {
            if (result->role != ROLE_PRIMARY || result->status != RESULT_OK ||
                drawn.count == MOST_CHARTS || strings_has(&drawn, result->id))
                continue;
            LIST_PUSH(page->arena, &drawn, result->id);
            add_chart(page, runs, result);
        }
    }
    FOR_EACH (const struct result, result, &runs->items[runs->count - 1].device->results)
        if (drawn.count == 0 && result->status == RESULT_OK && page_spend(&page->figures_left))
            add_chart(page, runs, result);
}

static void add_run_table(struct page *page, const struct runs *runs)
{
    page_write(page,
               "<details class=\"all\"><summary>The %zu runs</summary><div class=\"scroll\">"
               "<table class=\"words\"><thead><tr><th>measured</th><th>label</th><th>driver</th>"
               "<th>status</th><th>one launch</th></tr></thead>",
               runs->count);
    FOR_EACH (const struct run, run, runs) {
        const struct result *headline = wording_headline(run->device);
        page_write(page, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                   run->report->created, run->report->label, run->device->identity.driver_version,
                   device_status_names[run->device->status],
                   headline ? wording_median(headline).text : "-");
    }
    page_write(page, "</table></div></details>");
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
        if (change)
            page_write(page,
                       "<p class=\"change\"><b>◆%zu</b> Driver changed: %s <small>%s</small></p>",
                       ++changes, change, runs->items[i].report->created);
    }
    page_write(page, "<div class=\"grid thirds\">");
    add_charts(page, runs);
    page_write(page, "</div>");
    add_run_table(page, runs);
    page_write(page, "</section>\n");
}
