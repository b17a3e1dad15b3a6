/* Which platforms and devices there are, and how a device is known again in another process. */
#pragma once

#include "model/shape.h"

struct identity {
    const char *id;
    const char *key;
    const char *name;
    const char *vendor;
    const char *platform;
    const char *type; /* gpu, cpu, accelerator or other */
    const char *uuid;
    const char *pci;
    const char *chip; /* The driver's own name for it, where `name` is the product's. */
    const char *opencl_version;
    const char *driver_version;
    const char *driver_library;
    size_t twin; /* Counts from 1 among devices that nothing tells apart; else 0. */
    bool ambiguous;
    bool simulated;
};

struct capabilities {
    size_t vendor_id;
    size_t max_group_size;
    size_t max_buffer_bytes;
    size_t max_argument_bytes;
    double timer_resolution_ns; /* As claimed. */
    bool out_of_order;
    bool priority_hints;
    bool kernel_clock;
    double kernel_timeout; /* NVIDIA: 1 where the system ends long kernels. */
};

enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10DE, VENDOR_INTEL = 0x8086 };

enum platform_status { PLATFORM_OK, PLATFORM_EMPTY, PLATFORM_DUPLICATE, PLATFORM_FAILED };

struct platform {
    const char *name;
    const char *vendor;
    const char *version;
    const char *library;
    enum platform_status status;
    const char *reason;
    size_t device_count;
};

struct found_device {
    struct identity identity;
    struct capabilities capabilities;
    const char *driver;  /* The loader entry to load alone, or NULL to load all. */
    size_t handle_index; /* Private to whoever enumerated it. */
};

LIST_TYPE(platforms, struct platform);
LIST_TYPE(found_devices, struct found_device);

struct inventory {
    struct platforms platforms;
    struct found_devices devices;
};

extern const struct shape identity_shape;
extern const struct shape capabilities_shape;
extern const struct shape platform_shape;
extern const struct shape found_device_shape;
extern const struct shape inventory_shape;

/* Made of names and the UUID, which a driver upgrade may change. */
const char *identity_make_id(struct arena *arena, const struct identity *identity);

/* Gives each device of a host its key. That is made of what outlives a driver upgrade, and of
 * nothing that an anonymized report hides. */
void devices_make_keys(struct arena *arena, struct found_devices *devices);

/* Equal but for the twin number. */
bool identity_same_device(const struct identity *left, const struct identity *right);

/* By version and library: two builds of a driver may have one version. */
bool identity_same_driver(const struct identity *left, const struct identity *right);

/* Adds a platform with its devices. A repeat of an earlier one is flagged and brings none. */
void inventory_add(struct arena *arena, struct inventory *inventory, struct platform platform,
                   const struct found_device *devices);

/* Numbers twins, gives every device its id and key, and sorts so that positions are stable. */
void inventory_finish(struct arena *arena, struct inventory *inventory);

/* Whether a driver broke while it listed its devices. */
bool inventory_has_failures(const struct inventory *inventory);

/* For devices that come one by one, and not platform by platform. */
void platforms_count_device(struct arena *arena, struct platforms *platforms,
                            struct platform platform);

/* `position` is the device's number in `cllatency list`. */
bool identity_matches_selector(const struct identity *identity, size_t position,
                               const char *selector);
