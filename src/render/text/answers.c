#include "render/text/answers.h"

#include "base/string.h"
#include "model/collection.h"
#include "render/text/layout.h"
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

static void add_row(const struct rendering *rendering, const struct experiment_summary *experiment)
{
    text_add(rendering->out, "    ");
    layout_left(rendering, EXPERIMENT_WIDTH, experiment->name);
    add_answer(rendering, experiment->answers[0]);
    if (experiment->answers[1]) {
        text_repeat(rendering->out, " ", GAP_WIDTH);
        add_answer(rendering, experiment->answers[1]);
    }
    layout_end_line(rendering);
}

static bool is_of(const struct result *result, const char *experiment)
{
    return result && string_equal(result->experiment, experiment);
}

void text_answers(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct result *lead = summary->lead;
    const struct result *headline = summary->headline;

    struct experiment_summaries experiments = {0};
    FOR_EACH (const struct experiment_summary, other, &summary->experiments)
        if (other->answers[0] && !is_of(lead, other->name) && !is_of(headline, other->name))
            LIST_PUSH(rendering->arena, &experiments, *other);

    if (experiments.count > 0)
        text_add(rendering->out, "\n  Medians, by the host clock unless another is named\n");
    FOR_EACH (const struct experiment_summary, experiment, &experiments)
        add_row(rendering, experiment);
}
