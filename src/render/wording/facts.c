#include "render/wording/facts.h"

#include <math.h>

#include "base/string.h"
#include "render/wording/report.h"

/* Takes pairs of a name and a text, and leaves out those without a text. */
static struct properties known_facts(struct arena *arena, const char *const facts[][2],
                                     size_t count)
{
    struct properties known = {0};

    for (size_t i = 0; i < count; i++)
        if (facts[i][1] && *facts[i][1])
            properties_set_text(arena, &known, facts[i][0], facts[i][1]);
    return known;
}

static const char *number_if_known(struct arena *arena, double number, int decimals)
{
    if (isnan(number))
        return NULL;
    return arena_copy(arena, number_fixed(number, decimals).text);
}

struct properties facts_of_run(struct arena *arena, const struct report *report)
{
    const struct machine *host = &report->host;
    const char *const facts[][2] = {
        {"Label", report->label},
        {"Measured", report->created},
        {"Host", host->name},
        {"System", JOIN_KNOWN(arena, ", ", host->system, host->kernel, host->architecture)},
        {"CPU", host->cpu},
        {"Logical CPUs", number_if_known(arena, host->cpu_count, 0)},
        {"Governor", host->governor},
        {"Load", number_if_known(arena, host->load, 2)},
        {"cllatency", properties_text(&report->tool, "version")},
    };

    return known_facts(arena, facts, COUNT_OF(facts));
}

struct properties facts_of_device(struct arena *arena, const struct device_report *device)
{
    const struct identity *identity = &device->identity;
    const char *const facts[][2] = {
        {"Platform", identity->platform},
        {"Device", JOIN_KNOWN(arena, ", ", identity->vendor, identity->type, identity->chip)},
        {"Driver", identity->driver_version},
        {"OpenCL", identity->opencl_version},
        {"Library", identity->driver_library},
        {"PCI address", identity->pci},
        {"UUID", identity->uuid},
        {"Event clock", JOIN_KNOWN(arena, ", ", wording_stamps(arena, &device->timestamps),
                                   device->timestamps.reason)},
        {"Delay kernel", wording_delay(arena, &device->delay)},
        {"Processes", arena_format(arena, "%zu", device->processes.count)},
        {"Settings", facts_in_a_line(arena, &device->settings)},
    };

    return known_facts(arena, facts, COUNT_OF(facts));
}

const char *facts_in_a_line(struct arena *arena, const struct properties *properties)
{
    struct strings items = {0};

    FOR_EACH (const struct property, property, properties) {
        const char *value = property_as_text(arena, property);
        if (value)
            LIST_PUSH(arena, &items, arena_format(arena, "%s=%s", property->key, value));
    }
    return strings_join(arena, &items, ", ");
}
