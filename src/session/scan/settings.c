#include "base/os/file.h"
#include "base/string.h"
#include "session/scan/internal.h"

#define CONFIRMATION_FOLDER "confirmation"

/* Of the budget. The rest is for the confirmation. */
#define SCREENING_SHARE (2.0 / 3)

/* Opens a sweep of the plan's devices, and gives each run these probes. */
static MUST_CHECK bool probe_devices(const struct scanning *scanning, const struct plan *plan,
                                     struct strings environment, struct strings probes,
                                     struct device_runs *runs, struct error *error)
{
    const struct session_listener *listener = scanning->listener;
    struct sweep sweep = {scanning->arena, .observer = listener->show_progress,
                          .user = listener->user};
    TRY(listener->begin_progress(listener->user, error));

    bool succeeded = sweep_open(&sweep, plan, environment, error) && sweep_select(&sweep, error);
    FOR_EACH (struct device_run, run, &sweep.runs)
        succeeded = succeeded && device_run_probe(&sweep.launcher, plan, probes, run, error);

    sweep_close(&sweep);
    listener->end_progress(listener->user);
    *runs = sweep.runs;
    return succeeded;
}

/* Advice must never make a program wrong. `fault` stays NULL only if the check has passed. */
static MUST_CHECK bool check_order(const struct scanning *scanning,
                                   const struct scan_variant *variant, const char **fault,
                                   struct error *error)
{
    struct device_runs runs = {0};
    const struct strings probes = {(const char *[]){PROBE_ORDER}, 1};
    if (!probe_devices(scanning, &variant->plan, variant->environment, probes, &runs, error)) {
        *fault = arena_copy(scanning->arena, error->message);
        return error->kind != ERROR_CANCELLED;
    }

    FOR_EACH (const struct device_run, run, &runs)
        if (run->failures.count > 0)
            *fault = run->failures.items[0];
    return true;
}

/* It need not be sure yet: the confirmation decides, and has only one comparison to make. */
static bool may_help(const struct scan *scan, const struct compared_result *change)
{
    return change->verdict == VERDICT_IMPROVED ||
           (change->verdict == VERDICT_INCONCLUSIVE &&
            change->judged_ratio < 1 / (1 + scan->threshold));
}

/* The best variant that may help, and keeps commands in order. Else it stays NULL. */
static MUST_CHECK bool find_candidate(const struct scanning *scanning,
                                      const struct scan_variants *variants, const struct scan *scan,
                                      const struct scan_variant **candidate, struct error *error)
{
    struct scanned_device *device = &scan->devices.items[scan->devices.count - 1];
    if (device->rankings.count == 0)
        return true;

    const struct ranked_variants *rows = &device->rankings.items[0].variants;
    FOR_EACH (const struct ranked_variant, row, rows)
        if (row->is_reference && row->position != 0)
            return true;

    FOR_EACH (const struct ranked_variant, row, rows) {
        if (!may_help(scan, &row->change))
            continue;

        const char *fault = NULL;
        TRY(check_order(scanning, &variants->items[row->position], &fault, error));
        if (!fault) {
            *candidate = &variants->items[row->position];
            return true;
        }

        const char *warning =
            arena_format(scanning->arena,
                         "Do not use %s: it failed the check that commands keep their order (%s).",
                         row->name, fault);
        LIST_PUSH(scanning->arena, &device->unsafe, warning);
    }
    return true;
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

    const struct scan_variant *candidate = NULL;
    TRY(find_candidate(scanning, &variants, scan, &candidate, error));
    stage.budget_ns = scanning->budget_ns - stage.budget_ns;
    return !candidate || confirm(stage, variants.items[0], *candidate, scan, error);
}

bool scan_settings(const struct scanning *scanning, const struct plan *plan, struct scan *scan,
                   struct error *error)
{
    struct device_runs runs = {0};
    TRY(probe_devices(scanning, plan, (struct strings){0}, (struct strings){0}, &runs, error));

    FOR_EACH (const struct device_run, run, &runs)
        TRY(scan_device(scanning, *plan, &run->found, scan, error));
    return arena_check(scanning->arena, error);
}
