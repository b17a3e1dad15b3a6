#include "render/html/plot.h"

#include "base/string.h"
#include "render/html/ticks.h"
#include "render/wording/report.h"

struct caption caption_of_result(struct page *page, const struct result *result)
{
    const char *clock = result_clock_names[result->clock];
    return (struct caption){clock, wording_label(result),
                            arena_format(page->arena, "%s, %s clock", result->id, clock)};
}

void figure_open(struct page *page, struct caption caption)
{
    page_write(page, "<figure class=\"%s\"><figcaption>", string_or(caption.classes, ""));
    if (caption.title)
        page_write(page, "<b>%s</b>", caption.title);
    page_write(page, "%s ", caption.words);
}

void figure_key(struct page *page, const char *colour, const char *words)
{
    page_write(page, "<span class=\"key %s\">%s</span> ", colour, words);
}

int plot_x(const struct scale *scale, double value)
{
    return (int)lround(scale_place(scale, value) * PLOT_WIDTH);
}

int plot_y(const struct plot *plot, double value)
{
    return (int)lround((1 - scale_place(&plot->y, value)) * plot->height);
}

struct number_text plot_percent(double place)
{
    return number_with_unit(number_fixed(place * 100, 1), "%");
}

struct number_text plot_x_percent(const struct scale *scale, double value)
{
    return plot_percent(scale_place(scale, value));
}

static struct ticks x_ticks_of(const struct plot *plot)
{
    if (plot->has_own_x_labels)
        return (struct ticks){0};

    if (plot->x_values) {
        const struct ticks measured = ticks_at(&plot->x, plot->x_values);
        if (!measured.overflowed)
            return measured;
    }
    return ticks_of(&plot->x);
}

static void add_x_labels(struct page *page, const struct scale *scale, struct ticks ticks, int y)
{
    for (size_t i = 0; i < ticks.count; i++)
        page_write(page, "<text x=\"%s\" y=\"%d\">%s</text>",
                   plot_x_percent(scale, ticks.values[i]).text, y,
                   tick_label(scale, ticks.values[i]).text);
}

static void add_labels(const struct plot *plot, const struct ticks *y_ticks)
{
    page_write(plot->page, "<g class=\"y\" transform=\"translate(-6 4)\">");
    for (size_t i = 0; i < y_ticks->count; i++)
        page_write(plot->page, "<text y=\"%d\">%s</text>", plot_y(plot, y_ticks->values[i]),
                   tick_label(&plot->y, y_ticks->values[i]).text);
    page_write(plot->page, "</g>");

    if (plot->y_title)
        page_write(plot->page, "<text class=\"start\" x=\"-52\" y=\"-11\">%s%s</text>",
                   plot->y_title, scale_remark(&plot->y));

    add_x_labels(plot->page, &plot->x, x_ticks_of(plot), plot->height + 16);
    page_write(plot->page, "<text x=\"50%%\" y=\"%d\">%s%s</text>", plot->height + 32,
               plot->x_title, scale_remark(&plot->x));
}

/* Opens the layer of paths with the first. Like every other, it is ended by what follows it. */
static void add_gridlines(const struct plot *plot, const struct ticks *y_ticks)
{
    page_write(plot->page,
               "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">"
               "<path class=\"rule\" d=\"M0 %dh%d",
               PLOT_WIDTH, plot->height, plot->height, PLOT_WIDTH);
    for (size_t i = 0; i < y_ticks->count; i++)
        page_write(plot->page, "M0 %dh%d", plot_y(plot, y_ticks->values[i]), PLOT_WIDTH);

    const struct ticks x_ticks = x_ticks_of(plot);
    for (size_t i = 0; i < x_ticks.count; i++)
        page_write(plot->page, "M%d 0v%d", plot_x(&plot->x, x_ticks.values[i]), plot->height + 4);
}

/* A bar in a tip would shift the later ones, so it becomes a broken bar. */
static void add_tips(struct page *page, const struct strings *tips)
{
    page_write(page, " data-tips=\"");
    for (size_t i = 0; i < tips->count; i++)
        page_write(page, "%s%s", i > 0 ? "|" : "", page_replace(page, tips->items[i], '|', "¦"));
    page_write(page, "\"");
}

void plot_open(const struct plot *plot)
{
    struct page *page = plot->page;
    const struct ticks y_ticks = ticks_of(&plot->y);

    if (plot->caption.words) {
        figure_open(page, plot->caption);
        page_write(page, "</figcaption>");
    } else {
        page_write(page, "<figure>");
    }

    page_write(page, "<svg class=\"plot\" data-chart=\"%s\" height=\"%d\"", plot->kind,
               plot->height);
    if (plot->tips)
        add_tips(page, plot->tips);
    page_write(page, ">");

    add_labels(plot, &y_ticks);
    add_gridlines(plot, &y_ticks);
}

void plot_path(const struct plot *plot, const char *classes)
{
    page_write(plot->page, "\"/><path class=\"%s\" d=\"", classes);
}

void plot_end_paths(const struct plot *plot)
{
    page_write(plot->page, "\"/></svg>");
}

void plot_close(const struct plot *plot)
{
    page_write(plot->page, "</svg></figure>\n");
}

void plot_vertex(const struct plot *plot, double x, double y, bool is_joined)
{
    page_write(plot->page, "%s%d %d", is_joined ? "L" : "M", plot_x(&plot->x, x), plot_y(plot, y));
}

void plot_error_bar(const struct plot *plot, double x, const struct result *result)
{
    if (result->median_high > result->median_low)
        page_write(plot->page, "M%d %dV%d", plot_x(&plot->x, x), plot_y(plot, result->median_low),
                   plot_y(plot, result->median_high));
}

void plot_value(const struct plot *plot, double x, double y, const char *label)
{
    /* Further left it would run into the labels of the y axis. */
    const bool is_at_edge = scale_place(&plot->x, x) < 0.1;

    page_write(plot->page, "<text class=\"value\" x=\"%s\" y=\"%d\" dx=\"%d\">%s</text>",
               plot_x_percent(&plot->x, x).text, plot_y(plot, y) - 10, is_at_edge ? 12 : 0, label);
}

void plot_mark(const struct plot *plot, double x, const char *label, bool prefers_left)
{
    const struct number_text at = plot_x_percent(&plot->x, x);
    const bool is_on_left = scale_place(&plot->x, x) > (prefers_left ? 0.3 : 0.75);

    page_write(plot->page,
               "<line class=\"mark\" x1=\"%s\" x2=\"%s\" y1=\"-8\" y2=\"100%%\"/>"
               "<text class=\"%s\" x=\"%s\" y=\"-11\">%s</text>",
               at.text, at.text, is_on_left ? "end" : "start", at.text, label);
}

void plot_axis(struct page *page, const struct scale *scale)
{
    page_write(page, "<svg class=\"axis\">");
    add_x_labels(page, scale, ticks_of(scale), 13);
    page_write(page, "</svg>");
}
