/* Devices and results, in words. */
#include <math.h>

#include "base/string.h"
#include "render/wording/wording.h"

static const struct {
    const char *mark;
    const char *footnote;
} caveats[CAVEAT_COUNT] = {
    [CAVEAT_NONE] = {""},
    [CAVEAT_LATE_HOST] = {"*", "Includes waiting for the host."},
    [CAVEAT_STAMPS] = {"†", "This driver's stamps mean something else here: see its note."},
    [CAVEAT_OTHER_MEASUREMENT] = {"‡", "Measured with other parameters, or by another method."},
    [CAVEAT_OTHER_SPLIT] = {"§", "No ratio: drivers differ in what they call submit."},
};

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

struct number_text wording_threshold(double share)
{
    return number_with_unit(number_exact(round(share * 1e4) / 100), "%");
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

const char *wording_properties(struct arena *arena, const struct properties *properties)
{
    struct strings items = {0};

    FOR_EACH (const struct property, property, properties) {
        const char *value = property_as_text(arena, property);
        if (value)
            LIST_PUSH(arena, &items, arena_format(arena, "%s=%s", property->key, value));
    }
    return strings_join(arena, &items, ", ");
}

const char *wording_event_table(struct arena *arena, const struct event_table *table)
{
    return arena_format(arena, "%s%s%s", table->experiment, *table->variant ? " " : "",
                        table->variant);
}

const char *wording_label(const struct result *result)
{
    return string_or(result->label, result->id);
}

struct number_text wording_value(enum result_unit unit, double value)
{
    if (unit == UNIT_RATIO)
        return number_percent(value);
    if (unit == UNIT_BYTES)
        return number_size(value);
    if (unit == UNIT_NUMBER)
        return isnan(value) ? number_duration(value) : number_exact(value);
    return number_duration(value);
}

struct number_text wording_median(const struct result *result)
{
    if (!result)
        return (struct number_text){"-"};

    struct number_text words = wording_value(result->unit, result->median);
    if (result->status != RESULT_OK)
        string_format(words.text, sizeof words.text, "%s", result_status_names[result->status]);
    else if (properties_flag(&result->observed, BELOW_STEP_KEY))
        words = (struct number_text){"< 1 step"};
    return words;
}

struct number_text wording_marked_median(const struct result *result, enum caveat caveat)
{
    return number_with_unit(wording_median(result), caveats[caveat].mark);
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

const char *wording_caveat(enum caveat caveat)
{
    return caveats[caveat].footnote;
}

struct strings wording_footnotes(struct arena *arena, const bool has[CAVEAT_COUNT])
{
    struct strings footnotes = {0};
    for (size_t i = 0; i < CAVEAT_COUNT; i++)
        if (has[i] && caveats[i].footnote)
            LIST_PUSH(arena, &footnotes,
                      arena_format(arena, "%s %s", caveats[i].mark, caveats[i].footnote));
    return footnotes;
}

const char *wording_status(enum result_status status, enum caveat caveat)
{
    if (status != RESULT_OK || caveat == CAVEAT_NONE)
        return result_status_names[status];
    return caveat == CAVEAT_LATE_HOST ? "late_host" : "caveat";
}
