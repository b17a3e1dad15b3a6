/* Draws charts as SVG. A chart takes the width that it is given without stretching its text: shapes
 * are placed by percent, and paths lie in a layer that is PATH_WIDTH units wide. */
#include <string.h>

#include "render/html/html.h"

enum { PATH_WIDTH = 1000, STRIP_HEIGHT = 20 };

/* As a share of the axis. Anything narrower could not be seen or hovered over. */
#define NARROWEST_BAR 0.003

struct canvas {
    struct text *out;
    struct scale x;
    struct scale y;
    int height;
};

static struct number_text percent(double place)
{
    return number_with_unit(number_fixed(place * 100, 1), "%");
}

static struct number_text x_percent(const struct scale *scale, double value)
{
    return percent(scale_place(scale, value));
}

static int path_x(const struct canvas *canvas, double value)
{
    return (int)lround(scale_place(&canvas->x, value) * PATH_WIDTH);
}

static double path_y(const struct canvas *canvas, double value)
{
    return (1 - scale_place(&canvas->y, value)) * canvas->height;
}

/* Leaves the tag open for more attributes. */
static void open_shape(struct text *out, const char *element, const struct mark *mark)
{
    static const char *const strokes[] = {
        [STROKE_PLAIN] = "",        [STROKE_LINE] = "line",     [STROKE_INK] = "ink",
        [STROKE_RANGE] = "range",   [STROKE_THICK] = "thick",   [STROKE_GUIDE] = "mark",
        [STROKE_FIT] = "fit",       [STROKE_TAIL] = "fit tail", [STROKE_LEVEL] = "level",
        [STROKE_BAND] = "band",     [STROKE_AREA] = "area",     [STROKE_DOTS] = "dots",
        [STROKE_POINTS] = "points",
    };

    html_write(out, "<%s", element);
    if (mark->stroke || mark->colour)
        html_write(out, " class=\"%s%s%s\"", strokes[mark->stroke],
                   mark->stroke && mark->colour ? " " : "", html_colour(mark->colour));
}

static void close_shape(struct text *out, const char *element, const struct mark *mark)
{
    if (mark->tip)
        html_write(out, "><title>%s</title></%s>", mark->tip, element);
    else
        html_write(out, "/>");
}

static void draw_bar(const struct canvas *canvas, const struct mark *bar)
{
    const double from = scale_place(&canvas->x, fmin(bar->x, bar->to));
    const double to = scale_place(&canvas->x, fmax(bar->x, bar->to));

    open_shape(canvas->out, "rect", bar);
    html_write(canvas->out, " x=\"%s\" width=\"%s\" height=\"100%%\"", percent(from).text,
               percent(fmax(to - from, NARROWEST_BAR)).text);
    close_shape(canvas->out, "rect", bar);
}

static void draw_interval(const struct canvas *canvas, const struct mark *line)
{
    /* Negated, so that NaN draws nothing. */
    if (!(line->to > line->x))
        return;

    open_shape(canvas->out, "line", line);
    html_write(canvas->out, " x1=\"%s\" x2=\"%s\" y1=\"50%%\" y2=\"50%%\"/>",
               x_percent(&canvas->x, line->x).text, x_percent(&canvas->x, line->to).text);

    if (line->x < canvas->x.low)
        html_write(canvas->out, "<text class=\"arrow\" y=\"50%%\">‹</text>");
    if (line->to > canvas->x.high)
        html_write(canvas->out, "<text class=\"arrow\" x=\"100%%\" y=\"50%%\">›</text>");
}

static void draw_dot(const struct canvas *canvas, const struct mark *dot)
{
    const struct number_text x = x_percent(&canvas->x, dot->x);
    const struct number_text y = percent(1 - scale_place(&canvas->y, dot->y));

    open_shape(canvas->out, "circle", dot);
    html_write(canvas->out, " cx=\"%s\" cy=\"%s\" r=\"5\"", x.text, y.text);
    close_shape(canvas->out, "circle", dot);

    /* Further left, the label would run into those of the y axis. */
    if (dot->label)
        html_write(canvas->out,
                   "<text class=\"value\" x=\"%s\" y=\"%s\" dx=\"%d\" dy=\"-10\">%s</text>", x.text,
                   y.text, scale_place(&canvas->x, dot->x) < 0.1 ? 12 : 0, dot->label);
}

static void draw_upright(const struct canvas *canvas, const struct mark *line)
{
    const struct number_text x = x_percent(&canvas->x, line->x);
    const bool is_on_left = scale_place(&canvas->x, line->x) > (line->prefers_left ? 0.3 : 0.75);

    open_shape(canvas->out, "line", line);
    html_write(canvas->out, " x1=\"%s\" x2=\"%s\" y1=\"%d\" y2=\"100%%\"/>", x.text, x.text,
               line->label ? -8 : 0);
    if (line->label)
        html_write(canvas->out, "<text class=\"%s\" x=\"%s\" y=\"-11\">%s</text>",
                   is_on_left ? "end" : "start", x.text, line->label);
}

/* A label at an end of the axis stays within it. */
static void draw_tick(const struct canvas *canvas, const struct mark *tick)
{
    const char *side = tick->x >= canvas->x.high ? "end" : "";
    html_write(canvas->out, "<text class=\"%s\" x=\"%s\" y=\"%d\">%s</text>",
               tick->x <= canvas->x.low ? "start" : side, x_percent(&canvas->x, tick->x).text,
               canvas->height + 16, tick->label);
}

/* A page may have a hundred thousand points, so each takes the shortest command that will do. */
static void add_points(const struct canvas *canvas, const struct mark *path)
{
    const bool are_dots = path->stroke == STROKE_DOTS || path->stroke == STROKE_POINTS;
    int pen_x = 0;
    int pen_y = 0;

    FOR_EACH (const struct point, point, &path->points) {
        const int x = path_x(canvas, point->x);
        const int y = (int)lround(path_y(canvas, point->y));

        if (are_dots)
            html_write(canvas->out, "m%d %dh0", x - pen_x, y - pen_y);
        else if (!point->is_joined)
            html_write(canvas->out, "M%d %d", x, y);
        else if (path->stroke == STROKE_FIT) /* Whole pixels would make a smooth line wobble. */
            html_write(canvas->out, "L%d %s", x, number_fixed(path_y(canvas, point->y), 1).text);
        else if (x != pen_x && y != pen_y)
            html_write(canvas->out, "L%d %d", x, y);
        else if (x != pen_x)
            html_write(canvas->out, "H%d", x);
        else if (y != pen_y)
            html_write(canvas->out, "V%d", y);

        pen_x = x;
        pen_y = y;
    }
}

static void open_layer(const struct canvas *canvas)
{
    html_write(canvas->out, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">", PATH_WIDTH,
               canvas->height);
}

static void draw_path(const struct canvas *canvas, const struct mark *path)
{
    open_layer(canvas);
    open_shape(canvas->out, "path", path);
    html_write(canvas->out, " d=\"");
    add_points(canvas, path);
    html_write(canvas->out, "\"/></svg>");
}

static void draw_marks(const struct canvas *canvas, const struct marks *marks)
{
    static void (*const painters[])(const struct canvas *, const struct mark *) = {
        [MARK_BAR] = draw_bar,         [MARK_INTERVAL] = draw_interval, [MARK_DOT] = draw_dot,
        [MARK_UPRIGHT] = draw_upright, [MARK_PATH] = draw_path,         [MARK_TICK] = draw_tick,
    };

    FOR_EACH (const struct mark, mark, marks)
        if (mark->kind != MARK_KEY)
            painters[mark->kind](canvas, mark);
}

void html_legend(struct text *out, const struct marks *marks)
{
    FOR_EACH (const struct mark, mark, marks)
        if (mark->kind == MARK_KEY)
            html_write(out, " <span class=\"key %s\">%s</span>", html_colour(mark->colour),
                       mark->label);
}

void html_strip(struct text *out, const struct scale *scale, const struct marks *marks)
{
    html_write(out, "<svg>");
    draw_marks(&(struct canvas){out, *scale, {0, 1}, STRIP_HEIGHT}, marks);
    html_write(out, "</svg>");
}

static void add_x_labels(struct text *out, const struct scale *scale, struct ticks ticks, int y)
{
    for (size_t i = 0; i < ticks.count; i++)
        html_write(out, "<text x=\"%s\" y=\"%d\">%s</text>", x_percent(scale, ticks.values[i]).text,
                   y, tick_label(scale, ticks.values[i]).text);
}

void html_axis(struct text *out, const struct scale *scale)
{
    html_write(out, "<svg class=\"axis\">");
    add_x_labels(out, scale, ticks_of(scale), 13);
    html_write(out, "</svg>");
}

static struct ticks x_ticks_of(const struct chart *chart)
{
    if (chart->has_own_ticks)
        return (struct ticks){0};

    const struct ticks measured = ticks_at(&chart->x, &chart->x_values);
    return measured.count > 0 && !measured.overflowed ? measured : ticks_of(&chart->x);
}

static void draw_axes(const struct canvas *canvas, const struct chart *chart)
{
    struct text *out = canvas->out;
    const struct ticks x_ticks = x_ticks_of(chart);
    const struct ticks y_ticks = ticks_of(&chart->y);

    html_write(out, "<g class=\"y\" transform=\"translate(-6 4)\">");
    for (size_t i = 0; i < y_ticks.count; i++)
        html_write(out, "<text y=\"%d\">%s</text>", (int)lround(path_y(canvas, y_ticks.values[i])),
                   tick_label(&chart->y, y_ticks.values[i]).text);
    html_write(out, "</g>");

    if (chart->y_title)
        html_write(out, "<text class=\"start\" x=\"-52\" y=\"-11\">%s%s</text>", chart->y_title,
                   scale_remark(&chart->y));
    add_x_labels(out, &chart->x, x_ticks, chart->height + 16);
    html_write(out, "<text x=\"50%%\" y=\"%d\">%s%s</text>", chart->height + 32, chart->x_title,
               scale_remark(&chart->x));

    open_layer(canvas);
    html_write(out, "<path class=\"rule\" d=\"M0 %dh%d", chart->height, PATH_WIDTH);
    for (size_t i = 0; i < y_ticks.count; i++)
        html_write(out, "M0 %dh%d", (int)lround(path_y(canvas, y_ticks.values[i])), PATH_WIDTH);
    for (size_t i = 0; i < x_ticks.count; i++)
        html_write(out, "M%d 0v%d", path_x(canvas, x_ticks.values[i]), chart->height + 4);
    html_write(out, "\"/></svg>");
}

/* Bars set the tips apart, so a bar within one becomes a broken bar. */
static void add_tips(struct text *out, struct arena *arena, const struct strings *tips)
{
    html_write(out, " data-tips=\"");
    for (size_t i = 0; i < tips->count; i++) {
        const char *rest = tips->items[i];
        html_write(out, "%s", i > 0 ? "|" : "");

        for (const char *bar = strchr(rest, '|'); bar; bar = strchr(rest, '|')) {
            html_write(out, "%s¦", arena_format(arena, "%.*s", (int)(bar - rest), rest));
            rest = bar + 1;
        }
        html_write(out, "%s", rest);
    }
    html_write(out, "\"");
}

static void draw_plot(struct text *out, const struct block *block)
{
    const struct chart *chart = block->chart;
    const struct canvas canvas = {out, chart->x, chart->y, chart->height};

    html_write(out, "<svg class=\"plot\" data-chart=\"%s\" height=\"%d\"", chart->kind,
               chart->height);
    if (chart->tips.count > 0)
        add_tips(out, block->arena, &chart->tips);
    html_write(out, ">");

    draw_axes(&canvas, chart);
    draw_marks(&canvas, &block->marks);
    html_write(out, "</svg>");
}

/* In a row without marks, the value says why it has none. */
static void draw_row(struct text *out, const struct scale *scale, const struct block *row)
{
    const struct cell *cells = row->cells.items;
    html_write(out, "<span class=\"depth%zu\">", row->depth);
    html_cell(out, &cells[0]);
    html_write(out, "</span>");

    if (row->marks.count == 0) {
        html_write(out, "<i>%s</i>", row->cells.count > 1 ? cells[1].text : "");
        return;
    }

    html_strip(out, scale, &row->marks);
    html_write(out, "<b class=\"%s\">", html_tone(cells[1].tone));
    html_cell(out, &cells[1]);
    html_write(out, "</b>");
}

static void draw_rows(struct text *out, const struct block *block)
{
    static const char *const layouts[] = {
        [CHART_ROWS] = "bars",
        [CHART_TALL_ROWS] = "bars tall",
        [CHART_NAMED_ROWS] = "bars named",
        [CHART_DOTTED_ROWS] = "bars dotted",
    };
    const struct chart *chart = block->chart;

    html_write(out, "<div class=\"%s\" data-chart=\"%s\">", layouts[chart->layout], chart->kind);
    FOR_EACH_CHILD(row, block)
    draw_row(out, &chart->x, row);
    html_axis(out, &chart->x);
    html_write(out, "</div>");
}

void html_chart(struct text *out, const struct block *block)
{
    const struct chart *chart = block->chart;
    html_write(out, "<figure class=\"%s%s\">", html_colour(chart->colour),
               chart->is_wide ? " wide" : "");

    if (chart->caption) {
        html_write(out, "<figcaption>");
        if (chart->title)
            html_write(out, "<b>%s</b>", chart->title);
        html_write(out, "%s", chart->caption);
        html_legend(out, &block->marks);
        html_write(out, "</figcaption>");
    }

    if (chart->layout == CHART_PLOT)
        draw_plot(out, block);
    else
        draw_rows(out, block);
    html_write(out, "</figure>\n");
}
