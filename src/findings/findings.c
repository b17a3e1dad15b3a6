#include "findings/findings.h"

#include <math.h>
#include <string.h>

#include "findings/inquiry.h"

static void (*const topics[])(const struct inquiry *) = {
    find_slow_dispatch, find_warm_up,         find_sync_dominates, find_observer_effect,
    find_grid_cost,     find_cross_queue_gap, note_late_host,      find_idle_after_kernels,
    find_needs_flush,   find_idle_penalty,    find_two_modes,      find_stalls,
};

void find_in_sweep(const struct inquiry *inquiry)
{
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        topics[i](inquiry);
}

/* Those that cost no time, but limit what the figures are worth, come last. */
static int compare_time_lost(const void *left_finding, const void *right_finding)
{
    const struct finding *left = left_finding;
    const struct finding *right = right_finding;
    const double left_ns = fmax(left->time_lost_ns, -1);
    const double right_ns = fmax(right->time_lost_ns, -1);
    return left_ns == right_ns ? strcmp(left->id, right->id) : left_ns < right_ns ? 1 : -1;
}

bool findings_add(struct arena *arena, struct report *report, void (*find)(const struct inquiry *),
                  struct error *error)
{
    FOR_EACH (struct device_report, device, &report->devices) {
        const struct inquiry inquiry = {arena, &report->host, device};
        find(&inquiry);
        find_bad_timestamps(&inquiry);
        find_noisy_host(&inquiry);
        LIST_SORT(&device->findings, compare_time_lost);
    }
    return arena_check(arena, error);
}
