#include "reporter/html/subjects.h"

#include <string.h>

#include "analysis/grouping.h"
#include "base/string.h"
#include "reporter/wording/report.h"

/* Devices of one report, and reports of one moment, stay as they were given. */
static int compare_age(const void *left_sighting, const void *right_sighting)
{
    const struct sighting *left = left_sighting;
    const struct sighting *right = right_sighting;
    const struct report *left_report = left->report;
    const struct report *right_report = right->report;

    const int order = strcmp(left_report->created, right_report->created);
    if (order != 0)
        return order;
    if (left_report != right_report)
        return left_report > right_report ? 1 : -1;
    return (left->identity > right->identity) - (left->identity < right->identity);
}

static struct subject subject_of(struct arena *arena, const struct sightings *history,
                                 size_t number)
{
    const struct sighting *latest = &history->items[history->count - 1];
    struct subject subject = {
        .number = number,
        .name = wording_device(arena, latest->identity),
        .report = latest->report,
        .device = latest->device,
    };

    FOR_EACH (const struct sighting, sighting, history)
        LIST_PUSH(arena, &subject.runs, ((struct run){sighting->report, sighting->device}));
    return subject;
}

static void distinguish(struct arena *arena, const struct subjects *subjects,
                        struct subject *subject)
{
    const struct identity *identity = &subject->device->identity;
    const char *host = subject->report->host.name;

    bool has_other_host = false;
    bool has_namesake = false;
    bool has_twin = false;
    FOR_EACH (const struct subject, other, subjects) {
        const bool is_same_host = string_equal(other->report->host.name, host);
        has_other_host |= !is_same_host;
        if (other != subject && string_equal(other->name, subject->name)) {
            has_namesake = true;
            has_twin |=
                is_same_host && string_equal(other->device->identity.platform, identity->platform);
        }
    }

    const char *parts[] = {
        has_other_host ? host : NULL,
        has_twin ? string_or(identity->pci, identity->id) : NULL,
        identity->platform,
        *identity->driver_version ? arena_format(arena, "driver %s", identity->driver_version)
                                  : NULL,
    };
    subject->distinction = wording_join(arena, " · ", parts, COUNT_OF(parts));

    subject->unique_name = subject->name;
    if (has_namesake)
        subject->unique_name = arena_format(arena, "%s · %s", subject->name, subject->distinction);
}

struct subjects subjects_gather(struct arena *arena, const struct reports *reports)
{
    struct sightings sightings = {0};
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (const struct device_report, device, &report->devices)
            LIST_PUSH(arena, &sightings,
                      ((struct sighting){report->host.name, &device->identity, report, device}));
    LIST_SORT(&sightings, compare_age);

    const struct device_histories histories =
        group_by_device(arena, &sightings, GROUP_ACROSS_RENAMES);
    struct subjects subjects = {0};
    FOR_EACH (const struct sightings, history, &histories)
        LIST_PUSH(arena, &subjects, subject_of(arena, history, subjects.count));

    FOR_EACH (struct subject, subject, &subjects)
        distinguish(arena, &subjects, subject);
    return subjects;
}

const char *subjects_driver_change(struct arena *arena, const struct run *before,
                                   const struct run *after)
{
    const struct identity *old = &before->device->identity;
    const struct identity *new = &after->device->identity;
    if (!string_equal(old->driver_version, new->driver_version))
        return arena_format(arena, "%s → %s", old->driver_version, new->driver_version);

    if (old->driver_library && new->driver_library &&
        !string_equal(old->driver_library, new->driver_library))
        return arena_format(arena, "%s → %s", old->driver_library, new->driver_library);
    return NULL;
}
