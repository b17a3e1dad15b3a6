#include "keys.h"

#include "config.h"
#include "values.h"

#include <string.h>

const char *const kernel_clock_words[] = {
    "none",        "loop",           "globaltimer",   "khr_kernel_clock",    "amd_realtime",
    "amd_sendmsg", "steady_counter", "cycle_counter", "intel_cycle_counter", NULL};

static const char *const type_words[] = {"gpu", "cpu", "accelerator", NULL};
static const char *const pci_query_words[] = {"khr", "amd", "nvidia", NULL};
static const char *const count_fault_words[] = {"0", "1", "2", NULL};
static const char *const clock_fault_words[] = {"none", "stuck", "pauses", "fatal_build", NULL};
static const char *const host_memory_words[] = {"svm", "usm",    "nvidia", "mapped", "rocm",
                                                "pal", "xe_hpg", "xe_lp",  "none",   NULL};
static const char *const disorder_words[] = {"none",           "user_event",  "other_queue",
                                             "early_callback", "no_callback", NULL};
static const char *const early_wait_words[] = {"none", "finish", "flushed_finish", "event", NULL};
static const char *const loses_words[] = {"none", "write", "read", "copy", "fill", NULL};
static const char *const stamp_fault_words[] = {"none",
                                                "zero",
                                                "refused",
                                                "unwritten",
                                                "constant",
                                                "end_before_start",
                                                "submit_after_start",
                                                "rewritten",
                                                "too_long",
                                                "wrap",
                                                "start_is_end",
                                                NULL};

#define FIELD(section, field) .name = #field, .offset = offsetof(struct section, field)
#define PLATFORM(field) FIELD(platform_config, field)
#define DEVICE(field) FIELD(device_config, field)

const struct key driver_keys[] = {
    {FIELD(config, max_live_events), .parse = parse_integer},
    {0},
};

const struct key platform_keys[] = {
    {PLATFORM(name), .parse = parse_text, .default_value = "Simulated Platform"},
    {PLATFORM(vendor), .parse = parse_text, .default_value = "Simulated Vendor"},
    {PLATFORM(version), .parse = parse_text, .default_value = "OpenCL 3.0"},
    {PLATFORM(unwritten_count), .words = count_fault_words},
    {PLATFORM(listed_twice), .parse = parse_flag},
    {0},
};

const struct key device_keys[] = {
    {DEVICE(name), .parse = parse_text, .default_value = "Simulated GPU"},
    {DEVICE(vendor), .parse = parse_text, .default_value = "Simulated Vendor"},
    {DEVICE(vendor_id), .parse = parse_integer, .default_value = "0x1002"},
    {DEVICE(type), .words = type_words},
    {DEVICE(version), .parse = parse_text, .default_value = "OpenCL 3.0"},
    {DEVICE(driver_version), .parse = parse_text, .default_value = "1.0"},
    {DEVICE(uuid), .parse = parse_uuid},
    {DEVICE(pci), .parse = parse_pci_address},
    {DEVICE(pci_query), .words = pci_query_words},
    {DEVICE(board_name), .parse = parse_text},
    {DEVICE(max_group_size), .parse = parse_integer, .default_value = "1024"},
    {DEVICE(out_of_order), .parse = parse_flag},
    {DEVICE(no_argument_info), .parse = parse_flag},
    {DEVICE(priority_hints), .parse = parse_flag},
    {DEVICE(resolution), .parse = parse_integer, .default_value = "1"},
    {DEVICE(max_live_events), .parse = parse_integer},

    {DEVICE(enqueue), .parse = parse_integer, .default_value = "2000"},
    {DEVICE(queued_to_submit), .parse = parse_integer, .default_value = "3000"},
    {DEVICE(submit_to_start), .parse = parse_integer, .default_value = "4000"},
    {DEVICE(start_to_end), .parse = parse_integer, .default_value = "5000"},
    {DEVICE(completion), .parse = parse_integer, .default_value = "1000"},
    {DEVICE(per_group), .parse = parse_fraction},
    {DEVICE(transfer), .parse = parse_integer, .default_value = "3000"},
    {DEVICE(gap), .parse = parse_integer, .default_value = "1000"},
    {DEVICE(event_gap), .parse = parse_integer},
    {DEVICE(cross_queue_gap), .parse = parse_integer},
    {DEVICE(idle_after_kernel), .parse = parse_integer},
    {DEVICE(idle_after_kernel_profiled), .parse = parse_integer},
    {DEVICE(profiling_queue), .parse = parse_integer},
    {DEVICE(profiled_run), .parse = parse_integer},
    {DEVICE(profiling_event), .parse = parse_integer},
    {DEVICE(first_launch), .parse = parse_integer},
    {DEVICE(context), .parse = parse_integer},
    {DEVICE(build), .parse = parse_integer},
    {DEVICE(build_uncached), .parse = parse_integer},
    {DEVICE(idle_after), .parse = parse_integer, .default_value = "5000000"},
    {DEVICE(idle_penalty), .parse = parse_integer},
    {DEVICE(takes_core_every), .parse = parse_integer},
    {DEVICE(stall_every), .parse = parse_integer},
    {DEVICE(stall), .parse = parse_integer},
    {DEVICE(slow_every), .parse = parse_integer},
    {DEVICE(slow_run), .parse = parse_integer, .default_value = "1"},
    {DEVICE(slow), .parse = parse_integer},
    {DEVICE(jitter), .parse = parse_integer},
    {DEVICE(process_jitter), .parse = parse_integer},
    {DEVICE(needs_flush), .parse = parse_flag},
    {DEVICE(exclusive), .parse = parse_text},

    {DEVICE(per_byte), .parse = parse_fraction},
    {DEVICE(per_pageable_byte), .parse = parse_fraction},
    {DEVICE(loses), .words = loses_words},
    {DEVICE(max_argument_bytes), .parse = parse_integer, .default_value = "4096"},
    {DEVICE(per_argument), .parse = parse_integer},
    {DEVICE(set_argument), .parse = parse_integer},
    {DEVICE(kernel_switch), .parse = parse_integer},
    {DEVICE(per_argument_byte), .parse = parse_fraction},

    {DEVICE(busy_wait), .parse = parse_flag},
    {DEVICE(throttle_hints), .parse = parse_flag},
    {DEVICE(throttled_completion), .parse = parse_integer},

    {DEVICE(create_kernel), .parse = parse_integer},
    {DEVICE(create_queue), .parse = parse_integer},
    {DEVICE(create_buffer), .parse = parse_integer},
    {DEVICE(max_live_buffers), .parse = parse_integer},
    {DEVICE(leak), .parse = parse_integer},
    {DEVICE(per_live_buffer), .parse = parse_fraction},
    {DEVICE(per_live_event), .parse = parse_fraction},
    {DEVICE(per_earlier_kernel), .parse = parse_fraction},

    {DEVICE(serial), .parse = parse_flag},
    {DEVICE(serial_devices), .parse = parse_flag},
    {DEVICE(late_callback), .parse = parse_integer},
    {DEVICE(slow_fill), .parse = parse_integer},
    {DEVICE(slow_async), .parse = parse_integer},
    {DEVICE(after_callback), .parse = parse_integer},
    {DEVICE(threaded), .parse = parse_integer},
    {DEVICE(cross_device_gap), .parse = parse_integer},
    {DEVICE(beside_process), .parse = parse_integer},
    {DEVICE(shared), .parse = parse_text},

    {DEVICE(host_memory), .words = host_memory_words},
    {DEVICE(way_back), .parse = parse_integer, .default_value = "500"},
    {DEVICE(early_wait), .words = early_wait_words},
    {DEVICE(early_wait_every), .parse = parse_integer, .default_value = "1"},
    {DEVICE(disorder), .words = disorder_words},
    {DEVICE(runs_nothing), .parse = parse_flag},

    {DEVICE(corrupt_copy), .parse = parse_flag},
    {DEVICE(clock), .words = kernel_clock_words},
    {DEVICE(clock_rate), .parse = parse_positive_fraction, .default_value = "1"},
    {DEVICE(clock_fault), .words = clock_fault_words},
    {DEVICE(spin), .parse = parse_integer, .default_value = "10"},
    {DEVICE(max_spins), .parse = parse_integer},

    {DEVICE(stamp_origin), .parse = parse_integer},
    {DEVICE(stamp_step), .parse = parse_positive_fraction, .default_value = "1"},
    {DEVICE(stamp_scale), .parse = parse_positive_fraction, .default_value = "1"},
    {DEVICE(stamp_bits), .parse = parse_integer, .default_value = "64"},
    {DEVICE(stamp_fault), .words = stamp_fault_words},
    {DEVICE(stamp_fault_every), .parse = parse_integer, .default_value = "1"},
    {DEVICE(overlap), .parse = parse_integer},
    {DEVICE(start_ahead), .parse = parse_integer},
    {DEVICE(start_behind), .parse = parse_integer},
    {DEVICE(start_drift), .parse = parse_fraction},
    {DEVICE(start_error), .parse = parse_integer},
    {DEVICE(start_error_period), .parse = parse_integer},
    {DEVICE(rewrites), .parse = parse_flag},
    {0},
};

static bool set_field(const struct key *key, void *section, const char *value)
{
    void *field = (char *)section + key->offset;
    if (key->parse)
        return key->parse(value, field);

    _Static_assert(sizeof(enum stamp_fault) == sizeof(int), "enums are stored as int");
    const int index = find_word(key->words, value);
    memcpy(field, &index, sizeof index);
    return index >= 0;
}

void keys_set_defaults(const struct key *keys, void *section)
{
    for (const struct key *key = keys; key->name; key++) {
        if (key->default_value)
            set_field(key, section, key->default_value);
    }
}

const char *keys_set(const struct key *keys, void *section, const char *name, const char *value)
{
    for (const struct key *key = keys; key->name; key++) {
        if (strcmp(key->name, name) == 0)
            return set_field(key, section, value) ? NULL : "bad value for key";
    }
    return "unknown key";
}
