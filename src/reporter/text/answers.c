#include "reporter/text/answers.h"

#include "base/string.h"
#include "experiments/catalog.h"
#include "reporter/text/layout.h"
#include "reporter/wording/report.h"

enum { EXPERIMENT_WIDTH = 12, LABEL_WIDTH = 29, NUMBER_WIDTH = 11, GAP_WIDTH = 4 };

/* Without figures, that they were withheld says more than that they were never taken. */
static int worth(const struct result *result)
{
    if (!result)
        return 0;
    if (result->status == RESULT_OK)
        return result_has_caveat(result) ? 3 : 4;
    return result->status == RESULT_UNTRUSTED || result->status == RESULT_FAILED ? 2 : 1;
}

static const struct result *last_match(const struct results *results, const char *experiment,
                                       const char *pattern)
{
    const struct result *last = NULL;
    FOR_EACH (const struct result, result, results)
        if (string_equal(result->experiment, experiment) &&
            string_matches_glob(result->id, pattern) && worth(result) >= worth(last))
            last = result;
    return last;
}

static const struct result *find_answer(const struct results *results, const char *experiment,
                                        const char *patterns)
{
    const struct result *best = NULL;
    char pattern[128];
    while (string_next_item(&patterns, ',', pattern, sizeof pattern)) {
        const struct result *match = last_match(results, experiment, pattern);
        if (worth(match) > worth(best))
            best = match;
    }
    return best;
}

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
    const struct experiment_spec *spec = catalog_find(experiment);
    const struct result *first = spec ? find_answer(results, experiment, spec->answers[0]) : NULL;
    const struct result *second = spec ? find_answer(results, experiment, spec->answers[1]) : NULL;

    /* Parameters may have left the usual answers out, and a later release has more experiments. */
    if (!first)
        first = find_answer(results, experiment, "*");

    text_add(rendering->out, "    ");
    layout_left(rendering, EXPERIMENT_WIDTH, experiment);
    add_answer(rendering, first);
    if (second && second != first) {
        text_repeat(rendering->out, " ", GAP_WIDTH);
        add_answer(rendering, second);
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
