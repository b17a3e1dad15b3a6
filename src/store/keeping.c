#include "store/keeping.h"

#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "reporter/json/report_file.h"

/* So many reports cost little even with their raw data. */
enum { FEW_REPORTS = 20 };

/* A sum, since a copy may have its keys in another order. */
static uint64_t hash_properties(struct arena *scratch, const struct properties *properties)
{
    uint64_t sum = 0;
    FOR_EACH (const struct property, property, properties)
        sum += string_hash(string_hash(STRING_HASH_SEED, property->key),
                           string_or(property_as_text(scratch, property), ""));
    return sum;
}

static uint64_t hash_choices(struct arena *scratch, const struct report *report)
{
    uint64_t sum = hash_properties(scratch, &report->plan.parameters);
    FOR_EACH (const struct device_report, device, &report->devices)
        sum += hash_properties(scratch, &device->settings);
    return sum;
}

/* The variants of a scan begin at one time, and a coarse clock may give them the same figures. */
uint64_t report_fingerprint_with_choices(struct arena *scratch, const struct report *report)
{
    return report_fingerprint(report) + hash_choices(scratch, report);
}

/* A run that failed is another measurement, so that it cannot outdate one that worked. */
static uint64_t measurement_of(struct arena *scratch, const struct report *report)
{
    uint64_t hash = string_hash(report->complete, string_or(report->host.name, ""));
    hash = string_hash(hash, string_or(report->host.cpu, ""));
    hash = string_hash(hash, string_or(report->side, ""));
    FOR_EACH (const char *, experiment, &report->plan.experiments)
        hash = string_hash(hash, *experiment);
    FOR_EACH (const struct device_report, device, &report->devices)
        hash = string_hash(hash, device->identity.id);
    return hash + hash_choices(scratch, report);
}

/* Without a primary result the others stand in, and a trace's counts need all of them. */
static void drop_other_results(struct device_report *device)
{
    size_t kept = 0;
    if (device_is_trace(device))
        return;

    FOR_EACH (const struct result, result, &device->results)
        if (result->role == ROLE_PRIMARY)
            device->results.items[kept++] = *result;
    if (kept > 0)
        device->results.count = kept;
}

/* `like` is a report that may have the same texts, which are then shared. It may be NULL. */
static struct report keep(struct arena *arena, struct arena *own, struct report report,
                          enum detail detail, const struct report *like)
{
    if (detail == DETAIL_RAW) {
        arena_adopt(arena, own);
        return report;
    }

    FOR_EACH (struct device_report, device, &report.devices) {
        if (detail == DETAIL_PRIMARY)
            drop_other_results(device);
        FOR_EACH (struct result, result, &device->results)
            if (!result_has_tails(result))
                result->process_p99s = (struct numbers){0};
    }

    struct report copy;
    shape_copy_without_raw(arena, &report_shape, &report, like, &copy);
    arena->failed |= own->failed;
    return copy;
}

static bool can_be_read_again(const struct report *report)
{
    return !string_equal(report->file, "-") && file_kind(report->file) == FILE_REGULAR;
}

static enum detail first_detail(const struct keeper *keeper, const struct report *report,
                                uint64_t measurement)
{
    const struct reading *reading = keeper->reading;
    if (reading->raw == KEEP_ALL_RAW)
        return DETAIL_RAW;
    if (keeper->kept.count < FEW_REPORTS || !can_be_read_again(report))
        return reading->raw == KEEP_LATEST_RAW ? DETAIL_RAW : DETAIL_FIGURES;

    size_t earlier = 0;
    FOR_EACH (const struct kept_report, kept, &keeper->kept)
        earlier += kept->measurement == measurement;
    return earlier < reading->whole_runs ? DETAIL_FIGURES : DETAIL_PRIMARY;
}

void keeper_add(struct keeper *keeper, struct arena *own, struct report report)
{
    struct arena *arena = keeper->reading->arena;
    struct reports *reports = keeper->reports;
    const uint64_t measurement = measurement_of(own, &report);
    const enum detail detail = first_detail(keeper, &report, measurement);

    const struct report *like = reports->count > 0 ? &reports->items[reports->count - 1] : NULL;
    report = keep(arena, own, report, detail, like);
    if (arena->failed)
        return;

    LIST_PUSH(arena, reports, report);
    LIST_PUSH(arena, &keeper->kept, ((struct kept_report){measurement, detail}));
}

static size_t count_later_runs(const struct keeper *keeper, size_t own)
{
    size_t later = 0;
    for (size_t other = 0; other < keeper->kept.count; other++) {
        if (keeper->kept.items[other].measurement != keeper->kept.items[own].measurement)
            continue;
        const struct report *reports = keeper->reports->items;
        const int order = strcmp(reports[other].created, reports[own].created);
        later += order > 0 || (order == 0 && other > own);
    }
    return later;
}

static bool are_of_few_hosts(struct arena *arena, const struct reports *reports)
{
    struct strings hosts = {0};
    FOR_EACH (const struct report, report, reports)
        if (hosts.count <= FEW_REPORTS && !strings_has(&hosts, report->host.name))
            LIST_PUSH(arena, &hosts, report->host.name);
    return hosts.count <= FEW_REPORTS;
}

static MUST_CHECK bool read_again(struct arena *arena, struct report *report, enum detail detail,
                                  struct error *error)
{
    struct arena own = {0};
    struct report again;
    const bool loaded = report_load(&own, report->file, &again, error);
    if (loaded) {
        again.file = report->file;
        *report = keep(arena, &own, again, detail, NULL);
    }

    arena_release(&own);
    return loaded;
}

bool keeper_finish(struct keeper *keeper, struct error *error)
{
    const struct reading *reading = keeper->reading;
    TRY(arena_check(reading->arena, error));
    if (reading->raw == KEEP_ALL_RAW || keeper->kept.count <= FEW_REPORTS)
        return true;

    const bool keeps_latest_raw =
        reading->raw == KEEP_LATEST_RAW && are_of_few_hosts(reading->arena, keeper->reports);
    for (size_t i = 0; i < keeper->kept.count; i++) {
        struct report *report = &keeper->reports->items[i];
        const size_t later = count_later_runs(keeper, i);
        const enum detail due = later == 0 && keeps_latest_raw ? DETAIL_RAW : DETAIL_FIGURES;

        /* Dropping frees nothing now, but the order of the files must not change a verdict. */
        if (later >= reading->whole_runs)
            FOR_EACH (struct device_report, device, &report->devices)
                drop_other_results(device);
        else if (keeper->kept.items[i].detail < due)
            TRY(read_again(reading->arena, report, due, error));
    }
    return arena_check(reading->arena, error);
}
