#include "render/text/answers.h"

#include "base/string.h"
#include "render/text/layout.h"
#include "render/wording/answers.h"
#include "render/wording/report.h"

enum { EXPERIMENT_WIDTH = 12, LABEL_WIDTH = 29, NUMBER_WIDTH = 11, GAP_WIDTH = 4 };

static void add_answer(const struct rendering *rendering, const struct result *result)
{
    const char *label = wording_label(result);
    if (result->clock != ON_HOST_CLOCK && result->status == RESULT_OK)
        label = arena_format(rendering->arena, "%s (%s)", label, result_clock_names[result->clock]);

    layout_left(rendering, LABEL_WIDTH, label);
    layout_right(rendering, NUMBER_WIDTH, wording_median(result).text);
}

static void add_row(const struct rendering *rendering, const struct results *results,
                    const char *experiment)
{
    const struct answers answers = answers_of(results, experiment);

    text_add(rendering->out, "    ");
    layout_left(rendering, EXPERIMENT_WIDTH, experiment);
    add_answer(rendering, answers.first);
    if (answers.second) {
        text_repeat(rendering->out, " ", GAP_WIDTH);
        add_answer(rendering, answers.second);
    }
    layout_end_line(rendering);
}

static bool is_of(const struct result *result, const char *experiment)
{
    return result && string_equal(result->experiment, experiment);
}

void text_answers(const struct rendering *rendering, const struct device_report *device)
{
    const struct result *lead = wording_lead(device);
    const struct result *headline = wording_headline(device);

    struct strings experiments = {0};
    FOR_EACH (const struct result, result, &device->results)
        if (!strings_has(&experiments, result->experiment) && !is_of(lead, result->experiment) &&
            !is_of(headline, result->experiment))
            LIST_PUSH(rendering->arena, &experiments, result->experiment);

    if (experiments.count > 0)
        text_add(rendering->out, "\n  Medians, by the host clock unless another is named\n");
    FOR_EACH (const char *, experiment, &experiments)
        add_row(rendering, &device->results, *experiment);
}
