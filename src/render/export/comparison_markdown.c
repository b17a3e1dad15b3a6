#include <string.h>

#include "render/export/markdown_syntax.h"
#include "render/formats.h"
#include "render/wording/comparison.h"
#include "render/wording/escape.h"
#include "render/wording/headline.h"
#include "render/wording/report.h"

#define PLAIN_PUNCTUATION "%+,-./:=@_"
#define QUOTED_PUNCTUATION PLAIN_PUNCTUATION " !\"#$&()*;?^{}~"

static void add_result(const struct rendering *rendering, const struct compared_result *result)
{
    const struct number_text base = wording_value(result->unit, result->base);
    const struct number_text new = wording_value(result->unit, result->new);

    const char *const cells[] = {
        comparison_result_name(rendering->arena, result),
        base.text,
        new.text,
        comparison_result_change(rendering->arena, result),
        comparison_result_judged(rendering->arena, result),
        comparison_result_interval(rendering->arena, result),
        comparison_result_verdict(rendering->arena, result),
        result->reason,
    };
    markdown_add_row(rendering->out, cells, COUNT_OF(cells));
}

static void add_table(const struct rendering *rendering, const struct compared_results *results)
{
    bool has_header = false;
    FOR_EACH (const struct compared_result, result, results) {
        if (!rendering->verbose && !comparison_result_is_notable(result))
            continue;

        if (!has_header)
            text_add(rendering->out,
                     "\n| result | base | new | measured | driver | interval | verdict | "
                     "reason |\n|---|--:|--:|--:|--:|--:|---|---|\n");
        has_header = true;
        add_result(rendering, result);
    }

    if (!rendering->verbose)
        markdown_add_bullets(rendering->out, comparison_remainder(rendering->arena, results));
}

static void add_heading(struct text *out, const char *name, enum verdict verdict)
{
    markdown_add(out, "\n## ", name, ": ");
    text_format(out, "%s\n", verdict_names[verdict]);
}

static bool is_made_of(const char *word, const char *punctuation)
{
    for (; *word; word++)
        if (!escape_is_alphanumeric(*word) && !strchr(punctuation, *word))
            return false;
    return true;
}

/* For Bash. What could end the line, or pass for markup where code is not honoured, is in hex. */
static void add_quoted(struct text *out, const char *word)
{
    if (*word && is_made_of(word, PLAIN_PUNCTUATION)) {
        text_add(out, word);
    } else if (is_made_of(word, QUOTED_PUNCTUATION)) {
        text_format(out, "'%s'", word);
    } else {
        text_add(out, "$'");
        for (; *word; word++)
            if (is_made_of((char[]){*word, '\0'}, QUOTED_PUNCTUATION))
                text_add_bytes(out, word, 1);
            else
                text_format(out, "\\x%02x", (unsigned char)*word);
        text_add(out, "'");
    }
}

static void add_reproduction(struct text *out, const struct steps *steps)
{
    if (steps->count > 0)
        text_add(out, "\n## To reproduce\n");

    FOR_EACH (const struct step, step, steps) {
        if (step->remark)
            markdown_add(out, "\n", step->remark, ":\n");

        text_add(out, "\n   ");
        FOR_EACH (const char *, word, &step->words) {
            text_add(out, " ");
            add_quoted(out, *word);
        }
        text_add(out, "\n");
    }
}

void render_comparison_markdown(const struct rendering *rendering,
                                const struct comparison *comparison)
{
    struct text *out = rendering->out;

    markdown_add(out, "# ", comparison_headline(rendering->arena, comparison), "\n");
    markdown_add_bullets(out, comparison->problems);
    markdown_add_bullets(out, comparison->warnings);
    markdown_add_bullets(out, comparison->notes);

    FOR_EACH (const struct compared_model, model, &comparison->models) {
        add_heading(out, comparison_model_name(rendering->arena, model), model->verdict);
        add_table(rendering, &model->results);
    }

    size_t left_out = 0;
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        if (rendering->verbose || comparison_device_is_notable(comparison, device)) {
            add_heading(out, comparison_device_name(rendering->arena, device), device->verdict);
            markdown_add_bullets(out, comparison_device_account(rendering->arena, device));
            add_table(rendering, &device->results);
        } else {
            left_out++;
        }
    }

    if (left_out > 0)
        text_format(out, "\nNo regression was found on %zu more devices.\n", left_out);
    add_reproduction(out, &comparison->reproduction);
}
