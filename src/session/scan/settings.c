#include "base/os/file.h"
#include "base/string.h"
#include "session/scan/internal.h"

#define CONFIRMATION_FOLDER "confirmation"

/* Of the budget. The rest is for the confirmation. */
#define SCREENING_SHARE (2.0 / 3)

static MUST_CHECK bool list_devices(const struct scanning *scanning, const struct plan *plan,
                                    struct found_devices *devices, struct error *error)
{
    const struct session_listener *listener = scanning->listener;
    struct sweep sweep = {scanning->arena, .observer = listener->show_progress,
                          .user = listener->user};
    TRY(listener->begin_progress(listener->user, error));

    const bool is_listed = sweep_open(&sweep, plan, (struct strings){0}, error);
    sweep_close(&sweep);
    listener->end_progress(listener->user);
    return is_listed &&
           discovery_select(sweep.arena, &sweep.inventory, &plan->selectors, devices, error);
}

/* It need not be sure yet: the confirmation decides, and has only one comparison to make. */
static const struct ranked_variant *find_candidate(const struct scan *scan,
                                                   const struct rankings *rankings)
{
    if (rankings->count == 0)
        return NULL;

    const struct ranked_variant *best = NULL;
    FOR_EACH (const struct ranked_variant, row, &rankings->items[0].variants) {
        if (row->is_reference && row->position != 0)
            return NULL;

        const struct compared_result *change = &row->change;
        const bool may_help = change->verdict == VERDICT_INCONCLUSIVE &&
                              change->judged_ratio < 1 / (1 + scan->threshold);
        if (!best && (change->verdict == VERDICT_IMPROVED || may_help))
            best = row;
    }
    return best;
}

/* The costs of a setting show in these. */
static MUST_CHECK bool add_cost_experiments(struct arena *arena, struct plan *plan,
                                            struct error *error)
{
    const char *planned = strings_join(arena, &plan->experiments, ",");
    return plan_set(arena, plan, "experiments", arena_format(arena, "%s,sync,waiting", planned),
                    error);
}

static bool is_confirmed(const struct scanned_device *device)
{
    const struct rankings *rankings = &device->confirmation;
    if (rankings->count == 0 || !string_equal(rankings->items[0].id, device->rankings.items[0].id))
        return false;

    const struct ranked_variant *best = &rankings->items[0].variants.items[0];
    return best->position == 1 && best->change.verdict == VERDICT_IMPROVED;
}

/* The best of many looks better than it is, so its gain is taken from fresh processes alone. */
static MUST_CHECK bool confirm(struct scanning scanning, struct scan_variant present,
                               struct scan_variant candidate, struct scan *scan,
                               struct error *error)
{
    struct arena *arena = scanning.arena;
    struct scanned_device *device = &scan->devices.items[scan->devices.count - 1];
    scanning.listener->tell("%s looks best; measuring it again to be sure", candidate.name);
    scanning.is_quick = false;
    scanning.is_sequel = true;
    scanning.by = device->rankings.items[0].id;
    if (scanning.destination) {
        scanning.destination = path_join(arena, scanning.destination, CONFIRMATION_FOLDER);
        TRY(folder_create(scanning.destination, error));
    }

    TRY(add_cost_experiments(arena, &present.plan, error));
    candidate.plan = present.plan;

    struct scan afresh = {.threshold = scan->threshold, .tries_settings = true};
    TRY(scan_run(&scanning, &(struct scan_variants){(struct scan_variant[]){present, candidate}, 2},
                 &afresh, error));
    FOR_EACH (const char *, problem, &afresh.problems)
        LIST_PUSH(arena, &scan->problems, *problem);

    device->confirmation = afresh.devices.items[0].rankings;
    if (afresh.problems.count == 0 && is_confirmed(device)) {
        device->recommended = candidate.environment;
        device->caveat = candidate.caveat;
    }
    return true;
}

static MUST_CHECK bool scan_device(const struct scanning *scanning, struct plan plan,
                                   const struct found_device *found, struct scan *scan,
                                   struct error *error)
{
    struct arena *arena = scanning->arena;
    const struct identity *identity = &found->identity;
    const struct scan_variants variants = known_settings(arena, found);
    if (variants.count < 2) {
        struct scanned_device device = {identity->id, identity->name, identity->simulated};
        LIST_PUSH(arena, &device.notes,
                  "No setting of this driver is known to affect latency, so none was tried. Name "
                  "one with --vary NAME=A,B.");
        LIST_PUSH(arena, &scan->devices, device);
        return true;
    }

    plan.selectors = (struct strings){0};
    LIST_PUSH(arena, &plan.selectors, identity->id);
    FOR_EACH (struct scan_variant, variant, &variants)
        variant->plan = plan;

    struct scanning stage = *scanning;
    stage.budget_ns = SCREENING_SHARE * scanning->budget_ns;
    TRY(scan_run(&stage, &variants, scan, error));

    const struct ranked_variant *candidate =
        find_candidate(scan, &scan->devices.items[scan->devices.count - 1].rankings);
    stage.budget_ns = scanning->budget_ns - stage.budget_ns;
    return !candidate ||
           confirm(stage, variants.items[0], variants.items[candidate->position], scan, error);
}

bool scan_settings(const struct scanning *scanning, const struct plan *plan, struct scan *scan,
                   struct error *error)
{
    struct found_devices devices = {0};
    TRY(list_devices(scanning, plan, &devices, error));

    FOR_EACH (const struct found_device, device, &devices)
        TRY(scan_device(scanning, *plan, device, scan, error));
    return arena_check(scanning->arena, error);
}
