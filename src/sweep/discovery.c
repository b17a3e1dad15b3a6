/* Opens a sweep that runs in workers: lists the devices, in spite of drivers that crash or that the
 * loader drops, and selects among them. */
#include "sweep/sweep.h"

#include "analysis/matching.h"
#include "base/string.h"
#include "base/text.h"
#include "base/utf8.h"

/* Lists the devices of one driver that is loaded alone or, if `library` is NULL, of all drivers. */
static MUST_CHECK bool list_with(const struct launcher *launcher, struct driver_folders *folders,
                                 const char *library, struct worker_outcome *outcome,
                                 struct error *error)
{
    struct job job;
    shape_clear(&job_shape, &job);
    job.kind = JOB_LIST;
    if (library)
        TRY(drivers_isolate(launcher->arena, folders, library, &job.device.driver, error));

    TRY(worker_run(launcher, &job, outcome, error));
    if (outcome->ending == WORKER_INTERRUPTED)
        return FAIL(error, ERROR_CANCELLED, "interrupted");

    FOR_EACH (struct found_device, device, &outcome->inventory.devices)
        device->driver = job.device.driver;
    return true;
}

static void merge(struct arena *arena, const struct inventory *listed, struct inventory *inventory)
{
    for (size_t i = 0; i < listed->devices.count; i++)
        listed->devices.items[i].handle_index = inventory->devices.count + i;

    /* Each platform's devices follow those of the one before. */
    size_t first = 0;
    FOR_EACH (const struct platform, platform, &listed->platforms) {
        if (first + platform->device_count > listed->devices.count)
            return;
        inventory_add(arena, inventory, *platform,
                      platform->device_count > 0 ? &listed->devices.items[first] : NULL);
        first += platform->device_count;
    }
}

static void add_failure(struct arena *arena, const char *library, const char *reason,
                        struct inventory *inventory)
{
    const char *name = library ? utf8_clean(arena, library) : NULL;
    const struct platform broken = {.name = string_or(name, "unknown"),
                                    .vendor = "",
                                    .version = "",
                                    .library = name,
                                    .status = PLATFORM_FAILED,
                                    .reason = reason};
    inventory_add(arena, inventory, broken, NULL);
}

static MUST_CHECK bool list_one_by_one(const struct launcher *launcher,
                                       struct driver_folders *folders, const char *first_reason,
                                       struct inventory *inventory, struct error *error)
{
    struct arena *arena = launcher->arena;
    const struct strings libraries = drivers_list(arena, &launcher->environment);
    for (size_t i = 0; libraries.count > 1 && i < libraries.count; i++) {
        struct worker_outcome outcome;
        TRY(list_with(launcher, folders, libraries.items[i], &outcome, error));
        if (outcome.ending == WORKER_DONE)
            merge(arena, &outcome.inventory, inventory);
        else
            add_failure(arena, libraries.items[i], outcome.reason, inventory);
    }

    if (!inventory_has_failures(inventory))
        add_failure(arena, libraries.count == 1 ? libraries.items[0] : NULL, first_reason,
                    inventory);
    return true;
}

static bool has_library(const struct inventory *inventory, const char *library)
{
    FOR_EACH (const struct platform, platform, &inventory->platforms)
        if (string_equal(platform->library, library))
            return true;
    return false;
}

/* The loader silently drops a driver that cannot be loaded beside another, as when the two need
 * different C++ runtimes. Alone, it works. */
static MUST_CHECK bool add_dropped_drivers(const struct launcher *launcher,
                                           struct driver_folders *folders,
                                           struct inventory *inventory, struct error *error)
{
    const struct strings libraries = drivers_list(launcher->arena, &launcher->environment);
    if (libraries.count < 2 || inventory->platforms.count >= libraries.count)
        return true;

    FOR_EACH (const char *, library, &libraries) {
        struct worker_outcome outcome;
        TRY(list_with(launcher, folders, *library, &outcome, error));
        const struct platforms *alone = &outcome.inventory.platforms;
        if (alone->count > 0 && !has_library(inventory, alone->items[0].library))
            merge(launcher->arena, &outcome.inventory, inventory);
    }
    return true;
}

bool discover_devices(const struct launcher *launcher, struct driver_folders *folders,
                      struct inventory *inventory, struct error *error)
{
    struct worker_outcome outcome;
    *inventory = (struct inventory){0};
    TRY(list_with(launcher, folders, NULL, &outcome, error));

    if (outcome.ending == WORKER_DONE) {
        merge(launcher->arena, &outcome.inventory, inventory);
        TRY(add_dropped_drivers(launcher, folders, inventory, error));
    } else {
        TRY(list_one_by_one(launcher, folders, outcome.reason, inventory, error));
    }

    inventory_finish(launcher->arena, inventory);
    return arena_check(launcher->arena, error);
}

bool discovery_require_device(struct arena *arena, const struct inventory *inventory,
                              struct error *error)
{
    if (inventory->devices.count > 0)
        return true;

    struct text platforms = {0};
    FOR_EACH (const struct platform, platform, &inventory->platforms)
        text_format(&platforms, "\n  platform %s: %s", platform->name,
                    string_or(platform->reason, "no device"));
    return FAIL(error, ERROR_NO_DEVICE,
                "no OpenCL device was found.%s\nInstall your GPU's OpenCL driver; on Debian, "
                "nvidia-opencl-icd, intel-opencl-icd, or mesa-opencl-icd\n"
                "(or ROCm) for AMD. For the CPU, install pocl-opencl-icd. On Windows it comes with "
                "the graphics driver.",
                text_move_to_arena(&platforms, arena));
}

static MUST_CHECK bool check_selector(struct arena *arena, const struct inventory *inventory,
                                      const char *selector, struct error *error)
{
    struct strings lines = {0};
    for (size_t i = 0; i < inventory->devices.count; i++) {
        const struct identity *device = &inventory->devices.items[i].identity;
        if (identity_matches_selector(device, i, selector))
            return true;
        LIST_PUSH(arena, &lines,
                  arena_format(arena, "\n  %zu  %s (%s, %s)", i, device->name, device->type,
                               device->platform));
    }
    return FAIL(error, ERROR_USAGE, "no device matches '%s'; there are:%s", selector,
                strings_join(arena, &lines, ""));
}

bool discovery_select(struct arena *arena, const struct inventory *inventory,
                      const struct strings *selectors, struct found_devices *selected,
                      struct error *error)
{
    TRY(discovery_require_device(arena, inventory, error));

    FOR_EACH (const char *, selector, selectors)
        TRY(check_selector(arena, inventory, *selector, error));

    for (size_t i = 0; i < inventory->devices.count; i++)
        if (selectors->count == 0 ||
            matching_any_selector(&inventory->devices.items[i].identity, i, selectors))
            LIST_PUSH(arena, selected, inventory->devices.items[i]);
    return arena_check(arena, error);
}

static bool pass_on_step(void *user, const char *step)
{
    struct sweep *sweep = user;
    sweep->progress.step = step;
    return !sweep->observer || sweep->observer(sweep->user, &sweep->progress);
}

bool sweep_open(struct sweep *sweep, const struct plan *plan, struct strings environment,
                struct error *error)
{
    report_begin(sweep->arena, &sweep->report);
    sweep->report.plan = *plan;

    TRY(launcher_init(sweep->arena, &sweep->launcher, error));
    sweep->launcher.environment = environment;
    sweep->launcher.timeout_ns = plan->timeout_ns;
    sweep->launcher.watch = pass_on_step;
    sweep->launcher.user = sweep;

    return discover_devices(&sweep->launcher, &sweep->folders, &sweep->inventory, error);
}

void sweep_close(struct sweep *sweep)
{
    drivers_remove_folders(sweep->arena, &sweep->folders);
}

bool sweep_take(struct sweep *sweep, const struct found_devices *devices, struct error *error)
{
    struct arena *arena = sweep->arena;
    const struct strings libraries = drivers_list(arena, &sweep->launcher.environment);
    FOR_EACH (const struct found_device, device, devices) {
        /* Workers load only the device's own driver, if that can be arranged. Other drivers would
         * slow each worker's start, and might start threads of their own. */
        struct device_run run = device_run_begin(device);
        const char *library = drivers_find(&libraries, device->identity.driver_library);
        if (library && !device->driver)
            run.may_rejoin = drivers_isolate(arena, &sweep->folders, library, &run.found.driver,
                                             &(struct error){0});
        LIST_PUSH(arena, &sweep->runs, run);
    }

    sweep->progress.workers = sweep->runs.count * (1 + sweep->report.plan.processes);
    return plan_check_size(arena, &sweep->report.plan, sweep->runs.count, error);
}

bool sweep_select(struct sweep *sweep, struct error *error)
{
    struct found_devices selected = {0};
    TRY(discovery_select(sweep->arena, &sweep->inventory, &sweep->report.plan.selectors, &selected,
                         error));
    return sweep_take(sweep, &selected, error);
}
