#include "reporter/html/plot.h"

#include <string.h>

#include "base/string.h"

void figure_open(struct page *page, const char *classes, const char *title, const char *words)
{
    page_write(page, "<figure class=\"%s\"><figcaption>", classes);
    if (title)
        page_write(page, "<b>%s</b>", title);
    page_write(page, "%s ", words);
}

void figure_key(struct page *page, const char *colour, const char *words)
{
    page_write(page, "<span class=\"key %s\">%s</span> ", colour, words);
}

void figure_end_caption(struct page *page)
{
    page_write(page, "</figcaption>");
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
    struct number_text percent;
    string_format(percent.text, sizeof percent.text, "%s%%", number_fixed(place * 100, 1).text);
    return percent;
}

static void add_x_labels(struct page *page, const struct scale *scale, int y)
{
    const struct ticks ticks = scale_ticks(scale);
    for (size_t i = 0; i < ticks.count; i++)
        page_write(page, "<text x=\"%s\" y=\"%d\">%s</text>",
                   plot_percent(scale_place(scale, ticks.values[i])).text, y,
                   scale_label(scale, ticks.values[i]).text);
}

static void add_labels(const struct plot *plot)
{
    struct page *page = plot->page;
    const struct ticks ticks = scale_ticks(&plot->y);
    page_write(page, "<g class=\"y\" transform=\"translate(-6 4)\">");
    for (size_t i = 0; i < ticks.count; i++)
        page_write(page, "<text y=\"%d\">%s</text>", plot_y(plot, ticks.values[i]),
                   scale_label(&plot->y, ticks.values[i]).text);
    page_write(page, "</g>");
    if (plot->y_title)
        page_write(page, "<text class=\"start\" x=\"-52\" y=\"-11\">%s%s</text>", plot->y_title,
                   scale_remark(&plot->y));
    if (!plot->has_own_x_labels)
        add_x_labels(page, &plot->x, plot->height + 16);
    page_write(page, "<text x=\"50%%\" y=\"%d\">%s%s</text>", plot->height + 32, plot->x_title,
               scale_remark(&plot->x));
}

static void add_rules(const struct plot *plot)
{
    const struct ticks across = scale_ticks(&plot->y);
    const struct ticks upright = scale_ticks(&plot->x);
    page_write(plot->page, "<path class=\"rule\" d=\"M0 %dh%d", plot->height, PLOT_WIDTH);
    for (size_t i = 0; i < across.count; i++)
        page_write(plot->page, "M0 %dh%d", plot_y(plot, across.values[i]), PLOT_WIDTH);
    for (size_t i = 0; i < upright.count && !plot->has_own_x_labels; i++)
        page_write(plot->page, "M%d 0v%d", plot_x(&plot->x, upright.values[i]), plot->height + 4);
    page_write(plot->page, "\"/>");
}

/* A bar in a tip would shift the later ones, so it becomes a broken bar. */
static void add_tips(struct page *page, const struct strings *tips)
{
    page_write(page, " data-tips=\"");
    FOR_EACH (const char *, tip, tips) {
        const char *rest = *tip;
        for (const char *bar = strchr(rest, '|'); bar; rest = bar + 1, bar = strchr(rest, '|'))
            page_write(page, "%s¦", arena_format(page->arena, "%.*s", (int)(bar - rest), rest));
        page_write(page, "%s|", rest);
    }
    text_truncate(page->out, page->out->length - (tips->count > 0));
    page_write(page, "\"");
}

void plot_open(const struct plot *plot)
{
    struct page *page = plot->page;
    page_write(page, "<svg class=\"plot\" data-chart=\"%s\" height=\"%d\"", plot->kind,
               plot->height);
    if (plot->tips)
        add_tips(page, plot->tips);
    page_write(page, ">");
    add_labels(plot);
    page_write(page, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">", PLOT_WIDTH,
               plot->height);
    add_rules(plot);
}

void plot_end_paths(const struct plot *plot)
{
    page_write(plot->page, "</svg>");
}

void plot_close(const struct plot *plot)
{
    page_write(plot->page, "</svg></figure>\n");
}

void plot_mark(const struct plot *plot, double x, const char *label, bool label_on_left)
{
    const double place = scale_place(&plot->x, x);
    const struct number_text at = plot_percent(place);
    const bool on_left = label_on_left ? place > 0.3 : place > 0.75;
    page_write(plot->page,
               "<line class=\"mark\" x1=\"%s\" x2=\"%s\" y1=\"-8\" y2=\"100%%\"/>"
               "<text class=\"%s\" x=\"%s\" y=\"-11\">%s</text>",
               at.text, at.text, on_left ? "end" : "start", at.text, label);
}

void plot_axis(struct page *page, const struct scale *scale)
{
    page_write(page, "<svg class=\"axis\">");
    add_x_labels(page, scale, 13);
    page_write(page, "</svg>");
}
