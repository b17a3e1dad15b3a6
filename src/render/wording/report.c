#include "render/wording/report.h"

#include <math.h>

#include "base/string.h"

#define MOST_DELAY_ERROR 0.25

const char *wording_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *wording_and_more(struct arena *arena, size_t others)
{
    if (others == 0)
        return "";
    return arena_format(arena, " and %zu more", others);
}

const char *wording_device(struct arena *arena, const struct identity *identity)
{
    if (identity->simulated)
        return arena_format(arena, SIMULATED_PREFIX "%s", identity->name);
    return identity->name;
}

const char *wording_device_status(struct arena *arena, const struct device_report *device)
{
    return arena_format(arena, "%s: %s", device_status_names[device->status],
                        string_or(device->reason, ""));
}

const char *wording_label(const struct result *result)
{
    return string_or(result->label, result->id);
}

const char *wording_absence(struct arena *arena, const struct result *result)
{
    return arena_format(arena, "%s: %s", result_status_names[result->status],
                        string_or(result->reason, "no reason is given"));
}

struct number_text wording_value(enum result_unit unit, double value)
{
    if (unit == UNIT_RATIO)
        return number_percent(value);
    if (unit == UNIT_BYTES)
        return number_size(value);
    return number_duration(value);
}

struct number_text wording_median(const struct result *result)
{
    struct number_text words = wording_value(result->unit, result->median);

    if (result->status != RESULT_OK)
        string_format(words.text, sizeof words.text, "%s", result_status_names[result->status]);
    else if (properties_flag(&result->observed, BELOW_STEP_KEY))
        words = (struct number_text){"< 1 step"};
    return words;
}

const char *wording_interval(struct arena *arena, const struct result *result)
{
    if (isnan(result->median_low) || isnan(result->median_high))
        return "-";

    double unit = number_duration_unit(result->median).factor;
    if (result->unit == UNIT_RATIO)
        unit = 0.01;
    if (result->unit == UNIT_BYTES)
        unit = number_size_unit(result->median).factor;

    return arena_format(arena, "%s–%s", number_rounded(result->median_low / unit).text,
                        number_rounded(result->median_high / unit).text);
}

const char *wording_stamps(struct arena *arena, const struct timestamps *stamps)
{
    const char *trust = stamp_trust_names[stamps->trust];

    if (stamps->trust == TRUST_UNUSABLE || isnan(stamps->step_ns))
        return arena_format(arena, "stamps %s", trust);
    return arena_format(arena, "stamps %s (%s steps)", trust,
                        number_duration(stamps->step_ns).text);
}

bool wording_delay_has_failed(const struct delay_profile *delay)
{
    return fabs(delay->actual_ns / delay->requested_ns - 1) > MOST_DELAY_ERROR;
}

const char *wording_delay(struct arena *arena, const struct delay_profile *delay)
{
    if (!delay->clock)
        return NULL;

    const bool is_loop = string_equal(delay->clock, DELAY_LOOP_NAME);
    const bool has_failed = wording_delay_has_failed(delay);
    return arena_format(
        arena, "timed by %s%s; %sran %s when asked for %s", is_loop ? "a calibrated " : "",
        delay->clock, has_failed ? "its calibration failed: it " : "",
        number_duration(delay->actual_ns).text, number_duration(delay->requested_ns).text);
}

const char *wording_event_table(struct arena *arena, const struct event_table *table)
{
    return arena_format(arena, "%s%s%s", table->experiment, *table->variant ? " " : "",
                        table->variant);
}

const char *wording_status(enum result_status status, enum caveat caveat)
{
    if (status != RESULT_OK || caveat == CAVEAT_NONE)
        return result_status_names[status];
    return caveat == CAVEAT_LATE_HOST ? "late_host" : "caveat";
}
