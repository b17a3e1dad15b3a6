/* The samples of one result: how they are spread, and in which order they came. Where they are too
 * many to draw, a grid is laid over the chart, and each of its cells keeps its first sample. That
 * keeps the extremes, and every sample that stands apart. */
#include "render/views/charts.h"

enum { MOST_BINS = 100, FEWEST_BINS = 25, SAMPLES_FOR_MOST_BINS = 200, LOWEST_BIN_PIXELS = 2 };
enum { LARGE_CHART_DOTS = 2000, MOST_PROCESS_TIPS = 50, MOST_PROCESS_TICKS = 12 };
enum { MOST_PROCESS_LINES = 1000, UNTHINNED = 0, FINEST_COLUMNS = 256, FINEST_ROWS = 64 };

static const int chart_heights[] = {[CHART_SMALL] = 100, [CHART_LARGE] = 140};

struct samples {
    const struct result *result;
    size_t count; /* Without the missing ones. */
    struct extent extremes;
    struct extent extent; /* With the medians of the processes. */
    size_t most_dots;
    enum chart_size size;
};

static struct samples samples_of(const struct result *result, size_t most_dots,
                                 enum chart_size size)
{
    struct samples samples = {result, .extremes = NO_EXTENT, .most_dots = most_dots, .size = size};
    FOR_EACH (const struct numbers, process, &result->samples) {
        FOR_EACH (const double, sample, process) {
            extent_include(&samples.extremes, *sample);
            if (!isnan(*sample))
                samples.count++;
        }
    }

    samples.extent = samples.extremes;
    FOR_EACH (const double, median, &result->process_medians)
        extent_include(&samples.extent, *median);
    return samples;
}

/* A small chart lies in its result's row, which says all that a caption would. */
static struct chart begin_chart(struct arena *arena, const struct samples *samples,
                                const char *kind, const char *title, const char *caption)
{
    return (struct chart){
        .kind = kind,
        .title = JOIN_KNOWN(arena, ": ", wording_label(samples->result), title),
        .caption = samples->size == CHART_LARGE ? caption : NULL,
        .colour = clock_colour(samples->result->clock),
        .height = chart_heights[samples->size],
    };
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
                           size_t bin, enum result_unit unit)
{
    if (bins->heights[bin] == 0)
        return "";

    const double middle = scale_value_at(scale, ((double)bin + 0.5) / (double)bins->count);
    return arena_format(arena, "%s near %s", number_exact(bins->heights[bin]).text,
                        wording_value(unit, middle).text);
}

static void mark_bins(struct block *plot, const struct chart *chart, const struct bins *bins)
{
    const double lowest = bins->tallest * LOWEST_BIN_PIXELS / chart->height;
    struct mark path = {MARK_PATH, .stroke = STROKE_AREA};
    double before = 0;

    points_add(plot->arena, &path.points, chart->x.low, 0, false);
    for (size_t i = 0; i <= bins->count; i++) {
        /* A bin with one sample in a million is still drawn, so that the tail shows. */
        const bool is_filled = i < bins->count && bins->heights[i] > 0;
        const double height = is_filled ? fmax(bins->heights[i], lowest) : 0;
        const double x = scale_value_at(&chart->x, (double)i / (double)bins->count);

        if (height != before) {
            points_add(plot->arena, &path.points, x, before, true);
            points_add(plot->arena, &path.points, x, height, true);
        }
        before = height;
    }
    doc_mark(plot, path);
}

static void chart_histogram(struct block *gallery, const struct samples *samples,
                            struct scale scale)
{
    struct arena *arena = gallery->arena;
    const struct result *result = samples->result;
    const struct bins bins = fill_bins(&scale, result, samples->size);

    const char *caption =
        arena_format(arena, "%zu samples. Median %s, p99 %s, slowest %s.", result->count,
                     wording_median(result).text, wording_value(result->unit, result->p99).text,
                     wording_value(result->unit, result->max).text);
    struct chart chart = begin_chart(arena, samples, "histogram", "distribution", caption);
    chart.x = scale;
    chart.y = scale_from_zero((struct extent){0, bins.tallest}, QUANTITY_COUNT);
    chart.x_title = arena_format(arena, "%s clock", result_clock_names[result->clock]);
    chart.y_title = "samples";
    for (size_t i = 0; i < bins.count; i++)
        LIST_PUSH(arena, &chart.tips, bin_tip(arena, &scale, &bins, i, result->unit));

    struct block *plot = doc_chart(gallery, chart);
    mark_bins(plot, &chart, &bins);
    if (samples->size == CHART_SMALL)
        return;

    doc_mark(plot, (struct mark){MARK_UPRIGHT, result->median, .stroke = STROKE_GUIDE,
                                 .label = "median", .prefers_left = true});

    /* Any nearer, and the labels would overlap. */
    if (scale_place(&scale, result->p99) - scale_place(&scale, result->median) > 0.17)
        doc_mark(plot,
                 (struct mark){MARK_UPRIGHT, result->p99, .stroke = STROKE_GUIDE, .label = "p99"});
}

/* One pass over the samples uses it up. */
struct grid {
    const struct chart *chart;
    size_t columns;
    size_t rows;
    struct extent extremes;          /* Each becomes NaN once it has its dot. */
    size_t last_column[FINEST_ROWS]; /* Of the latest dot in each row, counted from 1. */
};

static bool grid_keeps(struct grid *grid, double x, double value)
{
    if (grid->columns == UNTHINNED)
        return true;

    /* Each row's cells are shifted, so that the dots do not line up in stripes. */
    const size_t row = scale_cell(&grid->chart->y, value, grid->rows);
    const double shift = (double)(row * 5 % 8) / 8;
    const size_t column = 1 + (size_t)(x / grid->chart->x.high * (double)grid->columns + shift);

    if (value == grid->extremes.low)
        grid->extremes.low = NAN;
    else if (value == grid->extremes.high)
        grid->extremes.high = NAN;
    else if (grid->last_column[row] == column)
        return false;

    grid->last_column[row] = column;
    return true;
}

/* Counts the dots until they are too many. Given a path, it adds them to that too. Each process
 * takes one unit of the x axis. */
static size_t thin(struct arena *arena, const struct samples *samples, struct grid grid,
                   struct points *path)
{
    size_t dots = 0;

    for (size_t process = 0; process < samples->result->samples.count; process++) {
        const struct numbers *values = &samples->result->samples.items[process];

        for (size_t i = 0; i < values->count && dots <= samples->most_dots; i++) {
            const double x = (double)process + ((double)i + 0.5) / (double)values->count;
            if (isnan(values->items[i]) || !grid_keeps(&grid, x, values->items[i]))
                continue;

            dots++;
            if (path)
                points_add(arena, path, x, values->items[i], false);
        }
    }
    return dots;
}

static void mark_samples(struct block *plot, const struct chart *chart,
                         const struct samples *samples)
{
    struct grid grid = {chart, UNTHINNED, .extremes = samples->extremes};
    if (samples->count > samples->most_dots) {
        const bool is_small = samples->most_dots < FINEST_COLUMNS;
        grid.columns = is_small ? samples->most_dots : FINEST_COLUMNS;
        grid.rows = is_small ? FINEST_ROWS / 4 : FINEST_ROWS;
    }

    /* Even the coarsest grid gives fewer dots than a small chart may have. */
    while (grid.columns > 1 && thin(plot->arena, samples, grid, NULL) > samples->most_dots)
        grid.columns = grid.columns * 2 / 3;

    struct mark path = {MARK_PATH, .stroke = STROKE_DOTS};
    thin(plot->arena, samples, grid, &path.points);
    doc_mark(plot, path);
}

static void mark_process_medians(struct block *plot, const struct numbers *medians)
{
    struct mark path = {MARK_PATH, .stroke = STROKE_INK};

    for (size_t i = 0; i < medians->count && medians->count <= MOST_PROCESS_LINES; i++) {
        if (!isnan(medians->items[i])) {
            points_add(plot->arena, &path.points, (double)i, medians->items[i], false);
            points_add(plot->arena, &path.points, (double)i + 1, medians->items[i], true);
        }
    }
    doc_mark(plot, path);
}

static const char *process_tip(struct arena *arena, const struct result *result, size_t process)
{
    const struct numbers *medians = &result->process_medians;
    if (process >= medians->count || isnan(medians->items[process]))
        return "";

    return arena_format(arena, "process %zu: median %s", process,
                        wording_value(result->unit, medians->items[process]).text);
}

/* `chart` comes with its words, and gets its axes here. */
static void chart_order(struct block *gallery, const struct samples *samples, struct chart chart,
                        struct scale scale)
{
    static const char *const titles[] = {
        [UNIT_NS] = "time", [UNIT_RATIO] = "share", [UNIT_BYTES] = "size"};

    struct arena *arena = gallery->arena;
    const struct result *result = samples->result;
    const size_t processes =
        samples->count > 0 ? result->samples.count : result->process_medians.count;

    chart.x = (struct scale){0, (double)processes, QUANTITY_COUNT};
    chart.y = scale;
    chart.x_title =
        arena_format(arena, "%zu process%s in order%s", processes, processes == 1 ? "" : "es",
                     samples->count > samples->most_dots ? "; thinned, extremes kept" : "");
    chart.y_title = titles[result->unit];
    chart.has_own_ticks = true;
    for (size_t i = 0; i < processes && processes <= MOST_PROCESS_TIPS; i++)
        LIST_PUSH(arena, &chart.tips, process_tip(arena, result, i));

    struct block *plot = doc_chart(gallery, chart);
    mark_samples(plot, &chart, samples);
    mark_process_medians(plot, &result->process_medians);

    if (samples->size == CHART_LARGE && processes > 1 && processes <= MOST_PROCESS_TICKS)
        for (size_t i = 0; i < processes; i++)
            doc_mark(plot, (struct mark){MARK_TICK, (double)i + 0.5,
                                         .label = arena_format(arena, "%zu", i)});
}

static const char *describe_marks(const struct samples *samples)
{
    if (samples->count == 0)
        return "The median of each process. The report holds no samples.";
    return "A dot is a sample, and a line the median of a process.";
}

void chart_distribution(struct block *parent, const struct result *result, enum chart_size size)
{
    const size_t dots = size == CHART_LARGE ? LARGE_CHART_DOTS : parent->document->small_chart_dots;
    const struct samples samples = samples_of(result, dots, size);
    const struct scale scale =
        scale_around(samples.extent, result->median, unit_quantity(result->unit));
    const struct chart order = begin_chart(parent->arena, &samples, "order",
                                           "in the order measured", describe_marks(&samples));

    struct block *gallery = doc_gallery(parent, GALLERY_FILLED);
    if (samples.count > 0)
        chart_histogram(gallery, &samples, scale);
    if (!isnan(samples.extent.low))
        chart_order(gallery, &samples, order, scale);
}

void chart_course(struct block *gallery, const struct result *result)
{
    const struct samples samples =
        samples_of(result, gallery->document->small_chart_dots, CHART_LARGE);
    if (isnan(samples.extent.low) || !doc_spend(gallery, ALLOW_CHARTS))
        return;

    const char *caption = arena_format(gallery->arena, "%s: median %s. %s", result->description,
                                       wording_median(result).text, describe_marks(&samples));
    chart_order(gallery, &samples, begin_chart(gallery->arena, &samples, "order", NULL, caption),
                scale_of_curve(samples.extent, result->median, unit_quantity(result->unit)));
}
