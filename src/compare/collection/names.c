/* Names subjects and variants so that a reader can tell them apart, and no longer than that. */
#include "base/number.h"
#include "base/string.h"
#include "compare/collection/internal.h"
#include "experiments/catalog.h"

static bool is_duration(const struct factor *factor)
{
    const struct parameter *parameter = catalog_find_parameter(factor->key);
    return factor->kind == FACTOR_PARAMETER && parameter && parameter->type == TYPE_DURATION;
}

/* A duration gets its unit. It keeps all its digits, since two variants may differ in the last. */
static const char *label_of(struct arena *arena, const struct factor *factor, const char *value)
{
    double duration_ns = 0;
    if (!value)
        return NULL;
    if (!factor->is_duration || !number_parse(value, &duration_ns))
        return arena_format(arena, "%s=%s", factor->key, value);

    const struct unit unit = number_duration_unit(duration_ns);
    return arena_format(arena, "%s=%s%s", factor->key, number_exact(duration_ns / unit.factor).text,
                        unit.name);
}

/* All that was chosen, and not just what varies, so that a later report changes nothing in it. */
static const char *list_choices(struct arena *arena, const struct subject *subject,
                                const struct run *run)
{
    struct factors factors = factors_chosen(arena, run);
    FOR_EACH (const struct factor, factor, &subject->factors)
        factors_add(arena, &factors, *factor);

    struct strings pairs = {0};
    FOR_EACH (const struct factor, factor, &factors) {
        const char *value = factor_value(arena, factor, run);
        if (value)
            LIST_PUSH(arena, &pairs, arena_format(arena, "%s=%s", factor->key, value));
    }

    strings_sort(&pairs);
    return strings_join(arena, &pairs, ",");
}

static void name_variants(struct arena *arena, const struct subject *subject)
{
    FOR_EACH (struct factor, factor, &subject->factors)
        factor->is_duration = is_duration(factor);

    FOR_EACH (struct variant, variant, &subject->variants) {
        for (size_t i = 0; i < subject->factors.count; i++)
            LIST_PUSH(arena, &variant->labels,
                      label_of(arena, &subject->factors.items[i], variant->values.items[i]));

        const struct strings set = strings_known(arena, variant->labels);
        variant->name = string_or(strings_join(arena, &set, ", "), "default");
        variant->choices = list_choices(arena, subject, variant_latest(variant));
    }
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
    subject->distinction = JOIN_KNOWN(arena, " · ", host, place, experiments, rest, driver);

    subject->shares_device = likeness.has_sibling;
    subject->unique_name = subject->name;
    if (likeness.has_namesake)
        subject->unique_name =
            JOIN_KNOWN(arena, " · ", subject->name, host, place, experiments, rest);
}

void subjects_name(struct arena *arena, const struct subjects *subjects)
{
    FOR_EACH (struct subject, subject, subjects) {
        const struct identity *identity = &subject->device->identity;
        subject->name = identity->name;
        if (identity->simulated)
            subject->name = arena_format(arena, SIMULATED_PREFIX "%s", identity->name);
        if (shares_its_processor(subjects, subject))
            subject->name = arena_format(arena, "CPU with %s", identity->platform);

        name_variants(arena, subject);
    }

    FOR_EACH (struct subject, subject, subjects)
        distinguish(arena, subjects, subject);
}
