#include "reporter/anonymize/anonymize.h"

#include <string.h>

#include "base/string.h"
#include "reporter/anonymize/pseudonym.h"

/* Comparison and the renderers match on these fields, which name no host, path or UUID. */
#define VOCABULARY \
    "format,id,experiment,experiments,skipped,part_of,series,x_unit,idle_after,evidence,fault"

/* A host may well be called "gpu" or "debian". In these fields that word is not the host. */
#define PRODUCT_WORDS                                                                         \
    "name,vendor,platform,type,chip,system,architecture,cpu,governor,version,opencl_version," \
    "driver_version,parameters,fixed,description,clock,names,variant,tool,label,summary,advice"

struct scrubber {
    struct arena *arena;
    struct aliases everywhere;
    struct aliases with_host; /* The same, and the host's name. */
};

static void scrub_object(const struct scrubber *scrubber, const struct shape *shape, void *object);

static void scrub_value(const struct scrubber *scrubber, const struct aliases *aliases,
                        const struct field *field, void *place)
{
    if (field->type == FIELD_TEXT || field->type == FIELD_NULLABLE_TEXT) {
        *(const char **)place = pseudonym_text(scrubber->arena, aliases, *(const char **)place);
    } else if (field->type == FIELD_PROPERTIES) {
        FOR_EACH (struct property, property, (struct properties *)place)
            property->text = pseudonym_text(scrubber->arena, aliases, property->text);
    } else if (field->type == FIELD_OBJECT || field->type == FIELD_INLINE) {
        scrub_object(scrubber, field->shape, place);
    } else if (field->type == FIELD_STRINGS || field->type == FIELD_LIST) {
        const struct field item = field_item(field);
        for (size_t i = 0; i < list_view(place).count; i++)
            scrub_value(scrubber, aliases, &item, (char *)list_view(place).items + i * item.size);
    }
}

/* Every text of the shape is visited, so a field that is added later cannot be forgotten. */
static void scrub_object(const struct scrubber *scrubber, const struct shape *shape, void *object)
{
    FOR_EACH_FIELD (field, shape) {
        const struct aliases *aliases = &scrubber->with_host;
        if (string_list_has(PRODUCT_WORDS, ',', field->name))
            aliases = &scrubber->everywhere;

        if (!string_list_has(VOCABULARY, ',', field->name))
            scrub_value(scrubber, aliases, field, field_place(field, object));
    }
}

static void add_alias(struct arena *arena, struct aliases *aliases, const char *original,
                      const char *pseudonym)
{
    if (original && *original)
        LIST_PUSH(arena, aliases, ((struct alias){original, pseudonym}));
}

/* A path that is known whole is found in other text even if it is relative or holds blanks. */
static void add_library(struct scrubber *scrubber, const char *path)
{
    if (path && strpbrk(path, "/\\"))
        add_alias(scrubber->arena, &scrubber->everywhere, path,
                  pseudonym_path(scrubber->arena, path));
}

static bool id_is_taken(const struct report *report, const struct identity *owner, const char *id)
{
    FOR_EACH (const struct device_report, device, &report->devices)
        if (&device->identity != owner && string_equal(device->identity.id, id))
            return true;
    return false;
}

/* An id holds a hash of the UUID, by which the device could be known again. */
static void rename_device(struct scrubber *scrubber, struct report *report,
                          struct identity *identity)
{
    struct arena *arena = scrubber->arena;
    const char *uuid = pseudonym_uuid(arena, identity->uuid);
    if (string_equal(uuid, identity->uuid))
        return;

    add_alias(arena, &scrubber->everywhere, identity->uuid, uuid);
    identity->uuid = uuid;

    const char *id = identity_make_id(arena, identity);
    while (id_is_taken(report, identity, id) && !arena->failed)
        id = arena_format(arena, "%s-2", id);

    add_alias(arena, &scrubber->everywhere, identity->id, id);
    FOR_EACH (struct device_plan, plan, &report->plan.devices)
        if (string_equal(plan->id, identity->id))
            plan->id = id;
    identity->id = id;
}

/* A repeated plan may list a device that has gone, and whose UUID is no longer at hand. */
static void drop_absent_plans(struct report *report)
{
    size_t kept = 0;
    FOR_EACH (const struct device_plan, plan, &report->plan.devices)
        if (id_is_taken(report, NULL, plan->id))
            report->plan.devices.items[kept++] = *plan;
    report->plan.devices.count = kept;
}

static void rename_host(struct scrubber *scrubber, struct machine *host)
{
    struct arena *arena = scrubber->arena;
    FOR_EACH (const struct alias, alias, &scrubber->everywhere)
        LIST_PUSH(arena, &scrubber->with_host, *alias);

    if (!host->name || !*host->name)
        return;

    const char *pseudonym = pseudonym_host(arena, host->name);
    const char *short_name = arena_format(arena, "%.*s", (int)strcspn(host->name, "."), host->name);
    add_alias(arena, &scrubber->with_host, host->name, pseudonym);
    add_alias(arena, &scrubber->with_host, short_name, pseudonym);
    host->name = pseudonym;
}

bool report_anonymize(struct arena *arena, struct report *report, struct error *error)
{
    struct scrubber scrubber = {.arena = arena};

    FOR_EACH (const struct platform, platform, &report->platforms)
        add_library(&scrubber, platform->library);
    FOR_EACH (struct device_report, device, &report->devices) {
        add_library(&scrubber, device->identity.driver_library);
        rename_device(&scrubber, report, &device->identity);
    }

    drop_absent_plans(report);
    rename_host(&scrubber, &report->host);
    report->label = pseudonym_label(arena, report->label);

    scrub_object(&scrubber, &report_shape, report);
    return arena_check(arena, error);
}

bool report_is_anonymized(struct arena *arena, const struct report *report)
{
    const char *host = report->host.name;
    return host && string_equal(pseudonym_host(arena, host), host);
}
