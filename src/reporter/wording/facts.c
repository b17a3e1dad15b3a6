#include "reporter/wording/facts.h"

#include <math.h>

#include "base/string.h"
#include "reporter/wording/report.h"

static void add_fact(struct arena *arena, struct properties *facts, const char *name,
                     const char *text)
{
    if (string_or(text, NULL))
        properties_set_text(arena, facts, name, text);
}

static const char *join_known(struct arena *arena, const char *first, const char *second,
                              const char *third)
{
    const char *parts[] = {first, second, third};
    struct strings known = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (string_or(parts[i], NULL))
            LIST_PUSH(arena, &known, parts[i]);
    return strings_join(arena, &known, ", ");
}

static const char *with_number(struct arena *arena, const char *words, double number, int decimals)
{
    return isnan(number) ? NULL
                         : arena_format(arena, "%s%s", words, number_fixed(number, decimals).text);
}

struct properties facts_of_run(struct arena *arena, const struct report *report)
{
    const struct machine *host = &report->host;
    struct properties facts = {0};
    add_fact(arena, &facts, "Label", report->label);
    add_fact(arena, &facts, "Measured", report->created);
    add_fact(arena, &facts, "Host", host->name);
    add_fact(arena, &facts, "System",
             join_known(arena, host->system, host->kernel, host->architecture));
    add_fact(arena, &facts, "CPU", host->cpu);
    add_fact(arena, &facts, "Logical CPUs", with_number(arena, "", host->cpu_count, 0));
    add_fact(arena, &facts, "Governor", host->governor);
    add_fact(arena, &facts, "Load", with_number(arena, "", host->load, 2));
    add_fact(arena, &facts, "cllatency", properties_text(&report->tool, "version"));
    return facts;
}

struct properties facts_of_device(struct arena *arena, const struct device_report *device)
{
    const struct identity *identity = &device->identity;
    struct properties facts = {0};
    add_fact(arena, &facts, "Platform", identity->platform);
    add_fact(arena, &facts, "Device",
             join_known(arena, identity->vendor, identity->type, identity->chip));
    add_fact(arena, &facts, "Driver", identity->driver_version);
    add_fact(arena, &facts, "OpenCL", identity->opencl_version);
    add_fact(arena, &facts, "Library", identity->driver_library);
    add_fact(arena, &facts, "PCI address", identity->pci);
    add_fact(arena, &facts, "UUID", identity->uuid);
    add_fact(arena, &facts, "Event clock",
             join_known(arena, wording_stamps(arena, &device->timestamps),
                        device->timestamps.reason, NULL));
    add_fact(arena, &facts, "Delay kernel", wording_delay(arena, &device->delay));
    add_fact(arena, &facts, "Processes", arena_format(arena, "%zu", device->processes.count));
    add_fact(arena, &facts, "Settings", facts_in_a_line(arena, &device->settings));
    return facts;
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
