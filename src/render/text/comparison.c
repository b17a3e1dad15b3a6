#include "render/wording/comparison.h"

#include <string.h>

#include "base/string.h"
#include "render/text/layout.h"
#include "render/wording/headline.h"
#include "render/wording/report.h"

enum { NAME_WIDTH = 28, VALUE_WIDTH = 10, CHANGE_WIDTH = 9, INTERVAL_WIDTH = 18, MOST_ROWS = 24 };

static enum style style_of(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return STYLE_BAD;
    if (verdict == VERDICT_IMPROVED || verdict == VERDICT_UNCHANGED)
        return STYLE_GOOD;
    return STYLE_WARNING;
}

static void add_sentences(const struct rendering *rendering, const char *margin, enum style style,
                          struct strings sentences)
{
    FOR_EACH (const char *, sentence, &sentences) {
        text_add(rendering->out, margin);
        layout_paragraph(rendering, 4, style, *sentence);
    }
}

static void add_cells(const struct rendering *rendering, const char *name, const char *base,
                      const char *new, const char *measured, const char *judged,
                      const char *interval)
{
    /* A long name gets a line to itself, so that the columns stay. */
    text_add(rendering->out, "  ");
    if (strlen(name) > NAME_WIDTH) {
        layout_left_whole(rendering, 0, name);
        text_add(rendering->out, "\n  ");
        name = "";
    }

    layout_left_whole(rendering, NAME_WIDTH, name);
    layout_right(rendering, VALUE_WIDTH, base);
    layout_right(rendering, VALUE_WIDTH, new);
    layout_right(rendering, CHANGE_WIDTH, measured);
    layout_right(rendering, CHANGE_WIDTH, judged);
    layout_right(rendering, INTERVAL_WIDTH, interval);
}

/* `above` is the result in the row before, or NULL for the first. */
static void add_row(const struct rendering *rendering, const struct compared_result *result,
                    const struct compared_result *above)
{
    struct arena *arena = rendering->arena;

    if (!above) {
        layout_end_line(rendering);
        add_cells(rendering, "result", "base", "new", "measured", "driver", "interval");
        layout_end_line(rendering);
    }

    add_cells(rendering, comparison_result_name(arena, result),
              wording_value(result->unit, result->base).text,
              wording_value(result->unit, result->new).text,
              comparison_result_change(arena, result), comparison_result_judged(arena, result),
              comparison_result_interval(arena, result));
    text_add(rendering->out, "  ");
    layout_styled(rendering, style_of(result->verdict), comparison_result_verdict(arena, result));
    layout_end_line(rendering);

    const bool repeats_reason = above && string_equal(result->reason, above->reason);
    if (*result->reason && !repeats_reason) {
        text_add(rendering->out, "      ");
        layout_paragraph(rendering, 6, STYLE_DIM, result->reason);
    }
}

/* Once the table is long, only primary medians and the first failure are still added. */
static void add_notable_rows(const struct rendering *rendering,
                             const struct compared_results *results)
{
    const struct compared_result *above = NULL;
    size_t rows = 0;
    bool shows_failure = false;
    size_t worse_left_out = 0;
    size_t better_left_out = 0;

    FOR_EACH (const struct compared_result, result, results) {
        if (!comparison_result_is_notable(result))
            continue;

        const bool fails = compared_result_fails(result);
        if (rows < MOST_ROWS || comparison_result_is_primary_median(result) ||
            (fails && !shows_failure)) {
            add_row(rendering, result, above);
            above = result;
            rows++;
            shows_failure |= fails;
        } else if (verdict_is_bad(result->verdict)) {
            worse_left_out++;
        } else {
            better_left_out++;
        }
    }

    if (worse_left_out + better_left_out > 0)
        text_format(rendering->out, "  Also changed: %zu for the worse, %zu for the better\n",
                    worse_left_out, better_left_out);
}

static void add_table(const struct rendering *rendering, const struct compared_results *results)
{
    if (rendering->verbose) {
        FOR_EACH (const struct compared_result, result, results)
            add_row(rendering, result, result > results->items ? result - 1 : NULL);
    } else {
        add_notable_rows(rendering, results);
        add_sentences(rendering, "  ", STYLE_DIM, comparison_remainder(rendering->arena, results));
    }
}

static void add_heading(const struct rendering *rendering, const char *name, enum verdict verdict)
{
    text_add(rendering->out, "\n");
    layout_styled(rendering, STYLE_BOLD, name);
    text_add(rendering->out, ": ");
    layout_styled(rendering, style_of(verdict), comparison_verdict(verdict));
    layout_end_line(rendering);
}

void render_comparison_text(const struct rendering *rendering, const struct comparison *comparison)
{
    struct arena *arena = rendering->arena;

    layout_paragraph(rendering, 0, style_of(comparison->verdict),
                     comparison_headline(arena, comparison));
    add_sentences(rendering, "  ! ", STYLE_WARNING, comparison->problems);
    add_sentences(rendering, "  ! ", STYLE_BAD, comparison->warnings);
    add_sentences(rendering, "  - ", STYLE_DIM, comparison->notes);

    FOR_EACH (const struct compared_model, model, &comparison->models) {
        add_heading(rendering, comparison_model_name(arena, model), model->verdict);
        add_table(rendering, &model->results);
    }

    size_t unshown = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (!rendering->verbose && !comparison_device_is_notable(comparison, device)) {
            unshown++;
            continue;
        }

        add_heading(rendering, comparison_device_name(arena, device), device->verdict);
        add_sentences(rendering, "  ", STYLE_PLAIN, comparison_device_account(arena, device));
        add_table(rendering, &device->results);
    }

    if (unshown > 0)
        text_format(rendering->out,
                    "\nNo regression was found on %zu more devices; --verbose shows them.\n",
                    unshown);
}
