#include "reporter/formats.h"
#include "reporter/wording/comparison.h"
#include "reporter/wording/escape.h"
#include "reporter/wording/report.h"

static void bullets(struct text *out, const struct strings *sentences)
{
    text_add(out, sentences->count > 0 ? "\n" : "");
    FOR_EACH (const char *, sentence, sentences) {
        text_add(out, "- ");
        escape_markdown(out, *sentence);
        text_add(out, "\n");
    }
}

static void result_row(const struct rendering *rendering, const struct compared_result *result)
{
    struct arena *arena = rendering->arena;
    const struct number_text base = wording_value(result->unit, result->base);
    const struct number_text new = wording_value(result->unit, result->new);
    const char *const cells[] = {comparison_result_name(arena, result),
                                 base.text,
                                 new.text,
                                 comparison_result_change(arena, result),
                                 comparison_result_interval(arena, result),
                                 comparison_result_verdict(arena, result),
                                 result->reason};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        text_add(rendering->out, "| ");
        escape_markdown(rendering->out, cells[i]);
        text_add(rendering->out, " ");
    }
    text_add(rendering->out, "|\n");
}

static void result_table(const struct rendering *rendering, const struct compared_results *results)
{
    size_t rows = 0;
    FOR_EACH (const struct compared_result, result, results) {
        if (!rendering->verbose && !comparison_result_is_notable(result))
            continue;
        if (rows++ == 0)
            text_add(rendering->out, "\n| result | base | new | change | 90% interval | verdict | "
                                     "reason |\n|---|--:|--:|--:|--:|---|---|\n");
        result_row(rendering, result);
    }
    const struct strings remainder =
        rendering->verbose ? (struct strings){0} : comparison_remainder(rendering->arena, results);
    bullets(rendering->out, &remainder);
}

static void heading(struct text *out, const char *name, enum verdict verdict)
{
    text_add(out, "\n## ");
    escape_markdown(out, name);
    text_format(out, ": %s\n", verdict_names[verdict]);
}

void render_comparison_markdown(const struct rendering *rendering,
                                const struct comparison *comparison)
{
    struct text *out = rendering->out;
    text_format(out, "# %s\n", comparison_headline(rendering->arena, comparison));
    bullets(out, &comparison->problems);
    bullets(out, &comparison->notes);
    FOR_EACH (const struct compared_model, model, &comparison->models) {
        heading(out, comparison_model_name(rendering->arena, model), model->verdict);
        result_table(rendering, &model->results);
    }
    size_t unshown = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (!rendering->verbose && !comparison_device_is_notable(comparison, device)) {
            unshown++;
            continue;
        }
        const struct strings account = comparison_device_account(rendering->arena, device);
        heading(out, comparison_device_name(rendering->arena, device), device->verdict);
        bullets(out, &account);
        result_table(rendering, &device->results);
    }
    if (unshown > 0)
        text_format(out, "\nNo regression was found on %zu more devices.\n", unshown);
}
