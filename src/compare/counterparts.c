#include "compare/counterparts.h"

#include "base/string.h"

bool counterparts_find(struct sweep *sweep, struct matching *matching, const struct strings *pairs,
                       const struct device_plans *plans, struct found_devices *found,
                       struct error *error)
{
    struct strings pairs_used = {0};
    struct device_plans renamed = {0};
    FOR_EACH (const struct found_device, device, &sweep->inventory.devices)
        LIST_PUSH(sweep->arena, &matching->new,
                  ((struct candidate){.identity = &device->identity}));
    TRY(matching_solve(sweep->arena, matching, pairs, &pairs_used, error));
    FOR_EACH (const char *, pair, pairs)
        TRY(strings_has(&pairs_used, *pair) ||
            FAIL(error, ERROR_USAGE,
                 "--pair %s matches no two devices; `cllatency list --json` gives their ids",
                 *pair));
    for (size_t i = 0; i < matching->new.count; i++) {
        const struct candidate *candidate = &matching->new.items[i];
        if (candidate->partner || candidate->is_ambiguous)
            LIST_PUSH(sweep->arena, found, sweep->inventory.devices.items[i]);
        FOR_EACH (const struct device_plan, saved, plans) {
            if (!candidate->partner || !string_equal(saved->id, candidate->partner->identity->id))
                continue;
            struct device_plan plan = *saved;
            plan.id = candidate->identity->id;
            LIST_PUSH(sweep->arena, &renamed, plan);
        }
    }
    sweep->report.plan.devices = renamed;
    return arena_check(sweep->arena, error);
}
