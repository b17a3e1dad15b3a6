/* Pairs hosts and devices, and accounts for every one that finds no partner. */
#include <math.h>

#include "analysis/matching.h"
#include "base/string.h"
#include "compare/internal.h"

struct pairing {
    struct arena *arena;
    const struct compare_options *options;
    struct comparison *comparison;
    struct pairs *pairs;
    struct strings pair_options_used;
};

static void list_runs(struct arena *arena, const struct subject *subject, struct strings *files,
                      size_t *processes)
{
    FOR_EACH (const struct run, run, &subject->runs) {
        LIST_PUSH(arena, files, run->report->file);
        *processes += run->device->processes.count;
    }
}

/* All that is listed if it changes, as text. */
static struct properties facts_of(struct arena *arena, const struct subject *subject,
                                  bool with_settings)
{
    const struct identity *identity = &subject->device->identity;
    const struct machine *host = &subject->report->host;
    const char *const named[][2] = {
        {"driver_version", identity->driver_version},
        {"driver_library", identity->driver_library},
        {"name", identity->name},
        {"platform", identity->platform},
        {"host", host->name},
        {"system", host->system},
        {"kernel", host->kernel},
        {"cpu", host->cpu},
        {"governor", host->governor},
        {"power_source", host->power_source},
        {"qos", host->qos},
        {"timestamps", stamp_trust_names[subject->device->timestamps.trust]},
        {"cllatency", properties_text(&subject->report->tool, "version")},
    };

    struct properties facts = {0};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        properties_set_text(arena, &facts, named[i][0], named[i][1]);
    if (!with_settings)
        return facts;

    FOR_EACH (const struct property, setting, &subject->device->settings)
        properties_set_text(arena, &facts, setting->key, property_as_text(arena, setting));
    return facts;
}

static void list_changes(struct arena *arena, const struct properties *base,
                         const struct properties *new, struct changes *changes)
{
    struct properties of_either = {0};
    properties_set_all(arena, &of_either, base);
    properties_set_all(arena, &of_either, new);

    FOR_EACH (const struct property, fact, &of_either) {
        const struct change change = {fact->key, properties_text(base, fact->key),
                                      properties_text(new, fact->key)};

        /* The node that a worker happened to start on is no setting. */
        if (!string_equal(change.base, change.new) && !string_equal(change.key, "numa_node"))
            LIST_PUSH(arena, changes, change);
    }
}

/* One of `base` and `new` may be NULL. */
static void add_device(struct pairing *pairing, const struct subject *base,
                       const struct subject *new, enum verdict verdict, const char *reason)
{
    const struct subject *known = base ? base : new;
    struct compared_device device = {
        .host = report_host(known->report),
        .id = known->device->identity.id,
        .name = known->device->identity.name,
        .uuid = known->device->identity.uuid,
        .pci = known->device->identity.pci,
        .simulated = known->device->identity.simulated,
        .verdict = verdict,
        .reason = reason,
        .resolution = NAN,
        .host_ratio = NAN,
    };

    if (base)
        list_runs(pairing->arena, base, &device.base_files, &device.base_processes);
    if (new)
        list_runs(pairing->arena, new, &device.new_files, &device.new_processes);
    if (base && new) {
        device.simulated |= new->device->identity.simulated;
        device.paired = runs_are_paired(&base->runs, &new->runs);
        device.has_same_driver =
            identity_same_driver(&known->device->identity, &new->device->identity);
        device.workload = traces_compare(pairing->arena, base, new);

        /* A device that failed may have had no worker to tell its settings. */
        const bool have_settings =
            base->device->status != DEVICE_FAILED && new->device->status != DEVICE_FAILED;
        const struct properties before = facts_of(pairing->arena, base, have_settings);
        const struct properties after = facts_of(pairing->arena, new, have_settings);
        list_changes(pairing->arena, &before, &after, &device.changed);
    }

    LIST_PUSH(pairing->arena, &pairing->comparison->devices, device);
}

static bool has_worked(const struct subject *subject)
{
    FOR_EACH (const struct run, run, &subject->runs)
        if (run->device->status != DEVICE_FAILED)
            return true;
    return false;
}

static bool was_looked_for(const struct subject *base, const struct host *new_host)
{
    const struct run latest = subject_latest(base);
    FOR_EACH (const struct report, report, &new_host->reports)
        if (report_selects(report, &latest))
            return true;
    return false;
}

/* The end of a reason; "" if no new device is left to pair with. */
static const char *advise_pairing(struct arena *arena, const char *id, const struct candidates *new)
{
    struct strings unpaired = {0};
    FOR_EACH (const struct candidate, candidate, new)
        if (!candidate->partner)
            LIST_PUSH(arena, &unpaired, candidate->identity->id);

    if (unpaired.count == 0)
        return "";
    return arena_format(arena, "; pair it by hand with --pair %s=ID, where ID is one of %s", id,
                        strings_join(arena, &unpaired, ", "));
}

static void add_unpaired(struct pairing *pairing, const struct subject *base, bool is_ambiguous,
                         const struct host *new_host, const struct candidates *new)
{
    struct arena *arena = pairing->arena;
    const char *advice = advise_pairing(arena, base->device->identity.id, new);

    if (is_ambiguous) {
        add_device(pairing, base, NULL, VERDICT_NOT_COMPARED,
                   arena_format(arena, "the match is ambiguous%s", advice));
        ADD_PROBLEM(arena, pairing->comparison, "the match of %s on %s is ambiguous",
                    base->device->identity.id, report_host(base->report));
    } else if (!has_worked(base)) {
        add_device(pairing, base, NULL, VERDICT_NOT_COMPARED, "it failed in the baseline");
    } else if (was_looked_for(base, new_host)) {
        add_device(pairing, base, NULL, VERDICT_MISSING,
                   arena_format(arena, "in the baseline, and gone now%s", advice));
    } else {
        add_device(pairing, base, NULL, VERDICT_NOT_COMPARED, "not selected now");
    }
}

static void add_paired(struct pairing *pairing, const struct subject *base,
                       const struct subject *new)
{
    if (!has_worked(base)) {
        add_device(pairing, base, new, VERDICT_NOT_COMPARED, "it failed in the baseline");
    } else if (!has_worked(new)) {
        add_device(pairing, base, new, VERDICT_FAILED,
                   string_or(new->device->reason, "it fails now"));
    } else {
        LIST_PUSH(pairing->arena, pairing->pairs,
                  ((struct pair){base, new, pairing->comparison->devices.count}));
        add_device(pairing, base, new, VERDICT_NOT_COMPARED, "");
    }

    FOR_EACH (const struct run, run, &new->runs)
        if (run->device->status != DEVICE_OK)
            ADD_PROBLEM(pairing->arena, pairing->comparison, "%s is incomplete: %s",
                        run->report->file, string_or(run->device->reason, "no reason is given"));
}

static struct candidates candidates_of(struct arena *arena, const struct host *host)
{
    struct candidates candidates = {0};
    FOR_EACH (const struct subject, subject, &host->subjects)
        LIST_PUSH(arena, &candidates, ((struct candidate){.identity = &subject->device->identity}));
    return candidates;
}

static MUST_CHECK bool pair_devices(struct pairing *pairing, const struct host *base,
                                    const struct host *new, struct error *error)
{
    const struct matching matching = {
        .base = candidates_of(pairing->arena, base),
        .new = candidates_of(pairing->arena, new),
        .is_same_host = string_equal(base->name, new->name),
    };
    TRY(matching_solve(pairing->arena, &matching, &pairing->options->pairs,
                       &pairing->pair_options_used, error));

    const size_t problems_before = pairing->comparison->problems.count;
    for (size_t i = 0; i < matching.base.count; i++) {
        const struct candidate *candidate = &matching.base.items[i];
        const struct subject *subject = &base->subjects.items[i];
        if (!subject_is_selected(subject, &pairing->options->selectors))
            continue;

        if (candidate->partner)
            add_paired(pairing, subject,
                       &new->subjects.items[candidate->partner - matching.new.items]);
        else
            add_unpaired(pairing, subject, candidate->is_ambiguous, new, &matching.new);
    }

    /* The rest concerns only those who asked for all devices. */
    if (pairing->options->selectors.count > 0)
        return true;

    for (size_t i = 0; i < matching.new.count; i++)
        if (!matching.new.items[i].partner && !matching.new.items[i].is_ambiguous)
            add_device(pairing, NULL, &new->subjects.items[i], VERDICT_NOT_COMPARED,
                       "not in the baseline");

    /* A driver that breaks while it lists its devices leaves none to take the blame. */
    const bool base_is_complete = base->reports.items[base->reports.count - 1].complete;
    if (base_is_complete && pairing->comparison->problems.count == problems_before)
        FOR_EACH (const struct report, report, &new->reports)
            if (!report->complete)
                ADD_PROBLEM(pairing->arena, pairing->comparison,
                            "%s is incomplete: part of its sweep failed", report->file);
    return true;
}

static void add_missing_host(struct pairing *pairing, const struct host *host)
{
    const size_t devices_before = pairing->comparison->devices.count;
    FOR_EACH (const struct subject, subject, &host->subjects)
        if (subject_is_selected(subject, &pairing->options->selectors))
            add_device(pairing, subject, NULL, VERDICT_NOT_COMPARED, "its host has no new report");

    if (pairing->comparison->devices.count > devices_before)
        ADD_PROBLEM(pairing->arena, pairing->comparison, "the host %s has no new report",
                    host->name);
}

static MUST_CHECK bool pair_hosts(struct pairing *pairing, const struct hosts *base,
                                  const struct hosts *new, struct error *error)
{
    struct arena *arena = pairing->arena;
    if (base->count == 1 && new->count == 1) {
        if (!string_equal(base->items[0].name, new->items[0].name))
            LIST_PUSH(arena, &pairing->comparison->notes,
                      "The sides come from different hosts, so only a large change can be put down "
                      "to the driver.");
        return pair_devices(pairing, &base->items[0], &new->items[0], error);
    }

    FOR_EACH (const struct host, host, base) {
        const struct host *partner = hosts_find(new, host->name);
        if (partner)
            TRY(pair_devices(pairing, host, partner, error));
        else
            add_missing_host(pairing, host);
    }

    FOR_EACH (const struct host, host, new)
        if (!hosts_find(base, host->name))
            LIST_PUSH(arena, &pairing->comparison->notes,
                      arena_format(arena, "The host %s is not in the baseline.", host->name));
    return true;
}

/* A host's devices are next to each other. */
static void mark_namesakes(struct compared_devices *devices)
{
    FOR_EACH (struct compared_device, device, devices) {
        const struct compared_device *end = devices->items + devices->count;
        for (struct compared_device *other = device + 1;
             other < end && string_equal(other->host, device->host); other++)
            if (string_equal(device->name, other->name) && string_equal(device->pci, other->pci))
                device->has_namesake = other->has_namesake = true;
    }
}

bool pair_sides(struct arena *arena, struct sides *sides, const struct compare_options *options,
                struct comparison *comparison, struct pairs *pairs, struct error *error)
{
    struct hosts base = {0};
    struct hosts new = {0};
    TRY(hosts_gather(arena, &sides->base, "the baseline", &base, error));
    TRY(hosts_gather(arena, &sides->new, "the new side", &new, error));

    struct pairing pairing = {arena, options, comparison, pairs};
    TRY(pair_hosts(&pairing, &base, &new, error));
    TRY(arena_check(arena, error));
    mark_namesakes(&comparison->devices);

    TRY(hosts_check_selectors(arena, &base, &options->selectors, error));
    FOR_EACH (const char *, pair, &options->pairs)
        if (!strings_has(&pairing.pair_options_used, *pair))
            return FAIL(error, ERROR_USAGE,
                        "--pair %s matches no two devices; use ids or names. The baseline "
                        "has:%s\nand the new side:%s",
                        *pair, hosts_list_devices(arena, &base), hosts_list_devices(arena, &new));
    return true;
}
