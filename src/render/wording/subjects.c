#include "render/wording/subjects.h"

#include <string.h>

#include "base/string.h"
#include "experiments/catalog.h"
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

bool wording_factor_is_duration(const struct factor *factor)
{
    const struct parameter *parameter = catalog_find_parameter(factor->key);
    return factor->kind == FACTOR_PARAMETER && parameter && parameter->type == TYPE_DURATION;
}

const char *wording_factor_value(struct arena *arena, const struct factor *factor,
                                 const char *value)
{
    double duration_ns = 0;
    if (!wording_factor_is_duration(factor) || !number_parse(value, &duration_ns))
        return value;

    const struct unit unit = number_duration_unit(duration_ns);
    return arena_format(arena, "%s%s", number_exact(duration_ns / unit.factor).text, unit.name);
}

const char *wording_variant(struct arena *arena, const struct subject *subject,
                            const struct variant *variant, const struct factor *except)
{
    struct strings parts = {0};
    for (size_t i = 0; i < subject->factors.count; i++) {
        const struct factor *factor = &subject->factors.items[i];
        const char *value = variant->values.items[i];

        if (value && factor != except)
            LIST_PUSH(arena, &parts,
                      arena_format(arena, "%s=%s", factor->key,
                                   wording_factor_value(arena, factor, value)));
    }
    return string_or(strings_join(arena, &parts, ", "), "default");
}

const char *wording_latest_variant(const struct subject *subject)
{
    FOR_EACH (const struct variant, variant, &subject->variants)
        if (subject->variants.count > 1 && variant_latest(variant)->device == subject->device)
            return variant->name;
    return NULL;
}

/* What another subject of the same name has in common with this one. */
struct likeness {
    bool has_other_host; /* Of any subject, whatever its name. */
    bool has_namesake;
    bool has_twin;    /* On the same host and platform. */
    bool has_sibling; /* The very same device, in other experiments. */
};

static bool is_same_device(const struct subject *left, const struct subject *right)
{
    return string_equal(left->report->host.name, right->report->host.name) &&
           string_equal(left->device->identity.id, right->device->identity.id);
}

static struct likeness likeness_of(const struct subjects *subjects, const struct subject *subject)
{
    struct likeness likeness = {0};
    FOR_EACH (const struct subject, other, subjects) {
        const bool is_same_host =
            string_equal(other->report->host.name, subject->report->host.name);
        likeness.has_other_host |= !is_same_host;
        if (other == subject || !string_equal(other->name, subject->name))
            continue;

        likeness.has_namesake = true;
        if (is_same_device(other, subject))
            likeness.has_sibling = true;
        else if (is_same_host)
            likeness.has_twin |=
                string_equal(other->device->identity.platform, subject->device->identity.platform);
    }
    return likeness;
}

/* The address, unless another device has been at it. */
static const char *place_of(const struct subjects *subjects, const struct subject *subject)
{
    const struct identity *identity = &subject->device->identity;
    FOR_EACH (const struct subject, other, subjects)
        if (!is_same_device(other, subject) &&
            string_equal(other->report->host.name, subject->report->host.name) &&
            string_equal(other->device->identity.platform, identity->platform) &&
            string_equal(other->device->identity.pci, identity->pci))
            return identity->id;
    return string_or(identity->pci, identity->id);
}

/* Two drivers of one processor give it much the same name. */
static bool shares_its_processor(const struct subjects *subjects, const struct subject *subject)
{
    const struct identity *own = &subject->device->identity;
    if (!string_equal(own->type, "cpu") || own->simulated)
        return false;

    FOR_EACH (const struct subject, other, subjects)
        if (string_equal(other->device->identity.type, "cpu") &&
            string_equal(other->report->host.cpu, subject->report->host.cpu) &&
            !string_equal(other->device->identity.platform, own->platform))
            return true;
    return false;
}

static void distinguish(struct arena *arena, const struct subjects *subjects,
                        struct subject *subject)
{
    const struct identity *identity = &subject->device->identity;
    const struct likeness likeness = likeness_of(subjects, subject);

    const char *host = likeness.has_other_host ? subject->report->host.name : NULL;
    const char *place = likeness.has_twin ? place_of(subjects, subject) : NULL;
    const char *experiments = NULL;
    if (likeness.has_sibling)
        experiments = strings_join(arena, &subject->report->plan.experiments, ",");

    /* What its name does not say. */
    const char *rest = identity->platform;
    if (shares_its_processor(subjects, subject))
        rest = identity->name;

    const char *driver = NULL;
    if (*identity->driver_version)
        driver = arena_format(arena, "driver %s", identity->driver_version);
    subject->distinction = WORDING_JOIN(arena, " · ", host, place, experiments, rest, driver);

    subject->unique_name = subject->name;
    if (likeness.has_namesake)
        subject->unique_name =
            WORDING_JOIN(arena, " · ", subject->name, host, place, experiments, rest);
}

struct subjects wording_subjects(struct arena *arena, const struct reports *reports)
{
    const struct subjects subjects = subjects_gather(arena, reports);
    FOR_EACH (struct subject, subject, &subjects) {
        const struct identity *identity = &subject->device->identity;
        subject->name = wording_device(arena, identity);
        if (shares_its_processor(&subjects, subject))
            subject->name = arena_format(arena, "CPU with %s", identity->platform);

        FOR_EACH (struct variant, variant, &subject->variants)
            variant->name = wording_variant(arena, subject, variant, NULL);
    }

    FOR_EACH (struct subject, subject, &subjects)
        distinguish(arena, &subjects, subject);
    return subjects;
}

static const char *describe_devices(struct arena *arena, const struct subjects *subjects)
{
    if (subjects->count < 2)
        return NULL;

    const char *what = "devices";
    FOR_EACH (const struct subject, subject, subjects)
        if (likeness_of(subjects, subject).has_sibling)
            what = "measurements";
    return arena_format(arena, "%zu %s side by side", subjects->count, what);
}

static const char *describe_scans(struct arena *arena, const struct subjects *subjects)
{
    struct factors factors = {0};
    FOR_EACH (const struct subject, subject, subjects)
        FOR_EACH (const struct factor, factor, &subject->factors)
            factors_add(arena, &factors, *factor);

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

const char *wording_contents(struct arena *arena, const struct reports *reports,
                             const struct subjects *subjects)
{
    const char *kinds =
        WORDING_JOIN(arena, "; ", describe_devices(arena, subjects),
                     describe_scans(arena, subjects), describe_histories(arena, subjects));
    const char *otherwise = subjects->count > 0 ? "only one holds a device" : "none holds a device";

    return arena_format(arena, "%zu report%s: %s", reports->count, wording_plural(reports->count),
                        string_or(kinds, otherwise));
}

struct strings wording_warnings(struct arena *arena, const struct reports *reports)
{
    struct strings warnings = {0};
    FOR_EACH (const struct report, report, reports) {
        const char *which = "";
        if (reports->count > 1)
            which = arena_format(
                arena, "%s: ", WORDING_JOIN(arena, ", ", report->host.name, report->created));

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
