#include "trace/analysis/findings/pattern.h"

#include <math.h>

const struct result *sibling(const struct finder *finder, const struct result *result,
                             const char *series)
{
    return trace_sibling(&finder->device->results, result, series);
}

double sibling_median(const struct finder *finder, const struct result *result, const char *series)
{
    const struct result *other = sibling(finder, result, series);
    return other ? other->median : (double)NAN;
}

bool launches_one_of(const struct step *step, const void *names)
{
    return step->command && strings_has(names, timeline_name(step->command));
}

static int compare_matches(const void *left_match, const void *right_match)
{
    const struct match *left = left_match;
    const struct match *right = right_match;

    /* An unknown loss counts as 0. */
    if (fmax(left->lost_ns, 0) != fmax(right->lost_ns, 0))
        return fmax(left->lost_ns, 0) < fmax(right->lost_ns, 0) ? 1 : -1;
    return (left->driver_wait > right->driver_wait) - (left->driver_wait < right->driver_wait);
}

static struct matches find_matches(const struct trace_finder *trace, pattern_test *shows_pattern)
{
    struct matches matches = {0};

    FOR_EACH (const struct result, result, &trace->finder->device->results) {
        /* Only for kernels is it observed whether they were waited for. */
        struct match kernel = {result};
        if (trace_is_of_one_name(result, TRACE_SERIES("driver_wait")) &&
            !isnan(observed(result, TRACE_WAITED_KEY)) && shows_pattern(trace, &kernel))
            LIST_PUSH(trace->finder->arena, &matches, kernel);
    }

    LIST_SORT(&matches, compare_matches);
    return matches;
}

struct pattern find_pattern(const struct trace_finder *trace, pattern_test *shows_pattern,
                            const char *evidence_series)
{
    const struct finder *finder = trace->finder;
    struct pattern pattern = {find_matches(trace, shows_pattern)};
    struct strings words = {0};

    FOR_EACH (const struct match, kernel, &pattern.matches) {
        pattern.lost_ns += kernel->lost_ns;
        LIST_PUSH(finder->arena, &pattern.names, trace_command_of(kernel->driver_wait));
        if (words.count == MOST_NAMED)
            continue;

        const struct result *evidence = sibling(finder, kernel->driver_wait, evidence_series);
        LIST_PUSH(finder->arena, &words, kernel->words);
        LIST_PUSH(finder->arena, &pattern.evidence, kernel->driver_wait->id);
        if (evidence)
            LIST_PUSH(finder->arena, &pattern.evidence, evidence->id);
    }

    if (pattern.matches.count > MOST_NAMED)
        LIST_PUSH(finder->arena, &words,
                  say(finder, "and %zu more", pattern.matches.count - MOST_NAMED));
    pattern.kernels = strings_join(finder->arena, &words, ", ");
    return pattern;
}
