/* Saved runs of one device that differ in parameters or settings. A factor whose values are numbers
 * gives curves, with a line for each choice of the other factors. Any others give bars. */
#include "base/text.h"
#include "render/views/charts.h"

enum { MOST_LINES = 5 };

/* A setting with two values is a switch. */
enum { FEWEST_VALUES_OF_A_SETTING = 3 };

const char *list_in_words(struct arena *arena, const struct strings *keys)
{
    struct text words = {0};
    for (size_t i = 0; i < keys->count; i++) {
        if (i > 0)
            text_add(&words, i + 1 < keys->count ? ", " : " and ");
        text_add(&words, keys->items[i]);
    }
    return text_move_to_arena(&words, arena);
}

const char *latest_variant_name(const struct subject *subject)
{
    FOR_EACH (const struct variant, variant, &subject->variants)
        if (subject->variants.count > 1 && variant_latest(variant)->device == subject->device)
            return variant->name;
    return NULL;
}

struct axis {
    const struct subject *subject;
    const struct factor *factor; /* NULL where none makes a curve. */
    struct numbers x;            /* One for each variant, as are the names of their lines. */
    struct strings line_names;
    struct strings lines; /* Each of those names once. */
};

static const char *name_line(struct arena *arena, const struct variant *variant, size_t factor)
{
    struct strings others = {0};
    for (size_t i = 0; i < variant->labels.count; i++)
        if (i != factor)
            LIST_PUSH(arena, &others, variant->labels.items[i]);
    return string_or(strings_join_known(arena, others, ", "), "default");
}

static struct axis try_axis(struct arena *arena, const struct subject *subject,
                            const struct factor *factor)
{
    const size_t position = (size_t)(factor - subject->factors.items);
    struct axis axis = {subject, factor};
    struct strings values = {0};

    FOR_EACH (const struct variant, variant, &subject->variants) {
        const char *value = variant->values.items[position];
        double x = 0;
        if (!value || !number_parse(value, &x))
            return (struct axis){0};

        const char *line = name_line(arena, variant, position);
        LIST_PUSH(arena, &axis.x, x);
        LIST_PUSH(arena, &axis.line_names, line);
        if (!strings_has(&axis.lines, line))
            LIST_PUSH(arena, &axis.lines, line);
        if (!strings_has(&values, value))
            LIST_PUSH(arena, &values, value);
    }

    const bool is_switch =
        axis.factor->kind != FACTOR_PARAMETER && values.count < FEWEST_VALUES_OF_A_SETTING;
    const bool joins_points = axis.lines.count < axis.x.count && axis.lines.count <= MOST_LINES;
    return joins_points && !is_switch && !arena->failed ? axis : (struct axis){0};
}

/* The factor that leaves the fewest lines. */
static struct axis choose_axis(struct arena *arena, const struct subject *subject)
{
    struct axis best = {0};
    FOR_EACH (const struct factor, factor, &subject->factors) {
        const struct axis axis = try_axis(arena, subject, factor);
        if (axis.factor && (!best.factor || axis.lines.count < best.lines.count))
            best = axis;
    }
    return best;
}

/* A line that is alone has the colour of its clock. The palest colour is left for last. */
static enum colour line_colour(const struct axis *axis, size_t line)
{
    static const enum colour colours[MOST_LINES] = {COLOUR_BLUE, COLOUR_AMBER, COLOUR_GREEN,
                                                    COLOUR_PINK, COLOUR_SKY};
    return axis->lines.count == 1 ? COLOUR_NONE : colours[line];
}

static bool is_on_line(const struct axis *axis, const struct ratio_row *row, size_t variant,
                       size_t line)
{
    return ratio_cell_has_figures(&row->cells.items[variant]) &&
           string_equal(axis->line_names.items[variant], axis->lines.items[line]);
}

/* The variants are sorted by their values, so along one line x rises. */
static void mark_line(struct block *plot, const struct axis *axis, const struct ratio_row *row,
                      size_t line)
{
    struct placed_results medians = {0};
    struct points tails = {0};
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct result *result = row->cells.items[i].result;
        if (!is_on_line(axis, row, i, line))
            continue;

        LIST_PUSH(plot->arena, &medians, ((struct placed_result){axis->x.items[i], result}));
        points_add(plot->arena, &tails, axis->x.items[i], fmax(result->p99, result->median), true);
    }

    if (axis->lines.count == 1)
        doc_mark(plot, (struct mark){MARK_PATH, .stroke = STROKE_TAIL, .points = tails});
    mark_intervals(plot, &medians, line_colour(axis, line));
    mark_medians(plot, &medians, line_colour(axis, line));
}

static void mark_dots(struct block *plot, const struct axis *axis, const struct ratio_row *row,
                      size_t line, bool are_labelled)
{
    struct arena *arena = plot->arena;
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct ratio_cell *cell = &row->cells.items[i];
        if (!is_on_line(axis, row, i, line))
            continue;

        struct mark dot = {MARK_DOT, axis->x.items[i], .y = cell->result->median,
                           .colour = line_colour(axis, line)};
        dot.tip =
            JOIN_KNOWN(arena, " · ", axis->subject->variants.items[i].name,
                       result_tip(arena, cell->result), ratio_with_interval(arena, cell->median));
        if (are_labelled)
            dot.label = arena_copy(arena, wording_marked_median(cell->result, cell->caveat).text);
        doc_mark(plot, dot);
    }
}

static void chart_lines(struct block *gallery, const struct axis *axis, const struct ratio_row *row)
{
    const bool is_alone = axis->lines.count == 1;
    struct extent x = NO_EXTENT;
    struct extent y = NO_EXTENT;
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct result *result = row->cells.items[i].result;
        extent_include(&x, axis->x.items[i]);
        if (ratio_cell_has_figures(&row->cells.items[i])) {
            extent_include_both(&y, result->median_low, result->median_high);
            extent_include_both(&y, result->median, is_alone ? result->p99 : result->median);
        }
    }

    struct chart chart = chart_of_result(gallery->arena, CHART_PLOT, "scan", row->kind);
    chart.x = scale_around(x, x.low, axis->factor->is_duration ? QUANTITY_TIME : QUANTITY_COUNT);
    chart.y = scale_of_curve(y, row->kind->median, unit_quantity(row->kind->unit));
    chart.height = 170;
    chart.x_title = axis->factor->key;
    chart.y_title = is_alone ? "median and p99" : "median";
    chart.x_values = axis->x;

    struct block *plot = doc_chart(gallery, chart);
    const bool has_room = is_alone && !ticks_at(&chart.x, &axis->x).overflowed;
    for (size_t line = 0; line < axis->lines.count; line++)
        mark_line(plot, axis, row, line);
    for (size_t line = 0; line < axis->lines.count; line++)
        mark_dots(plot, axis, row, line, has_room);
}

static void chart_choices(struct block *gallery, const struct subject *subject,
                          const struct ratio_row *row)
{
    struct arena *arena = gallery->arena;
    struct result_group results = {0};
    FOR_EACH (const struct ratio_cell, cell, &row->cells)
        if (cell->result)
            result_group_add(arena, &results, cell->result);

    struct chart chart = chart_of_result(arena, CHART_NAMED_ROWS, "scan-bars", row->kind);
    chart.x = scale_from_zero(medians_extent(&results), unit_quantity(row->kind->unit));

    struct block *bars = doc_chart(gallery, chart);
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct ratio_cell *cell = &row->cells.items[i];
        const struct number_text median = wording_marked_median(cell->result, cell->caveat);
        add_median_row(bars, subject->variants.items[i].name, cell->result,
                       (struct cell){median.text, ratio_tone(cell->median),
                                     ratio_in_words(arena, cell->median.value)});
    }
}

static void add_pictures(struct block *section, const struct subject *subject, struct axis axis)
{
    struct block *pictures = doc_gallery(section, GALLERY_STACKED);

    if (axis.factor) {
        struct block *legend =
            doc_say(pictures, BLOCK_SENTENCE, TONE_DIM, "Medians, with their 95%% intervals.%s",
                    axis.lines.count == 1 ? " The dashed line is p99." : "");
        for (size_t i = 0; i < axis.lines.count && axis.lines.count > 1; i++)
            doc_key(legend, line_colour(&axis, i), axis.lines.items[i]);
    }

    struct block *gallery = doc_gallery(pictures, axis.factor ? GALLERY_THIRDS : GALLERY_HALVES);
    FOR_EACH (const struct ratio_row, row, &subject->scan.rows) {
        if (!doc_spend(gallery, ALLOW_CHARTS))
            break;

        if (axis.factor)
            chart_lines(gallery, &axis, row);
        else
            chart_choices(gallery, subject, row);
    }
}

static void add_warnings(struct block *section, const struct variant *variant)
{
    const struct device_report *device = variant_latest(variant)->device;
    if (device->status != DEVICE_OK)
        doc_say(section, BLOCK_WARNING, TONE_WARNING, "%s: %s", variant->name,
                wording_device_status(section->arena, device));

    FOR_EACH (const struct setup_change, change, &variant->confounders)
        doc_say(section, BLOCK_WARNING, TONE_WARNING, "%s: %s differs too: %s → %s", variant->name,
                change->what, change->before, change->after);
}

void view_variants(struct block *parent, const struct subject *subject)
{
    struct arena *arena = parent->arena;
    struct strings keys = {0};
    FOR_EACH (const struct factor, factor, &subject->factors)
        LIST_PUSH(arena, &keys, factor->key);

    struct block *section =
        doc_say(parent, BLOCK_SECTION, TONE_PLAIN, "Scan of %s: %s", list_in_words(arena, &keys),
                JOIN_KNOWN(arena, " · ", subject->name, subject->distinction));

    struct cells names = {0};
    FOR_EACH (const struct variant, variant, &subject->variants) {
        LIST_PUSH(arena, &names, ((struct cell){variant->name}));
        add_warnings(section, variant);
    }

    /* Curves show at a glance how the variants stand. */
    const struct axis axis = choose_axis(arena, subject);
    view_standings(axis.factor ? doc_add(section, (struct block){BLOCK_STAND_IN}) : section,
                   &subject->scan, &names);
    add_pictures(section, subject, axis);
    view_ratios(section, &subject->scan, &names, OVERFLOW_TAKES_LINE);
    view_ratio_notes(section, &subject->scan);
}
