#include "reporter/html/subjects.h"

#include <string.h>

#include "analysis/matching.h"
#include "base/string.h"
#include "reporter/wording/report.h"

/* Devices of one report, and reports of one moment, stay as they were given. */
static int compare_age(const void *left_run, const void *right_run)
{
    const struct run *left = left_run;
    const struct run *right = right_run;
    const int order = strcmp(left->report->created, right->report->created);
    if (order != 0)
        return order;
    if (left->report != right->report)
        return left->report > right->report ? 1 : -1;
    return (left->device > right->device) - (left->device < right->device);
}

static bool holds_id(const struct report *report, const char *id)
{
    FOR_EACH (const struct device_report, device, &report->devices)
        if (string_equal(device->identity.id, id))
            return true;
    return false;
}

static struct subject *find_subject(const struct subjects *subjects, const struct run *run)
{
    const struct identity *identity = &run->device->identity;
    struct subject *renamed = NULL;
    size_t candidates = 0;
    FOR_EACH (struct subject, subject, subjects) {
        const struct identity *known = &subject->device->identity;
        if (subject->report == run->report ||
            !string_equal(subject->report->host.name, run->report->host.name))
            continue;
        if (string_equal(known->id, identity->id))
            return subject;
        if (matching_may_be_renamed(known, identity) && !holds_id(run->report, known->id)) {
            renamed = subject;
            candidates++;
        }
    }
    return candidates == 1 ? renamed : NULL;
}

static void add_run(struct arena *arena, struct subjects *subjects, struct run run)
{
    struct subject *subject = find_subject(subjects, &run);
    if (!subject)
        subject = LIST_ADD(arena, subjects);
    if (!subject)
        return;
    subject->number = (size_t)(subject - subjects->items);
    subject->name = wording_device(arena, &run.device->identity);
    subject->report = run.report;
    subject->device = run.device;
    LIST_PUSH(arena, &subject->runs, run);
}

static const char *distinguish(struct arena *arena, const struct subjects *subjects,
                               const struct subject *subject)
{
    const struct identity *identity = &subject->device->identity;
    bool has_other_host = false;
    bool has_namesake = false;
    FOR_EACH (const struct subject, other, subjects) {
        const bool is_same_host =
            string_equal(other->report->host.name, subject->report->host.name);
        has_other_host |= !is_same_host;
        has_namesake |= is_same_host && other != subject &&
                        string_equal(other->name, subject->name) &&
                        string_equal(other->device->identity.platform, identity->platform);
    }
    const char *parts[] = {
        has_other_host ? subject->report->host.name : NULL,
        has_namesake ? string_or(identity->pci, identity->id) : NULL, identity->platform,
        *identity->driver_version ? arena_format(arena, "driver %s", identity->driver_version)
                                  : NULL};
    struct strings known = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (string_or(parts[i], NULL))
            LIST_PUSH(arena, &known, parts[i]);
    return strings_join(arena, &known, " · ");
}

struct subjects subjects_gather(struct arena *arena, const struct reports *reports)
{
    struct runs runs = {0};
    FOR_EACH (const struct report, report, reports)
        FOR_EACH (const struct device_report, device, &report->devices)
            LIST_PUSH(arena, &runs, ((struct run){report, device}));
    LIST_SORT(&runs, compare_age);
    struct subjects subjects = {0};
    FOR_EACH (const struct run, run, &runs)
        add_run(arena, &subjects, *run);
    FOR_EACH (struct subject, subject, &subjects) {
        subject->distinction = distinguish(arena, &subjects, subject);
        subject->unique_name = subject->name;
        FOR_EACH (const struct subject, other, &subjects)
            if (other != subject && subject->unique_name == subject->name &&
                string_equal(other->name, subject->name))
                subject->unique_name =
                    arena_format(arena, "%s · %s", subject->name, subject->distinction);
    }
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
