/* Finds the devices that a host has lost. A driver that vanishes, or crashes while it lists its
 * devices, leaves no run behind, so the latest run of its device would go on looking sound. */
#include <string.h>

#include "base/string.h"
#include "compare/collection/internal.h"
#include "model/comparison.h"
#include "model/trace.h"

/* Reports lie in memory in the order in which they were given. */
static bool is_later(const struct report *left, const struct report *right)
{
    const int order = strcmp(left->created, right->created);
    return order != 0 ? order > 0 : left > right;
}

/* A trace holds only the devices that its program used, and a timed program holds none. */
static bool lists_devices(const struct report *report)
{
    return !strings_has(&report->plan.experiments, TRACE_EXPERIMENT) &&
           !strings_has(&report->plan.experiments, PROGRAM_EXPERIMENT);
}

/* Rented machines share names, and a CPU has no UUID that would tell them apart. */
static bool is_of_its_host(const struct report *report, const struct subject *subject)
{
    const struct machine *host = &subject->report->host;
    if (!string_equal(report->host.name, host->name))
        return false;
    return !string_equal(subject->device->identity.type, "cpu") ||
           string_equal(report->host.cpu, host->cpu);
}

static bool holds(const struct report *report, const struct identity *identity)
{
    FOR_EACH (const struct device_report, device, &report->devices)
        if (string_equal(device->identity.id, identity->id) ||
            string_equal(device->identity.key, identity->key))
            return true;
    return false;
}

static const struct report *find_loss(const struct subject *subject, const struct reports *reports)
{
    if (strings_has(&subject->report->plan.experiments, PROGRAM_EXPERIMENT))
        return NULL;

    const struct report *latest = subject->report;
    FOR_EACH (const struct report, report, reports)
        if (is_of_its_host(report, subject) && is_later(report, latest) && lists_devices(report) &&
            report_selects(report, &subject->runs.items[subject->runs.count - 1]))
            latest = report;
    return holds(latest, &subject->device->identity) ? NULL : latest;
}

/* A broken driver is no part of a sweep whose devices were named, and all found. */
static bool failed_to_list(const struct report *report)
{
    const struct inventory inventory = {report->platforms};
    if (report->devices.count == 0)
        return true;
    return report->plan.selectors.count == 0 && inventory_has_failures(&inventory);
}

static bool is_outdated(const struct report *report, const struct reports *reports)
{
    FOR_EACH (const struct report, other, reports)
        if (string_equal(other->host.name, report->host.name) && is_later(other, report) &&
            lists_devices(other))
            return true;
    return false;
}

static bool names_a_loss(const struct report *report, const struct subjects *subjects)
{
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->missing_from == report)
            return true;
    return false;
}

struct report_group subjects_find_missing(struct arena *arena, const struct subjects *subjects,
                                          const struct reports *reports)
{
    FOR_EACH (struct subject, subject, subjects)
        subject->missing_from = find_loss(subject, reports);

    struct report_group failed = {0};
    FOR_EACH (const struct report, report, reports) {
        if (!lists_devices(report) || !failed_to_list(report) || is_outdated(report, reports) ||
            names_a_loss(report, subjects))
            continue;

        if (list_reserve(arena, &failed, sizeof(const struct report *), 1))
            failed.items[failed.count++] = report;
    }
    return failed;
}
