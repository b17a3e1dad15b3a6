#include "reporter/wording/comparison.h"
#include "base/string.h"
#include "base/utf8.h"
#include "reporter/formats.h"
#include "reporter/text/layout.h"
#include "reporter/wording/report.h"

enum { NAME_WIDTH = 36, VALUE_WIDTH = 10, CHANGE_WIDTH = 9, INTERVAL_WIDTH = 18, MOST_ROWS = 24 };

static enum style style_of(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return STYLE_BAD;
    return verdict == VERDICT_IMPROVED || verdict == VERDICT_UNCHANGED ? STYLE_GOOD : STYLE_WARNING;
}

static void sentences(const struct rendering *rendering, const char *margin, enum style style,
                      const struct strings *list)
{
    FOR_EACH (const char *, sentence, list) {
        text_add(rendering->out, margin);
        layout_paragraph(rendering, 4, style, *sentence);
    }
}

static void result_row(const struct rendering *rendering, const struct compared_result *result,
                       const char *reason_above)
{
    struct arena *arena = rendering->arena;
    const char *name = comparison_result_name(arena, result);
    text_add(rendering->out, "  ");
    layout_left(rendering, utf8_width(name) > NAME_WIDTH ? utf8_width(name) : NAME_WIDTH, name);
    layout_right(rendering, VALUE_WIDTH, wording_value(result->unit, result->base).text);
    layout_right(rendering, VALUE_WIDTH, wording_value(result->unit, result->new).text);
    layout_right(rendering, CHANGE_WIDTH, comparison_result_change(arena, result));
    layout_right(rendering, INTERVAL_WIDTH, comparison_result_interval(arena, result));
    text_add(rendering->out, "  ");
    layout_styled(rendering, style_of(result->verdict), comparison_result_verdict(arena, result));
    layout_end_line(rendering);
    if (*result->reason && !string_equal(result->reason, reason_above)) {
        text_add(rendering->out, "      ");
        layout_paragraph(rendering, 6, STYLE_DIM, result->reason);
    }
}

static void table_head(const struct rendering *rendering)
{
    text_add(rendering->out, "\n  ");
    layout_left(rendering, NAME_WIDTH, "result");
    layout_right(rendering, VALUE_WIDTH, "base");
    layout_right(rendering, VALUE_WIDTH, "new");
    layout_right(rendering, CHANGE_WIDTH, "change");
    layout_right(rendering, INTERVAL_WIDTH, "90% interval");
    layout_end_line(rendering);
}

/* Once the table is long, only primary medians and the first failure are still added. */
static void result_table(const struct rendering *rendering, const struct compared_results *results)
{
    size_t rows = 0;
    size_t failures_left_out = 0;
    size_t others_left_out = 0;
    bool shows_failure = false;
    const char *reason_above = NULL;
    FOR_EACH (const struct compared_result, result, results) {
        const bool fails = compared_result_fails(result);
        const bool is_essential =
            (result->role == ROLE_PRIMARY && result->statistic == STATISTIC_MEDIAN) ||
            (fails && !shows_failure);
        if (!rendering->verbose && !comparison_result_is_notable(result))
            continue;
        if (!rendering->verbose && rows >= MOST_ROWS && !is_essential) {
            ++*(fails ? &failures_left_out : &others_left_out);
            continue;
        }
        if (rows++ == 0)
            table_head(rendering);
        result_row(rendering, result, reason_above);
        reason_above = result->reason;
        shows_failure |= fails;
    }
    if (failures_left_out + others_left_out > 0)
        text_format(rendering->out, "  Also changed: %zu for the worse, %zu for the better\n",
                    failures_left_out, others_left_out);
    const struct strings remainder =
        rendering->verbose ? (struct strings){0} : comparison_remainder(rendering->arena, results);
    sentences(rendering, "  ", STYLE_DIM, &remainder);
}

static void heading(const struct rendering *rendering, const char *name, enum verdict verdict)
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
    sentences(rendering, "  ! ", STYLE_WARNING, &comparison->problems);
    sentences(rendering, "  - ", STYLE_DIM, &comparison->notes);
    FOR_EACH (const struct compared_model, model, &comparison->models) {
        heading(rendering, comparison_model_name(arena, model), model->verdict);
        result_table(rendering, &model->results);
    }
    size_t unshown = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (!rendering->verbose && !comparison_device_is_notable(comparison, device)) {
            unshown++;
            continue;
        }
        const struct strings account = comparison_device_account(arena, device);
        heading(rendering, comparison_device_name(arena, device), device->verdict);
        sentences(rendering, "  ", STYLE_PLAIN, &account);
        result_table(rendering, &device->results);
    }
    if (unshown > 0)
        text_format(rendering->out,
                    "\nNo regression was found on %zu more devices; --verbose shows them.\n",
                    unshown);
}
