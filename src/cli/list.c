#include "base/os/terminal.h"
#include "base/string.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "reporter/json/write.h"
#include "sweep/sweep.h"

static const struct option list_options[] = {
    {"json", 0, NULL, "print platforms and devices as JSON"},
    {"timeout", 0, "SECONDS", "how long a driver may take to answer (30)"},
    {0},
};

static void describe_device(struct text *out, size_t number, const struct identity *device)
{
    text_format(out, "%2zu  %s%s%s\n    %s · %s · driver %s", number, device->name,
                device->simulated ? " [simulated]" : "",
                device->ambiguous ? " [ambiguous: it has a twin]" : "", device->type,
                device->platform, device->driver_version);
    if (device->pci)
        text_format(out, " · %s", device->pci);
    if (device->uuid)
        text_format(out, " · %s", device->uuid);
    text_add(out, "\n");
}

static void describe_inventory(struct text *out, const struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->devices.count; i++)
        describe_device(out, i, &inventory->devices.items[i].identity);

    FOR_EACH (const struct platform, platform, &inventory->platforms)
        if (platform->status != PLATFORM_OK)
            text_format(out, " -  platform %s: %s\n", platform->name,
                        string_or(platform->reason, "no device"));
}

static MUST_CHECK bool print_inventory(const struct invocation *invocation,
                                       const struct inventory *inventory)
{
    struct text out = {0};
    if (arguments_value(&invocation->arguments, "json"))
        json_write(&out, &inventory_shape, inventory);
    else if (inventory->devices.count > 0)
        describe_inventory(&out, inventory);

    const bool printed = output_print(&out, invocation->error);
    text_release(&out);
    return printed;
}

/* A signal must not leave the drivers' temporary folders behind. */
static bool go_on_unless_interrupted(void *user, const char *step)
{
    (void)user;
    (void)step;
    return !terminal_was_interrupted();
}

static MUST_CHECK bool list(struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct error *error = invocation->error;

    /* The plan knows the default timeout, and how to read another. */
    struct plan plan;
    TRY(plan_init(arena, &plan, error));
    const char *timeout = arguments_value(&invocation->arguments, "timeout");
    if (timeout)
        TRY(plan_set(arena, &plan, "timeout", timeout, error));

    struct launcher launcher;
    TRY(launcher_init(arena, &launcher, error));
    launcher.timeout_ns = plan.timeout_ns;
    launcher.watch = go_on_unless_interrupted;
    if (!terminal_catch_interrupts())
        return FAIL(error, ERROR_SYSTEM, "cannot catch Ctrl-C");

    struct driver_folders folders = {0};
    struct inventory inventory;
    const bool listed = discover_devices(&launcher, &folders, &inventory, error);
    drivers_remove_folders(arena, &folders);
    if (!listed)
        return false;

    TRY(print_inventory(invocation, &inventory));
    if (inventory_has_failures(&inventory))
        invocation->status = EXIT_INCOMPLETE;
    return discovery_require_device(arena, &inventory, error);
}

const struct command list_command = {
    .name = "list",
    .summary = "List the OpenCL devices, with the numbers that select them.",
    .examples = {{"list", "see which devices there are"},
                 {"list --json", "the same for a script, with ids"}},
    .options = {{list_options}},
    .run = list,
};
