/* The one place that takes ids apart: those of a release never change. */
#include "reporter/json/upgrade.h"

#include <math.h>

#include "base/os/clock.h"
#include "base/string.h"

static void fill_in_idle_after(struct result *result)
{
    static const char *const steps[][2] = {
        {"pipeline.*_write.idle_after", "write"},
        {"pipeline.*_kernel.idle_after", "kernel"},
        {"pipeline.*_read.idle_after", "read"},
    };
    for (size_t i = 0; i < COUNT_OF(steps) && !result->idle_after; i++)
        if (string_matches_glob(result->id, steps[i][0]))
            result->idle_after = steps[i][1];
}

static void fill_in_keys(struct arena *arena, struct report *report)
{
    struct found_devices all = {0};
    FOR_EACH (const struct device_report, device, &report->devices)
        LIST_PUSH(arena, &all, (struct found_device){device->identity});
    devices_make_keys(arena, &all);

    for (size_t i = 0; i < all.count; i++) {
        struct identity *identity = &report->devices.items[i].identity;
        if (!*identity->key)
            identity->key = all.items[i].identity.key;
    }
}

void report_upgrade(struct arena *arena, struct report *report)
{
    /* Other tools, such as PowerShell, rewrite a time with the local offset. */
    const double created_s = utc_parse(report->created);
    if (!isnan(created_s))
        report->created = utc_text(arena, created_s);

    fill_in_keys(arena, report);
    FOR_EACH (struct device_report, device, &report->devices)
        FOR_EACH (struct result, result, &device->results)
            fill_in_idle_after(result);
}
