#include "render/html/distribution.h"

#include "render/html/scatter.h"
#include "render/wording/report.h"

enum { MOST_BINS = 100, FEWEST_BINS = 25, SAMPLES_FOR_MOST_BINS = 200 };
enum { LARGE_CHART_DOTS = 2000, MOST_PROCESS_TIPS = 50, MOST_PROCESS_LABELS = 12 };

static const int chart_heights[] = {[CHART_SMALL] = 100, [CHART_LARGE] = 140};

static const char *const unit_titles[] = {
    [UNIT_NS] = "time",
    [UNIT_RATIO] = "share",
    [UNIT_BYTES] = "size",
};

/* A small chart lies in its result's row, which says all that a caption would. */
static struct caption caption_of(struct page *page, const struct result *result,
                                 enum chart_size size, const char *title, const char *words)
{
    if (size == CHART_SMALL)
        return (struct caption){0};

    return (struct caption){result_clock_names[result->clock],
                            arena_format(page->arena, "%s: %s", wording_label(result), title),
                            words};
}

struct bins {
    size_t count;
    double heights[MOST_BINS];
    double tallest;
};

static struct bins fill_bins(const struct scale *scale, const struct result *result,
                             enum chart_size size)
{
    const bool is_fine = size == CHART_LARGE && result->count >= SAMPLES_FOR_MOST_BINS;
    struct bins bins = {.count = is_fine ? MOST_BINS : FEWEST_BINS};

    FOR_EACH (const struct numbers, process, &result->samples)
        FOR_EACH (const double, sample, process)
            if (!isnan(*sample))
                bins.heights[scale_cell(scale, *sample, bins.count)] += 1;

    for (size_t i = 0; i < bins.count; i++)
        bins.tallest = fmax(bins.tallest, bins.heights[i]);
    return bins;
}

static const char *bin_tip(struct arena *arena, const struct scale *scale, const struct bins *bins,
                           size_t bin)
{
    if (bins->heights[bin] == 0)
        return "";

    const double middle = scale_value_at(scale, ((double)bin + 0.5) / (double)bins->count);
    return arena_format(arena, "%s near %s", number_exact(bins->heights[bin]).text,
                        wording_value((enum result_unit)scale->quantity, middle).text);
}

static void draw_bins(const struct plot *plot, const struct bins *bins)
{
    int previous_top = plot->height;

    plot_path(plot, "area");
    page_write(plot->page, "M0 %d", plot->height);
    for (size_t i = 0; i < bins->count; i++) {
        int top = plot_y(plot, bins->heights[i]);

        /* A bin with one sample in a million is still drawn, so that the tail shows. */
        if (bins->heights[i] > 0 && top > plot->height - 2)
            top = plot->height - 2;

        if (top != previous_top)
            page_write(plot->page, "H%zuV%d", i * PLOT_WIDTH / bins->count, top);
        previous_top = top;
    }
    page_write(plot->page, "H%dV%dz", PLOT_WIDTH, plot->height);
}

static void mark_quantiles(const struct plot *plot, const struct result *result)
{
    plot_mark(plot, result->median, "median", true);

    /* Any nearer, and the labels would overlap. */
    if (scale_place(&plot->x, result->p99) - scale_place(&plot->x, result->median) > 0.17)
        plot_mark(plot, result->p99, "p99", false);
}

static void add_histogram(struct page *page, const struct result *result, const struct scale *scale,
                          enum chart_size size)
{
    const struct bins bins = fill_bins(scale, result, size);
    struct strings tips = {0};
    for (size_t i = 0; i < bins.count; i++)
        LIST_PUSH(page->arena, &tips, bin_tip(page->arena, scale, &bins, i));

    const char *words =
        arena_format(page->arena, "%zu samples. Median %s, p99 %s, slowest %s.", result->count,
                     wording_median(result).text, wording_value(result->unit, result->p99).text,
                     wording_value(result->unit, result->max).text);
    const struct plot plot = {
        .page = page,
        .caption = caption_of(page, result, size, "distribution", words),
        .x = *scale,
        .y = scale_from_zero((struct extent){0, bins.tallest}, QUANTITY_COUNT),
        .height = chart_heights[size],
        .kind = "histogram",
        .x_title = arena_format(page->arena, "%s clock", result_clock_names[result->clock]),
        .y_title = "samples",
        .tips = &tips,
    };

    plot_open(&plot);
    draw_bins(&plot, &bins);
    plot_end_paths(&plot);

    if (size == CHART_LARGE)
        mark_quantiles(&plot, result);
    plot_close(&plot);
}

static const char *process_tip(struct arena *arena, const struct result *result, size_t process)
{
    const struct numbers *medians = &result->process_medians;
    if (process >= medians->count || isnan(medians->items[process]))
        return "";

    return arena_format(arena, "process %zu: median %s", process,
                        wording_value(result->unit, medians->items[process]).text);
}

static void draw_process_medians(const struct plot *plot, const struct numbers *medians)
{
    plot_path(plot, "ink");
    if (medians->count <= PLOT_WIDTH)
        for (size_t i = 0; i < medians->count; i++)
            if (!isnan(medians->items[i]))
                page_write(plot->page, "M%d %dH%d", plot_x(&plot->x, (double)i),
                           plot_y(plot, medians->items[i]), plot_x(&plot->x, (double)i + 1));
}

static void add_run_sequence(struct page *page, const struct result *result,
                             const struct scale *scale, enum chart_size size,
                             const struct scatter *scatter, struct caption caption)
{
    const size_t processes =
        scatter->count > 0 ? result->samples.count : result->process_medians.count;
    struct strings tips = {0};
    if (processes <= MOST_PROCESS_TIPS)
        for (size_t i = 0; i < processes; i++)
            LIST_PUSH(page->arena, &tips, process_tip(page->arena, result, i));

    const char *thinning = scatter->count > scatter->most_dots ? "; thinned, extremes kept" : "";
    const struct plot plot = {
        .page = page,
        .caption = caption,
        .x = {0, (double)processes, QUANTITY_COUNT},
        .y = *scale,
        .height = chart_heights[size],
        .kind = "order",
        .x_title = arena_format(page->arena, "%zu process%s in order%s", processes,
                                processes == 1 ? "" : "es", thinning),
        .y_title = unit_titles[result->unit],
        .tips = &tips,
        .has_own_x_labels = true,
    };

    plot_open(&plot);
    scatter_draw(&plot, scatter);
    draw_process_medians(&plot, &result->process_medians);
    plot_end_paths(&plot);

    if (size == CHART_LARGE && processes > 1 && processes <= MOST_PROCESS_LABELS)
        for (size_t i = 0; i < processes; i++)
            page_write(page, "<text x=\"%s\" y=\"%d\">%zu</text>",
                       plot_x_percent(&plot.x, (double)i + 0.5).text, plot.height + 16, i);
    plot_close(&plot);
}

static struct scatter scatter_of(const struct result *result, size_t most_dots)
{
    struct scatter scatter = {
        .samples = &result->samples,
        .extremes = NO_EXTENT,
        .most_dots = most_dots,
    };
    FOR_EACH (const struct numbers, process, &result->samples) {
        FOR_EACH (const double, sample, process) {
            extent_include(&scatter.extremes, *sample);
            if (!isnan(*sample))
                scatter.count++;
        }
    }
    return scatter;
}

static struct extent extent_of(const struct result *result, const struct scatter *scatter)
{
    struct extent extent = scatter->extremes;
    FOR_EACH (const double, median, &result->process_medians)
        extent_include(&extent, *median);
    return extent;
}

static const char *describe_marks(const struct scatter *scatter)
{
    if (scatter->count == 0)
        return "The median of each process. The report holds no samples.";
    return "A dot is a sample, and a line the median of a process.";
}

void distribution_figures(struct page *page, const struct result *result, enum chart_size size)
{
    const struct scatter scatter =
        scatter_of(result, size == CHART_LARGE ? LARGE_CHART_DOTS : page->small_chart_dots);
    const struct extent extent = extent_of(result, &scatter);
    const struct scale scale = scale_around(extent, result->median, quantity_of(result));
    const struct caption caption =
        caption_of(page, result, size, "in the order measured", describe_marks(&scatter));

    page_write(page, "<div class=\"grid\">");
    if (scatter.count > 0)
        add_histogram(page, result, &scale, size);
    if (!isnan(extent.low))
        add_run_sequence(page, result, &scale, size, &scatter, caption);
    page_write(page, "</div>");
}

void distribution_course(struct page *page, const struct result *result)
{
    const struct scatter scatter = scatter_of(result, page->small_chart_dots);
    const struct extent extent = extent_of(result, &scatter);
    if (isnan(extent.low) || !page_spend(&page->figures_left))
        return;

    const struct scale scale = scale_of_curve(extent, result->median, quantity_of(result));
    const struct caption caption = {
        result_clock_names[result->clock],
        wording_label(result),
        arena_format(page->arena, "%s: median %s. %s", result->description,
                     wording_median(result).text, describe_marks(&scatter)),
    };
    add_run_sequence(page, result, &scale, CHART_LARGE, &scatter, caption);
}
