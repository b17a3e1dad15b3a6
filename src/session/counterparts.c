#include "session/internal.h"

static void hand_over_counts(struct sweep *sweep, const struct candidates *devices)
{
    struct device_plans plans = {0};
    FOR_EACH (const struct candidate, device, devices) {
        if (!device->partner)
            continue;

        const struct device_plan *saved =
            plan_find_device(&sweep->report.plan, device->partner->identity->id);
        if (saved) {
            struct device_plan plan = *saved;
            plan.id = device->identity->id;
            LIST_PUSH(sweep->arena, &plans, plan);
        }
    }
    sweep->report.plan.devices = plans;
}

bool counterparts_find(struct sweep *sweep, struct matching *matching, const struct strings *pairs,
                       struct found_devices *found, struct error *error)
{
    FOR_EACH (const struct found_device, device, &sweep->inventory.devices)
        LIST_PUSH(sweep->arena, &matching->new,
                  ((struct candidate){.identity = &device->identity}));

    struct strings pairs_used = {0};
    TRY(matching_solve(sweep->arena, matching, pairs, &pairs_used, error));
    FOR_EACH (const char *, pair, pairs)
        if (!strings_has(&pairs_used, *pair))
            return FAIL(error, ERROR_USAGE,
                        "--pair %s matches no two devices; `cllatency list --json` gives their ids",
                        *pair);

    for (size_t i = 0; i < matching->new.count; i++)
        if (matching->new.items[i].partner || matching->new.items[i].is_ambiguous)
            LIST_PUSH(sweep->arena, found, sweep->inventory.devices.items[i]);

    hand_over_counts(sweep, &matching->new);
    return arena_check(sweep->arena, error);
}

bool counterparts_follow(struct sweep *sweep, const struct sweep *first,
                         const struct strings *pairs, struct error *error)
{
    struct matching matching = {.is_same_host = true};
    FOR_EACH (const struct device_run, run, &first->runs)
        LIST_PUSH(sweep->arena, &matching.base,
                  ((struct candidate){.identity = &run->found.identity}));

    struct found_devices found = {0};
    TRY(counterparts_find(sweep, &matching, pairs, &found, error));
    TRY(sweep_take(sweep, &found, error));

    /* Its runs are in the order of its candidates. */
    struct device_run *run = sweep->runs.items;
    FOR_EACH (const struct candidate, candidate, &matching.new) {
        if (candidate->partner)
            run->follows = &first->runs.items[candidate->partner - matching.base.items];
        if (candidate->partner || candidate->is_ambiguous)
            run++;
    }
    return true;
}
