#include "base/os/terminal.h"
#include "base/string.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "reporter/json/write.h"
#include "sweep/discovery.h"

static const struct option list_options[] = {
    {"json", 0, NULL, "print platforms and devices as JSON"},
    {"timeout", 0, "SECONDS", "how long a driver may take to answer (30)"},
    {0},
};

static void describe_device(struct text *out, size_t number, const struct identity *device)
{
    text_format(out, "%2zu  %s%s%s\n", number, device->name,
                device->simulated ? " [simulated]" : "",
                device->ambiguous ? " [ambiguous: it has a twin]" : "");
    text_format(out, "    %s · %s · driver %s", device->type, device->platform,
                device->driver_version);
    if (device->pci)
        text_format(out, " · %s", device->pci);
    if (device->uuid)
        text_format(out, " · %s", device->uuid);
    text_add(out, "\n");
}

static MUST_CHECK bool print_inventory(const struct inventory *inventory, bool as_json,
                                       struct error *error)
{
    struct text out = {0};
    if (as_json) {
        json_write(&out, &inventory_shape, inventory);
    } else if (inventory->devices.count > 0) {
        for (size_t i = 0; i < inventory->devices.count; i++)
            describe_device(&out, i, &inventory->devices.items[i].identity);
        FOR_EACH (const struct platform, platform, &inventory->platforms)
            if (platform->status != PLATFORM_OK)
                text_format(&out, " -  platform %s: %s\n", platform->name,
                            string_or(platform->reason, "no device"));
    }
    const bool printed = output_print(&out, error);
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
    const char *timeout = arguments_value(&invocation->arguments, "timeout");
    struct plan plan;
    struct launcher launcher;
    TRY(plan_init(arena, &plan, error) &&
        (!timeout || plan_set(arena, &plan, "timeout", timeout, error)) &&
        launcher_init(arena, &launcher, error));
    launcher.timeout_ns = plan.timeout_ns;
    launcher.watch = go_on_unless_interrupted;
    if (!terminal_catch_interrupts())
        return FAIL(error, ERROR_SYSTEM, "cannot catch Ctrl-C");

    struct driver_folders folders = {0};
    struct inventory inventory;
    const bool listed = discover_devices(&launcher, &folders, &inventory, error);
    drivers_remove_folders(arena, &folders);
    TRY(listed && print_inventory(&inventory,
                                  arguments_value(&invocation->arguments, "json") != NULL, error));
    invocation->status = discovery_has_failures(&inventory) ? EXIT_INCOMPLETE : EXIT_DONE;
    return discovery_require_device(arena, &inventory, error);
}

const struct command list_command = {
    .name = "list",
    .summary = "List the OpenCL devices, with the numbers that select them.",
    .options = {{list_options}},
    .run = list,
};
