/* Looks up results for the rules, holds them against thresholds, and keeps what the rules find. */
#include "findings/findings.h"

#include <math.h>
#include <string.h>

const char *say(const struct finder *finder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(finder->arena, format, arguments);
    va_end(arguments);
    return text;
}

const struct result *result_of(const struct finder *finder, const char *id)
{
    const struct result *result = results_find_ok(&finder->device->results, id);
    return result && !result_has_caveat(result) ? result : NULL;
}

double median_of(const struct finder *finder, const char *id)
{
    const struct result *result = result_of(finder, id);
    return result ? result->median : (double)NAN;
}

bool is_in_series(const struct result *result, const char *series)
{
    return result->status == RESULT_OK && !result_has_caveat(result) &&
           string_equal(result->series, series);
}

const struct result *slower_of(const struct result *first, const struct result *second)
{
    return first && first->median >= second->median ? first : second;
}

bool exceeds(double time_ns, double usual_ns, double ratio, double margin_ns)
{
    return time_ns >= ratio * usual_ns && time_ns - usual_ns >= margin_ns;
}

bool exceeds_steadily(const struct result *result, const struct result *usual, double ratio,
                      double margin_ns)
{
    if (!result || !usual || !exceeds(result->median, usual->median, ratio, margin_ns))
        return false;

    size_t pairs = 0;
    size_t exceeding = 0;
    for (size_t i = 0; i < at_most(result->process_medians.count, usual->process_medians.count);
         i++) {
        const double time_ns = result->process_medians.items[i];
        const double usual_ns = usual->process_medians.items[i];
        if (!isnan(time_ns + usual_ns))
            pairs++;
        exceeding += exceeds(time_ns, usual_ns, sqrt(ratio), margin_ns / 2);
    }
    return 5 * exceeding >= 4 * pairs;
}

struct rise ends_of(const struct finder *finder, const char *series)
{
    struct rise ends = {0};
    FOR_EACH (const struct result, point, &finder->device->results) {
        if (!is_in_series(point, series) || isnan(point->x))
            continue;
        if (!ends.first)
            ends.first = point;
        ends.last = point;
    }
    return ends;
}

bool helped(double before_ns, double after_ns)
{
    return after_ns <= 0.9 * before_ns;
}

const char *change_text(const struct finder *finder, double before_ns, double after_ns)
{
    return say(finder, "%s → %s", DURATION(before_ns), DURATION(after_ns));
}

void finder_note(const struct finder *finder, const char *note)
{
    LIST_PUSH(finder->arena, &finder->device->notes, note);
}

/* Advice begins with its remedy, and goes on to figures after a comma or a colon. */
static bool has_same_remedy(const struct finding *left, const struct finding *right)
{
    return strncmp(left->advice, right->advice, strcspn(left->advice, ",:")) == 0;
}

static void merge(const struct finder *finder, struct finding *known, const struct finding *added)
{
    if (!has_same_remedy(known, added)) {
        known->summary = say(finder, "%s %s", known->summary, added->summary);
        known->advice = say(finder, "%s %s", known->advice, added->advice);
    } else if (added->time_lost_ns > known->time_lost_ns) {
        known->summary = added->summary;
        known->advice = added->advice;
    }

    known->time_lost_ns = fmax(known->time_lost_ns, added->time_lost_ns);
    FOR_EACH (const char *, id, &added->evidence)
        if (!strings_has(&known->evidence, *id))
            LIST_PUSH(finder->arena, &known->evidence, *id);
}

void add_finding(const struct finder *finder, struct finding finding, const char *evidence)
{
    char id[512];
    for (const char *cursor = evidence; string_next_item(&cursor, ',', id, sizeof id);) {
        const struct result *result = results_find(&finder->device->results, id);
        if (result && !strings_has(&finding.evidence, id))
            LIST_PUSH(finder->arena, &finding.evidence, result->id);
    }

    finding.time_lost_ns = round(finding.time_lost_ns);
    finding.usual = NAN;
    finding.predicted_gain_ns = NAN;
    finding.predicted_gain_low_ns = finding.predicted_gain_high_ns = NAN;

    /* A trace may have one finding at several places in the program. */
    struct finding *known = findings_find(&finder->device->findings, finding.id);
    if (known && !device_is_trace(finder->device))
        merge(finder, known, &finding);
    else
        LIST_PUSH(finder->arena, &finder->device->findings, finding);
}
