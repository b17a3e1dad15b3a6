/* The driver's settings, as README.md describes them. They never change once loaded. */
#ifndef SIM_CONFIG_H
#define SIM_CONFIG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 32, MAX_FAULTS = 32, MAX_TEXT_LENGTH = 1023 };

/* Terminated, but it may hold further NULs. */
struct text {
    char bytes[MAX_TEXT_LENGTH + 1];
    size_t length;
};

struct uuid {
    bool is_set;
    unsigned char bytes[16];
};

struct pci_address {
    bool is_set;
    unsigned domain, bus, device, function;
};

/* These follow the order of their words in keys.c and values.c. */
enum device_type { TYPE_GPU, TYPE_CPU, TYPE_ACCELERATOR };
enum pci_query { PCI_KHR, PCI_AMD, PCI_NVIDIA };
enum count_fault { COUNT_WRITTEN, COUNT_UNWRITTEN_NOT_FOUND, COUNT_UNWRITTEN_SUCCESS };
enum host_memory {
    MEMORY_SVM,
    MEMORY_USM,
    MEMORY_NVIDIA,
    MEMORY_MAPPED,
    MEMORY_ROCM,
    MEMORY_PAL,
    MEMORY_XE_HPG,
    MEMORY_XE_LP,
    MEMORY_NONE,
};
enum disorder { IN_ORDER, SKIPS_USER_EVENT, SKIPS_OTHER_QUEUE, CALLS_BACK_EARLY, NEVER_CALLS_BACK };
enum early_wait { EARLY_NONE, EARLY_FINISH, EARLY_FLUSHED_FINISH, EARLY_EVENT };
enum lost_transfer { LOSES_NONE, LOSES_WRITE, LOSES_READ, LOSES_COPY, LOSES_FILL };
enum clock_fault { TICKS_SOUND, TICKS_STUCK, TICKS_PAUSE, TICKS_FATAL_BUILD };

enum kernel_clock {
    KERNEL_CLOCK_BY_VENDOR = -1,
    KERNEL_CLOCK_NONE,
    KERNEL_CLOCK_LOOP,
    KERNEL_CLOCK_GLOBALTIMER,
    KERNEL_CLOCK_KHR,
};

enum stamp_fault {
    STAMPS_SOUND,
    STAMPS_ZERO,
    STAMPS_REFUSED,
    STAMPS_UNWRITTEN,
    STAMPS_CONSTANT,
    STAMPS_END_BEFORE_START,
    STAMPS_SUBMIT_AFTER_START,
    STAMPS_REWRITTEN,
    STAMPS_TOO_LONG,
    STAMPS_WRAP,
    STAMPS_START_IS_END,
};

enum fault_action {
    FAULT_CRASH,
    FAULT_EXIT,
    FAULT_EXIT0,
    FAULT_HANG,
    FAULT_ERROR,
    FAULT_PRINT,
    FAULT_SLOW
};

struct platform_config {
    struct text name, vendor, version;
    enum count_fault unwritten_count;
    bool listed_twice;
};

struct device_config {
    size_t platform_index;

    struct text name, vendor, version, driver_version, board_name, exclusive;
    int64_t vendor_id, max_group_size, resolution;
    enum device_type type;
    struct uuid uuid;
    struct pci_address pci;
    enum pci_query pci_query;
    bool out_of_order, priority_hints, needs_flush, corrupt_copy, no_argument_info;
    int64_t max_live_events;

    /* Named as their keys are: nanoseconds, or counts where the name ends in _every or _run. */
    int64_t enqueue, queued_to_submit, submit_to_start, start_to_end, completion, transfer;
    int64_t gap, event_gap, cross_queue_gap, idle_after_kernel, idle_after_kernel_profiled;
    int64_t profiling_queue, profiling_event, profiled_run, first_launch, context, build,
        build_uncached;
    int64_t takes_core_every;
    int64_t idle_after, idle_penalty, stall_every, stall, slow_every, slow_run, slow;
    int64_t jitter, process_jitter;
    double per_group;

    double per_byte, per_pageable_byte;
    enum lost_transfer loses;

    int64_t max_argument_bytes, per_argument, set_argument, kernel_switch;
    double per_argument_byte;

    bool busy_wait, throttle_hints;
    int64_t throttled_completion;

    int64_t create_kernel, create_queue, create_buffer, max_live_buffers, leak;
    double per_live_buffer, per_live_event, per_earlier_kernel;

    bool serial, serial_devices;
    int64_t late_callback, slow_fill, slow_async;
    int64_t after_callback, threaded, cross_device_gap, beside_process;
    struct text shared;

    enum host_memory host_memory;
    int64_t way_back;
    enum early_wait early_wait;
    int64_t early_wait_every;
    enum disorder disorder;
    bool runs_nothing;

    enum kernel_clock clock;
    enum clock_fault clock_fault;
    double clock_rate;
    int64_t spin, max_spins;

    int64_t stamp_origin, stamp_bits, stamp_fault_every, overlap;
    double stamp_step, stamp_scale;
    enum stamp_fault stamp_fault;
    int64_t start_ahead, start_behind, start_error, start_error_period;
    double start_drift;
    bool rewrites;
};

struct fault {
    const struct device_config *device; /* NULL for the whole driver. */
    const char *call;
    enum fault_action action;
    int64_t after;
    int64_t process; /* 0 for every process. */
    struct text once_path;
};

struct config {
    struct platform_config platforms[MAX_PLATFORMS];
    struct device_config devices[MAX_DEVICES];
    struct fault faults[MAX_FAULTS];
    size_t platform_count, device_count, fault_count;
    int64_t max_live_events;
};

/* Fills a zeroed config. A missing file gives the defaults; a bad one aborts. */
void config_load(struct config *config, const char *path);

#endif
