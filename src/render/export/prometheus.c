/* Prometheus's text format, for node_exporter's textfile collector. That takes one value for each
 * series and no time, so only the latest run of each variant is written. */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "render/export/export.h"

/* promtool insists on base units, and on their being in the names of the metrics. */
static const struct {
    const char *suffix;
    double divisor;
} base_units[] = {
    [UNIT_NS] = {"seconds", NS_PER_S},
    [UNIT_RATIO] = {"ratio", 1},
    [UNIT_BYTES] = {"bytes", 1},
};

struct family {
    const char *name; /* After "cllatency_". */
    const char *help;
};

struct sample {
    struct family family;
    const char *labels;  /* These make the series. */
    const char *details; /* Further labels, which may change without making another. */
    double value;
    const char *created;
};

LIST_TYPE(samples, struct sample);

struct exposition {
    struct arena *arena;
    struct samples samples;
    const struct report *report; /* Whose samples are being added. */
    const char *labels;          /* Those that all of them have. */
};

static const char *for_label(const char *begin, const char *at)
{
    (void)begin;
    if (*at == '\\')
        return "\\\\";
    return *at == '"' ? "\\\"" : NULL;
}

/* With a comma in front. An empty label means the same as none. */
static const char *label(struct arena *arena, const char *name, const char *value)
{
    struct text text = {0};
    if (value && *value) {
        text_format(&text, ",%s=\"", name);
        escape_with(&text, value, for_label);
        text_add(&text, "\"");
    }
    return text_move_to_arena(&text, arena);
}

static void add_sample(struct exposition *exposition, struct sample sample)
{
    sample.labels =
        arena_format(exposition->arena, "%s%s", exposition->labels, string_or(sample.labels, ""));
    sample.created = exposition->report->created;

    if (isfinite(sample.value))
        LIST_PUSH(exposition->arena, &exposition->samples, sample);
}

static void add_result(struct exposition *exposition, const struct result *result,
                       const struct peer_ratio *in_fleet)
{
    struct arena *arena = exposition->arena;
    const char *labels = arena_format(arena, "%s%s", label(arena, "result", result->id),
                                      label(arena, "clock", result_clock_names[result->clock]));
    const char *suffix = base_units[result->unit].suffix;
    const double divisor = base_units[result->unit].divisor;

    const struct family median = {arena_format(arena, "median_%s", suffix),
                                  "The median of a result."};
    add_sample(exposition, (struct sample){median, labels, .value = result->median / divisor});

    const struct family tail = {arena_format(arena, "p99_%s", suffix),
                                "The 99th percentile of a result."};
    add_sample(exposition, (struct sample){tail, labels, .value = result->p99 / divisor});

    const struct family fleet = {"fleet_ratio", "The median over that of the model's other hosts."};
    if (in_fleet)
        add_sample(exposition, (struct sample){fleet, labels, .value = in_fleet->ratio});

    const struct family caveat = {"caveat", "1 for a result that includes waiting for the host, or "
                                            "for which the driver's stamps mean something else."};
    if (result_caveat(result) != CAVEAT_NONE)
        add_sample(exposition, (struct sample){caveat, labels, .value = 1});
}

static bool has_primary_result(const struct device_report *device)
{
    FOR_EACH (const struct result, result, &device->results)
        if (result->role == ROLE_PRIMARY)
            return true;
    return false;
}

static void add_outcome(struct exposition *exposition, bool is_ok)
{
    static const struct family sound = {"device_ok", "1 if no part of the run failed on it."};
    static const struct family time = {"run_timestamp_seconds", "When the run began."};

    add_sample(exposition, (struct sample){sound, .value = is_ok});
    add_sample(exposition, (struct sample){time, .value = utc_parse(exposition->report->created)});
}

static void add_variant(struct exposition *exposition, const struct subject *subject,
                        const struct variant *variant)
{
    static const struct family info = {"device_info", "The device and its driver."};

    struct arena *arena = exposition->arena;
    const struct run *run = variant_latest(variant);
    const struct identity *identity = &run->device->identity;

    exposition->report = subject->missing_from ? subject->missing_from : run->report;
    exposition->labels = arena_format(
        arena, "%s%s%s%s", label(arena, "key", identity->key),
        label(arena, "host", run->report->host.name), label(arena, "variant", variant->choices),
        label(arena, "simulated", identity->simulated ? "true" : NULL));

    const char *details = arena_format(arena, "%s%s%s", label(arena, "name", identity->name),
                                       label(arena, "platform", identity->platform),
                                       label(arena, "driver_version", identity->driver_version));
    add_sample(exposition, (struct sample){info, .details = details, .value = 1});
    add_outcome(exposition, run->device->status == DEVICE_OK && !subject->missing_from);

    /* The last figures of a device that is gone would pass for tonight's. */
    if (subject->missing_from)
        return;

    static const struct family odd = {"fleet_odd_results", "Results out of line with the fleet."};
    const struct standing *in_fleet = &subject->summary->in_fleet;
    if (in_fleet->judged > 0 && run->device == subject->device)
        add_sample(exposition, (struct sample){odd, .value = (double)in_fleet->odd});

    /* Whoever runs only experiments without a primary result wants to watch those. */
    const enum result_role role = has_primary_result(run->device) ? ROLE_PRIMARY : ROLE_SECONDARY;
    FOR_EACH (const struct result, result, &run->device->results)
        if (result->role == role && result->status == RESULT_OK)
            add_result(exposition, result, standing_find(in_fleet, result));
}

/* By series, and within one the latest first. */
static int compare_samples(const void *left_sample, const void *right_sample)
{
    const struct sample *left = left_sample;
    const struct sample *right = right_sample;

    int order = strcmp(left->family.name, right->family.name);
    if (order == 0)
        order = strcmp(left->labels, right->labels);
    return order != 0 ? order : strcmp(right->created, left->created);
}

static void write_samples(struct text *out, const struct samples *samples)
{
    FOR_EACH (const struct sample, sample, samples) {
        const char *name = sample->family.name;

        /* A card that took another's slot has the same key. Prometheus refuses a series that is
         * given twice, so only the latest is written. */
        if (sample == samples->items || !string_equal(sample[-1].family.name, name))
            text_format(out, "# HELP cllatency_%s %s\n# TYPE cllatency_%s gauge\n", name,
                        sample->family.help, name);
        else if (string_equal(sample[-1].labels, sample->labels))
            continue;

        text_format(out, "cllatency_%s{%s%s} %s\n", name,
                    sample->labels + strspn(sample->labels, ","), string_or(sample->details, ""),
                    number_exact(sample->value).text);
    }
}

void export_prometheus(const struct rendering *rendering, const struct collection *collection)
{
    struct exposition exposition = {rendering->arena};

    FOR_EACH (const struct subject, subject, &collection->subjects)
        FOR_EACH (const struct variant, variant, &subject->variants)
            add_variant(&exposition, subject, variant);

    /* Which device is lost is not known, so the host stands for it. */
    FOR_EACH (const struct report *, report, &collection->failed_listings) {
        exposition.report = *report;
        exposition.labels = label(rendering->arena, "host", (*report)->host.name);
        add_outcome(&exposition, false);
    }

    LIST_SORT(&exposition.samples, compare_samples);
    write_samples(rendering->out, &exposition.samples);
}
