#include "model/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/string.h"

static const char *const platform_status_names[] = {"ok", "empty", "duplicate", "failed", NULL};

static const struct field identity_fields[] = {
    {FIELD(identity, id, FIELD_TEXT), .required = true},
    {FIELD(identity, key, FIELD_TEXT)},
    {FIELD(identity, name, FIELD_TEXT), .required = true},
    {FIELD(identity, vendor, FIELD_TEXT)},
    {FIELD(identity, platform, FIELD_TEXT)},
    {FIELD(identity, type, FIELD_TEXT)},
    {FIELD(identity, uuid, FIELD_NULLABLE_TEXT)},
    {FIELD(identity, pci, FIELD_NULLABLE_TEXT)},
    {FIELD(identity, chip, FIELD_NULLABLE_TEXT)},
    {FIELD(identity, opencl_version, FIELD_TEXT)},
    {FIELD(identity, driver_version, FIELD_TEXT)},
    {FIELD(identity, driver_library, FIELD_NULLABLE_TEXT)},
    {FIELD(identity, twin, FIELD_COUNT), .omit_empty = true},
    {FIELD(identity, ambiguous, FIELD_FLAG)},
    {FIELD(identity, simulated, FIELD_FLAG)},
};
const struct shape identity_shape = SHAPE(identity, identity_fields);

static const struct field capabilities_fields[] = {
    {FIELD(capabilities, vendor_id, FIELD_COUNT)},
    {FIELD(capabilities, max_group_size, FIELD_COUNT)},
    {FIELD(capabilities, max_buffer_bytes, FIELD_COUNT)},
    {FIELD(capabilities, max_argument_bytes, FIELD_COUNT), .omit_empty = true},
    {FIELD(capabilities, timer_resolution_ns, FIELD_NUMBER)},
    {FIELD(capabilities, out_of_order, FIELD_FLAG)},
    {FIELD(capabilities, priority_hints, FIELD_FLAG)},
    {FIELD(capabilities, kernel_clock, FIELD_FLAG)},
    {FIELD(capabilities, kernel_timeout, FIELD_NUMBER), .omit_empty = true},
};
const struct shape capabilities_shape = SHAPE(capabilities, capabilities_fields);

static const struct field platform_fields[] = {
    {FIELD(platform, name, FIELD_TEXT)},
    {FIELD(platform, vendor, FIELD_TEXT)},
    {FIELD(platform, version, FIELD_TEXT)},
    {FIELD(platform, library, FIELD_NULLABLE_TEXT)},
    {FIELD(platform, status, FIELD_CHOICE), .names = platform_status_names},
    {FIELD(platform, reason, FIELD_NULLABLE_TEXT), .omit_empty = true},
    {FIELD(platform, device_count, FIELD_COUNT)},
};
const struct shape platform_shape = SHAPE(platform, platform_fields);

static const struct field found_device_fields[] = {
    {FIELD(found_device, identity, FIELD_INLINE), .shape = &identity_shape},
    {FIELD(found_device, capabilities, FIELD_OBJECT), .shape = &capabilities_shape},
};
const struct shape found_device_shape = SHAPE(found_device, found_device_fields);

static const struct field inventory_fields[] = {
    {FIELD(inventory, platforms, FIELD_LIST), .shape = &platform_shape},
    {FIELD(inventory, devices, FIELD_LIST), .shape = &found_device_shape},
};
const struct shape inventory_shape = SHAPE(inventory, inventory_fields);

/* Both are used: the partitions of one GPU share an address, and a driver may repeat a UUID. */
static uint64_t identity_hash(const struct identity *identity)
{
    const char *parts[] = {identity->platform, identity->vendor, identity->name,
                           string_or(identity->uuid, ""), string_or(identity->pci, "")};
    uint64_t hash = STRING_HASH_SEED;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = string_hash(hash, parts[i]);
    return hash;
}

const char *identity_make_id(struct arena *arena, const struct identity *identity)
{
    char slug[33];
    string_slug(slug, sizeof slug, identity->name);
    const char *id = arena_format(arena, "%s-%08" PRIx32, string_or(slug, "device"),
                                  (uint32_t)(identity_hash(identity) >> 24));
    return identity->twin ? arena_format(arena, "%s-%zu", id, identity->twin) : id;
}

bool identity_same_device(const struct identity *left, const struct identity *right)
{
    return identity_hash(left) == identity_hash(right);
}

bool identity_same_driver(const struct identity *left, const struct identity *right)
{
    return string_equal(left->driver_version, right->driver_version) &&
           string_equal(left->driver_library, right->driver_library);
}

static bool repeats_earlier_platform(const struct inventory *inventory,
                                     const struct platform *platform,
                                     const struct found_device *first_device)
{
    bool has_namesake = false;
    FOR_EACH (const struct platform, earlier, &inventory->platforms)
        has_namesake |= string_equal(earlier->name, platform->name) &&
                        string_equal(earlier->version, platform->version) &&
                        string_equal(earlier->library, platform->library);
    /* Some drivers offer a platform per GPU, all of one name. */
    FOR_EACH (const struct found_device, earlier, &inventory->devices)
        if (identity_same_device(&earlier->identity, &first_device->identity))
            return has_namesake;
    return false;
}

void inventory_add(struct arena *arena, struct inventory *inventory, struct platform platform,
                   const struct found_device *devices)
{
    if (platform.device_count > 0 && repeats_earlier_platform(inventory, &platform, devices)) {
        platform.status = PLATFORM_DUPLICATE;
        platform.reason = "the loader lists this platform twice; its devices are measured once";
        platform.device_count = 0;
    }
    LIST_PUSH(arena, &inventory->platforms, platform);
    for (size_t i = 0; i < platform.device_count; i++)
        LIST_PUSH(arena, &inventory->devices, devices[i]);
}

static int compare_keys(const char *const *left, const char *const *right, size_t count)
{
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++)
        order = strcmp(string_or(left[i], ""), string_or(right[i], ""));
    return order;
}

static int compare_devices(const void *left_device, const void *right_device)
{
    const struct found_device *left = left_device;
    const struct found_device *right = right_device;
    const char *left_keys[] = {left->identity.platform, left->identity.name,
                               left->identity.pci,      left->identity.uuid,
                               left->identity.vendor,   left->identity.driver_library};
    const char *right_keys[] = {right->identity.platform, right->identity.name,
                                right->identity.pci,      right->identity.uuid,
                                right->identity.vendor,   right->identity.driver_library};

    const int order = compare_keys(left_keys, right_keys, COUNT_OF(left_keys));
    if (order != 0)
        return order;
    return (left->handle_index > right->handle_index) - (left->handle_index < right->handle_index);
}

static int compare_platforms(const void *left_platform, const void *right_platform)
{
    const struct platform *left = left_platform;
    const struct platform *right = right_platform;
    const char *left_keys[] = {left->name, left->library, left->reason};
    const char *right_keys[] = {right->name, right->library, right->reason};
    return compare_keys(left_keys, right_keys, COUNT_OF(left_keys));
}

/* The driver, the type and the slot: no name of the device's own, and no UUID. */
static const char *key_stem(struct arena *arena, const struct identity *identity)
{
    const char *platform = identity->platform;

    /* Intel's GPU driver renamed its platform after 22.43. */
    if (string_equal(platform, "Intel(R) OpenCL HD Graphics"))
        platform = "Intel(R) OpenCL Graphics";

    const char *words =
        arena_format(arena, "%.64s %s %s", platform, identity->type, string_or(identity->pci, ""));
    char slug[96];
    string_slug(slug, sizeof slug, words);
    return arena_copy(arena, string_or(slug, "device"));
}

struct keyed {
    const char *stem;
    struct identity *identity;
};

/* The UUID goes before the name, since it stays when a name changes. */
static int compare_keyed(const void *left_keyed, const void *right_keyed)
{
    const struct keyed *left = left_keyed;
    const struct keyed *right = right_keyed;
    const char *left_keys[] = {left->stem, left->identity->uuid, left->identity->id};
    const char *right_keys[] = {right->stem, right->identity->uuid, right->identity->id};
    return compare_keys(left_keys, right_keys, COUNT_OF(left_keys));
}

void devices_make_keys(struct arena *arena, struct found_devices *devices)
{
    LIST_TYPE(keyed_list, struct keyed) all = {0};
    FOR_EACH (struct found_device, device, devices)
        LIST_PUSH(arena, &all,
                  ((struct keyed){key_stem(arena, &device->identity), &device->identity}));
    LIST_SORT(&all, compare_keyed);

    size_t rank = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct keyed *keyed = &all.items[i];
        const bool is_first = i == 0 || !string_equal(keyed[-1].stem, keyed->stem);
        const bool is_last = i + 1 == all.count || !string_equal(keyed[1].stem, keyed->stem);
        rank = is_first ? 1 : rank + 1;

        /* A twin keeps its number in a report that left out the others. */
        if (keyed->identity->twin > rank)
            rank = keyed->identity->twin;

        keyed->identity->key = keyed->stem;
        if (!is_first || !is_last || keyed->identity->twin > 0)
            keyed->identity->key = arena_format(arena, "%s-%zu", keyed->stem, rank);
    }
}

void inventory_finish(struct arena *arena, struct inventory *inventory)
{
    LIST_SORT(&inventory->platforms, compare_platforms);
    LIST_SORT(&inventory->devices, compare_devices);
    FOR_EACH (struct found_device, device, &inventory->devices) {
        size_t equals = 0;
        size_t rank = 0;
        FOR_EACH (const struct found_device, other, &inventory->devices) {
            equals += identity_same_device(&device->identity, &other->identity);
            rank = other == device ? equals : rank;
        }
        device->identity.ambiguous = equals > 1;
        device->identity.twin = equals > 1 ? rank : 0;
        device->identity.id = identity_make_id(arena, &device->identity);
    }

    devices_make_keys(arena, &inventory->devices);
}

/* Tools print a UUID with or without hyphens, and nvidia-smi with "GPU-" in front. */
static bool is_same_uuid(const char *uuid, const char *selector)
{
    if (string_starts_with(selector, "GPU-"))
        selector += strlen("GPU-");

    for (;; uuid++, selector++) {
        uuid += strspn(uuid, "-");
        selector += strspn(selector, "-");
        if (!*uuid || letter_to_lower(*uuid) != letter_to_lower(*selector))
            return !*uuid && !*selector;
    }
}

/* lspci leaves the domain out, and nvidia-smi pads it to eight digits. */
static bool is_same_pci(const char *pci, const char *selector)
{
    const char *after_domain = strchr(pci, ':');
    return string_equal_any_case(pci, selector) ||
           (string_starts_with(selector, "0000") && string_equal_any_case(pci, selector + 4)) ||
           (after_domain && string_equal_any_case(after_domain + 1, selector));
}

bool identity_matches_selector(const struct identity *identity, size_t position,
                               const char *selector)
{
    const size_t length = strlen(selector);
    if (length > 0 && length <= 2 && strspn(selector, "0123456789") == length)
        return strtoul(selector, NULL, 10) == position;
    if (string_equal_any_case(selector, "gpu") || string_equal_any_case(selector, "cpu"))
        return string_equal_any_case(selector, identity->type);
    const char *names[] = {identity->name, identity->vendor, identity->platform, identity->chip};
    for (size_t i = 0; i < COUNT_OF(names) && length > 0; i++)
        if (string_contains_any_case(names[i], selector))
            return true;
    return string_equal_any_case(selector, identity->id) ||
           string_equal_any_case(selector, identity->type) ||
           (identity->uuid && is_same_uuid(identity->uuid, selector)) ||
           (identity->pci && is_same_pci(identity->pci, selector));
}

bool inventory_has_failures(const struct inventory *inventory)
{
    FOR_EACH (const struct platform, platform, &inventory->platforms)
        if (platform->status == PLATFORM_FAILED)
            return true;
    return false;
}

void platforms_count_device(struct arena *arena, struct platforms *platforms,
                            struct platform platform)
{
    FOR_EACH (struct platform, known, platforms) {
        if (string_equal(known->name, platform.name)) {
            known->device_count++;
            return;
        }
    }

    platform.device_count = 1;
    LIST_PUSH(arena, platforms, platform);
}
