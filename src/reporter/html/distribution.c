#include "reporter/html/distribution.h"

#include "reporter/html/plot.h"
#include "reporter/wording/report.h"

enum { MOST_BINS = 100, MOST_PROCESS_TIPS = 50, FINEST_COLUMNS = 256, FINEST_ROWS = 64 };
enum { UNTHINNED = 0, LARGE_CHART_DOTS = 2000, MOST_PROCESS_LABELS = 12 };

static const struct layout {
    int height;
    size_t bins;
} layouts[] = {[CHART_SMALL] = {100, 25}, [CHART_LARGE] = {140, MOST_BINS}};

static size_t include_samples(struct extent *extent, const struct number_lists *samples)
{
    size_t count = 0;
    FOR_EACH (const struct numbers, process, samples) {
        FOR_EACH (const double, sample, process) {
            extent_include(extent, *sample);
            count += isnan(*sample) ? 0 : 1;
        }
    }
    return count;
}

static size_t cell_of(double place, size_t cells)
{
    return place < 1 ? (size_t)(place * (double)cells) : cells - 1;
}

struct bins {
    size_t count;
    double heights[MOST_BINS];
    double tallest;
};

static struct bins fill_bins(const struct scale *scale, const struct number_lists *samples,
                             size_t count)
{
    struct bins bins = {count};
    FOR_EACH (const struct numbers, process, samples)
        FOR_EACH (const double, sample, process)
            if (!isnan(*sample))
                bins.heights[cell_of(scale_place(scale, *sample), count)] += 1;
    for (size_t i = 0; i < count; i++)
        bins.tallest = fmax(bins.tallest, bins.heights[i]);
    return bins;
}

/* A bin with one sample in a million is still drawn, so that the tail shows. */
static void draw_bins(const struct plot *plot, const struct bins *bins)
{
    page_write(plot->page, "<path class=\"area\" d=\"M0 %d", plot->height);
    int level = plot->height;
    for (size_t i = 0; i < bins->count; i++) {
        const int lowest = plot->height - (bins->heights[i] > 0 ? 2 : 0);
        const int top =
            plot_y(plot, bins->heights[i]) < lowest ? plot_y(plot, bins->heights[i]) : lowest;
        if (top != level)
            page_write(plot->page, "H%zuV%d", i * PLOT_WIDTH / bins->count, top);
        level = top;
    }
    page_write(plot->page, "H%dV%dz\"/>", PLOT_WIDTH, plot->height);
}

static struct number_text bin_middle(const struct scale *scale, size_t bin, size_t count)
{
    return wording_value((enum result_unit)scale->quantity,
                         scale_value_at(scale, ((double)bin + 0.5) / (double)count));
}

/* A small chart lies in its result's row, which says all that a caption would. */
static void open_figure(struct page *page, const struct result *result, enum chart_size size,
                        const char *title, const char *words)
{
    if (size == CHART_SMALL) {
        page_write(page, "<figure>");
        return;
    }
    figure_open(page, result_clock_names[result->clock],
                arena_format(page->arena, "%s: %s", wording_label(result), title), words);
    figure_end_caption(page);
}

static void histogram(struct page *page, const struct result *result, const struct scale *scale,
                      enum chart_size size)
{
    const struct bins bins =
        fill_bins(scale, &result->samples, layouts[result->count < 200 ? CHART_SMALL : size].bins);
    struct strings tips = {0};
    for (size_t i = 0; i < bins.count; i++)
        LIST_PUSH(page->arena, &tips,
                  bins.heights[i] > 0
                      ? arena_format(page->arena, "%s near %s", number_exact(bins.heights[i]).text,
                                     bin_middle(scale, i, bins.count).text)
                      : "");
    const struct plot plot = {
        page,
        *scale,
        scale_from_zero((struct extent){0, bins.tallest}, QUANTITY_COUNT),
        layouts[size].height,
        .kind = "histogram",
        .x_title = arena_format(page->arena, "%s clock", result_clock_names[result->clock]),
        .y_title = "samples",
        .tips = &tips};
    open_figure(page, result, size, "distribution",
                arena_format(page->arena, "%zu samples. Median %s, p99 %s, slowest %s.",
                             result->count, wording_median(result).text,
                             wording_value(result->unit, result->p99).text,
                             wording_value(result->unit, result->max).text));
    plot_open(&plot);
    draw_bins(&plot, &bins);
    plot_end_paths(&plot);
    const double apart = scale_place(scale, result->p99) - scale_place(scale, result->median);
    if (size == CHART_LARGE)
        plot_mark(&plot, result->median, "median", true);
    if (size == CHART_LARGE && apart > 0.17)
        plot_mark(&plot, result->p99, "p99", false);
    plot_close(&plot);
}

struct scatter {
    const struct plot *plot;
    const struct number_lists *samples;
    struct extent extremes;
    size_t columns;
    size_t rows;
    size_t most_dots;
    size_t last_column[FINEST_ROWS];
    int last_x;
    int last_y;
};

static void draw_dot(struct scatter *scatter, double x, double value)
{
    const int at_x = plot_x(&scatter->plot->x, x);
    const int at_y = plot_y(scatter->plot, value);
    page_write(scatter->plot->page, "m%d %dh0", at_x - scatter->last_x, at_y - scatter->last_y);
    scatter->last_x = at_x;
    scatter->last_y = at_y;
}

/* The first sample in each cell of a grid is kept, and the lowest and the highest. So a lone
 * sample, which has a cell to itself, is never lost. */
static bool keeps(struct scatter *scatter, double x, double value)
{
    if (isnan(value) || scatter->columns == UNTHINNED)
        return !isnan(value);
    const size_t row = cell_of(scale_place(&scatter->plot->y, value), scatter->rows);
    /* Each row's cells are shifted, so that the dots do not line up in stripes. */
    const double shift = (double)(row * 5 % 8) / 8;
    const size_t column =
        1 + (size_t)(x / scatter->plot->x.high * (double)scatter->columns + shift);
    double *extreme = value == scatter->extremes.low    ? &scatter->extremes.low
                      : value == scatter->extremes.high ? &scatter->extremes.high
                                                        : NULL;
    TRY(extreme || scatter->last_column[row] != column);
    if (extreme)
        *extreme = NAN;
    scatter->last_column[row] = column;
    return true;
}

/* Counts the dots, and stops once they are too many. */
static size_t thin(struct scatter scatter, bool draws)
{
    size_t dots = 0;
    for (size_t process = 0; process < scatter.samples->count; process++) {
        const struct numbers *samples = &scatter.samples->items[process];
        for (size_t i = 0; i < samples->count && dots <= scatter.most_dots; i++) {
            const double x = (double)process + ((double)i + 0.5) / (double)samples->count;
            if (!keeps(&scatter, x, samples->items[i]))
                continue;
            dots++;
            if (draws)
                draw_dot(&scatter, x, samples->items[i]);
        }
    }
    return dots;
}

/* Even the coarsest grid gives fewer dots than a small chart may have. */
static void fit_grid(struct scatter *scatter)
{
    const bool is_small = scatter->most_dots < FINEST_COLUMNS;
    scatter->columns = is_small ? scatter->most_dots : FINEST_COLUMNS;
    scatter->rows = is_small ? FINEST_ROWS / 4 : FINEST_ROWS;
    while (scatter->columns > 1 && thin(*scatter, false) > scatter->most_dots)
        scatter->columns = scatter->columns * 2 / 3;
}

static struct strings process_tips(struct arena *arena, const struct result *result, size_t count)
{
    struct strings tips = {0};
    for (size_t i = 0; i < count && count <= MOST_PROCESS_TIPS; i++) {
        const bool is_known =
            i < result->process_medians.count && !isnan(result->process_medians.items[i]);
        LIST_PUSH(arena, &tips,
                  is_known ? arena_format(
                                 arena, "process %zu: median %s", i,
                                 wording_value(result->unit, result->process_medians.items[i]).text)
                           : "");
    }
    return tips;
}

static void draw_process_medians(const struct plot *plot, const struct numbers *medians)
{
    page_write(plot->page, "<path class=\"ink\" d=\"");
    for (size_t i = 0; i < medians->count && medians->count <= PLOT_WIDTH; i++)
        if (!isnan(medians->items[i]))
            page_write(plot->page, "M%d %dH%d", plot_x(&plot->x, (double)i),
                       plot_y(plot, medians->items[i]), plot_x(&plot->x, (double)i + 1));
    page_write(plot->page, "\"/>");
}

static void label_processes(const struct plot *plot, size_t count)
{
    for (size_t i = 0; i < count && count > 1 && count <= MOST_PROCESS_LABELS; i++)
        page_write(plot->page, "<text x=\"%s\" y=\"%d\">%zu</text>",
                   plot_percent(((double)i + 0.5) / (double)count).text, plot->height + 16, i);
}

static void in_order(struct page *page, const struct result *result, const struct scale *scale,
                     enum chart_size size)
{
    struct scatter scatter = {.samples = &result->samples,
                              .extremes = NO_EXTENT,
                              .most_dots =
                                  size == CHART_LARGE ? LARGE_CHART_DOTS : page->small_chart_dots};
    const size_t count = include_samples(&scatter.extremes, &result->samples);
    const size_t processes = count > 0 ? result->samples.count : result->process_medians.count;
    const bool is_thinned = count > scatter.most_dots;
    const struct strings tips = process_tips(page->arena, result, processes);
    const struct plot plot = {page,
                              {0, (double)processes, QUANTITY_COUNT},
                              *scale,
                              layouts[size].height,
                              .kind = "order",
                              .x_title = arena_format(page->arena, "%zu process%s in order%s",
                                                      processes, processes == 1 ? "" : "es",
                                                      is_thinned ? "; thinned, extremes kept" : ""),
                              .y_title = result->unit == UNIT_NS ? "time" : "share",
                              .tips = &tips,
                              .has_own_x_labels = true};
    scatter.plot = &plot;
    if (is_thinned)
        fit_grid(&scatter);
    open_figure(page, result, size, "in the order measured",
                count > 0 ? "A dot is a sample, and a line the median of a process."
                          : "The median of each process. The report holds no samples.");
    plot_open(&plot);
    page_write(page, "<path class=\"dots\" d=\"M0 0");
    thin(scatter, true);
    page_write(page, "\"/>");
    draw_process_medians(&plot, &result->process_medians);
    plot_end_paths(&plot);
    label_processes(&plot, size == CHART_LARGE ? processes : 0);
    plot_close(&plot);
}

void distribution_figures(struct page *page, const struct result *result, enum chart_size size)
{
    struct extent extent = NO_EXTENT;
    const bool has_samples = include_samples(&extent, &result->samples) > 0;
    FOR_EACH (const double, median, &result->process_medians)
        extent_include(&extent, *median);
    if (isnan(extent.low))
        return;
    const struct scale scale = scale_around(extent, result->median, (enum quantity)result->unit);
    if (has_samples)
        histogram(page, result, &scale, size);
    in_order(page, result, &scale, size);
}
