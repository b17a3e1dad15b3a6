#include "render/wording/answers.h"

#include "base/string.h"
#include "experiments/catalog.h"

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

struct answers answers_of(const struct results *results, const char *experiment)
{
    struct answers answers = {0};
    const struct experiment_spec *spec = catalog_find(experiment);
    if (spec) {
        answers.first = find_answer(results, experiment, spec->answers[0]);
        answers.second = find_answer(results, experiment, spec->answers[1]);
    }

    /* Parameters may have left the usual answers out, and a later release has more experiments. */
    if (!answers.first)
        answers.first = find_answer(results, experiment, "*");
    if (answers.second == answers.first)
        answers.second = NULL;
    return answers;
}
