#include "findings/findings.h"

#include <math.h>
#include <string.h>

/* Those that cost no time, but limit what the figures are worth, come last. */
static int compare_time_lost(const void *left_finding, const void *right_finding)
{
    const struct finding *left = left_finding;
    const struct finding *right = right_finding;
    const double left_ns = fmax(left->time_lost_ns, -1);
    const double right_ns = fmax(right->time_lost_ns, -1);

    if (left_ns == right_ns)
        return strcmp(left->id, right->id);
    return left_ns < right_ns ? 1 : -1;
}

bool findings_add(struct arena *arena, struct report *report, void (*find)(const struct inquiry *),
                  struct error *error)
{
    FOR_EACH (struct device_report, device, &report->devices) {
        const struct inquiry inquiry = {arena, &report->host, device};
        find(&inquiry);
        find_bad_timestamps(&inquiry);
        find_early_return(&inquiry);
        find_noisy_host(&inquiry);
        LIST_SORT(&device->findings, compare_time_lost);
    }
    return arena_check(arena, error);
}
