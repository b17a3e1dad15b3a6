#include "reporter/anonymize/anonymize.h"

#include <string.h>

#include "base/string.h"
#include "reporter/anonymize/pseudonym.h"

/* Comparison and the renderers match on these fields, which name no host, path or UUID. */
#define VOCABULARY                                                                              \
    "format,id,experiment,experiments,skipped,part_of,series,x_unit,idle_after,evidence,fault," \
    "moved_most"

/* A host may well be called "gpu" or "debian". In these fields that word is not the host. */
#define PRODUCT_WORDS                                                                          \
    "name,vendor,platform,type,chip,system,architecture,cpu,governor,version,opencl_version,"  \
    "key,driver_version,parameters,observed,fixed,description,clock,names,variant,tool,label," \
    "summary,advice"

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

/* Gives its pseudonym. */
static const char *add_host(struct scrubber *scrubber, const char *name)
{
    struct arena *arena = scrubber->arena;
    if (!name || !*name)
        return name;

    const char *pseudonym = pseudonym_host(arena, name);
    const char *short_name = arena_format(arena, "%.*s", (int)strcspn(name, "."), name);
    add_alias(arena, &scrubber->with_host, name, pseudonym);
    add_alias(arena, &scrubber->with_host, short_name, pseudonym);
    return pseudonym;
}

/* Once all aliases are known. */
static void share_aliases(struct scrubber *scrubber)
{
    FOR_EACH (const struct alias, alias, &scrubber->everywhere)
        LIST_PUSH(scrubber->arena, &scrubber->with_host, *alias);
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
    share_aliases(&scrubber);
    report->host.name = add_host(&scrubber, report->host.name);
    report->label = pseudonym_label(arena, report->label);

    scrub_object(&scrubber, &report_shape, report);
    return arena_check(arena, error);
}

bool report_is_anonymized(struct arena *arena, const struct report *report)
{
    const char *host = report->host.name;
    return host && string_equal(pseudonym_host(arena, host), host);
}

/* What was just measured has a note in brackets for a file's name. */
static const char *rename_file(struct arena *arena, const char *path)
{
    if (*path == '(' || string_equal(path, "-"))
        return path;
    return pseudonym_path(arena, path);
}

static void rename_files(struct arena *arena, const struct strings *paths)
{
    FOR_EACH (const char *, path, paths)
        *path = rename_file(arena, *path);
}

static void add_origin(struct scrubber *scrubber, const struct origin *origin)
{
    struct arena *arena = scrubber->arena;
    add_host(scrubber, origin->host);
    if (!origin->identity)
        return;

    struct identity renamed = *origin->identity;
    add_library(scrubber, renamed.driver_library);
    renamed.uuid = pseudonym_uuid(arena, renamed.uuid);
    if (string_equal(renamed.uuid, origin->identity->uuid))
        return;

    add_alias(arena, &scrubber->everywhere, origin->identity->uuid, renamed.uuid);
    add_alias(arena, &scrubber->everywhere, renamed.id, identity_make_id(arena, &renamed));
}

/* With the aliases of its own hosts only: a fleet has too many for each of its texts. */
static void scrub_device(struct arena *arena, const struct origins *origins,
                         struct compared_device *device)
{
    struct scrubber scrubber = {.arena = arena};
    FOR_EACH (const struct origin, origin, origins)
        if (string_equal(origin->host, device->host) ||
            strings_has(&device->new_files, origin->file))
            add_origin(&scrubber, origin);
    share_aliases(&scrubber);

    rename_files(arena, &device->base_files);
    rename_files(arena, &device->new_files);
    device->id = pseudonym_text(arena, &scrubber.everywhere, device->id);
    scrub_object(&scrubber, &compared_device_shape, device);
}

/* Only a variable's value may name the host. Elsewhere "gpu" is a selector, whatever it is called.
 */
static void scrub_step(const struct scrubber *scrubber, struct step *step)
{
    step->remark = pseudonym_text(scrubber->arena, &scrubber->everywhere, step->remark);
    FOR_EACH (const char *, word, &step->words) {
        const bool has_value = strchr(*word, '=') != NULL;
        *word = pseudonym_text(scrubber->arena,
                               has_value ? &scrubber->with_host : &scrubber->everywhere, *word);
    }
}

bool comparison_anonymize(struct arena *arena, struct comparison *comparison,
                          const struct strings *paths, struct error *error)
{
    struct scrubber scrubber = {.arena = arena};
    FOR_EACH (const struct origin, origin, &comparison->origins)
        add_origin(&scrubber, origin);
    FOR_EACH (const char *, path, paths)
        add_alias(arena, &scrubber.everywhere, *path, rename_file(arena, *path));
    share_aliases(&scrubber);

    FOR_EACH (struct step, step, &comparison->reproduction)
        scrub_step(&scrubber, step);
    FOR_EACH (struct compared_device, device, &comparison->devices)
        scrub_device(arena, &comparison->origins, device);

    struct comparison rest = *comparison;
    rest.devices = (struct compared_devices){0};
    scrub_object(&scrubber, &comparison_shape, &rest); /* Its lists are the comparison's own. */
    return arena_check(arena, error);
}
