#include "render/wording/subjects.h"

#include "base/string.h"
#include "base/text.h"
#include "render/wording/report.h"

enum { DATE_LENGTH = 10, MOST_WARNINGS = 8 };

const char *wording_date(struct arena *arena, const struct report *report)
{
    return arena_format(arena, "%.*s", DATE_LENGTH, report->created);
}

const char *wording_factors(struct arena *arena, const struct factors *factors)
{
    struct text words = {0};
    for (size_t i = 0; i < factors->count; i++) {
        if (i > 0)
            text_add(&words, i + 1 < factors->count ? ", " : " and ");
        text_add(&words, factors->items[i].key);
    }
    return text_move_to_arena(&words, arena);
}

const char *wording_latest_variant(const struct subject *subject)
{
    FOR_EACH (const struct variant, variant, &subject->variants)
        if (subject->variants.count > 1 && variant_latest(variant)->device == subject->device)
            return variant->name;
    return NULL;
}

static const char *describe_devices(struct arena *arena, const struct subjects *subjects)
{
    if (subjects->count < 2)
        return NULL;

    const char *what = "devices";
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->shares_device)
            what = "measurements";
    return arena_format(arena, "%zu %s side by side", subjects->count, what);
}

static const char *describe_scans(struct arena *arena, const struct subjects *subjects)
{
    struct factors factors = {0};
    struct strings keys = {0};
    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct factor, factor, &subject->factors)
            if (!strings_has(&keys, factor->key)) {
                LIST_PUSH(arena, &keys, factor->key);
                LIST_PUSH(arena, &factors, *factor);
            }

    if (factors.count == 0)
        return NULL;
    return arena_format(arena, "a scan of %s", wording_factors(arena, &factors));
}

static const char *describe_histories(struct arena *arena, const struct subjects *subjects)
{
    struct strings dates = {0};
    FOR_EACH (const struct subject, subject, subjects) {
        FOR_EACH (const struct variant, variant, &subject->variants) {
            if (variant->runs.count > 1) {
                LIST_PUSH(arena, &dates, wording_date(arena, variant->runs.items[0].report));
                LIST_PUSH(arena, &dates, wording_date(arena, variant_latest(variant)->report));
            }
        }
    }
    if (dates.count == 0)
        return NULL;

    strings_sort(&dates);
    const char *first = dates.items[0];
    const char *last = dates.items[dates.count - 1];
    if (string_equal(first, last))
        return arena_format(arena, "a history within %s", first);
    return arena_format(arena, "a history from %s to %s", first, last);
}

const char *wording_contents(struct arena *arena, const struct report_summaries *reports,
                             const struct subjects *subjects)
{
    const char *kinds =
        JOIN_KNOWN(arena, "; ", describe_devices(arena, subjects), describe_scans(arena, subjects),
                   describe_histories(arena, subjects));
    const char *otherwise = subjects->count > 0 ? "only one holds a device" : "none holds a device";

    return arena_format(arena, "%zu report%s: %s", reports->count, wording_plural(reports->count),
                        string_or(kinds, otherwise));
}

struct strings wording_warnings(struct arena *arena, const struct report_summaries *reports)
{
    struct strings warnings = {0};
    FOR_EACH (const struct report_summary, whole, reports) {
        const struct report *report = whole->report;
        const char *which = "";
        if (reports->count > 1)
            which = arena_format(
                arena, "%s: ", JOIN_KNOWN(arena, ", ", report->host.name, report->created));

        if (!report->complete)
            LIST_PUSH(arena, &warnings, arena_format(arena, "%s%s", which, INCOMPLETE_WARNING));

        FOR_EACH (const struct platform, platform, &report->platforms)
            if (platform->status == PLATFORM_FAILED)
                LIST_PUSH(arena, &warnings,
                          arena_format(arena, "%sPlatform %s failed: %s", which, platform->name,
                                       string_or(platform->reason, "")));
    }

    if (warnings.count > MOST_WARNINGS + 1) {
        warnings.items[MOST_WARNINGS] =
            arena_format(arena, "And %zu more such warnings.", warnings.count - MOST_WARNINGS);
        warnings.count = MOST_WARNINGS + 1;
    }
    return warnings;
}
