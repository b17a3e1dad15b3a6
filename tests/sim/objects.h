/* The objects behind OpenCL's handles. Their struct names are fixed by the OpenCL headers. */
#ifndef SIM_OBJECTS_H
#define SIM_OBJECTS_H

#include "config.h"
#include "entry_points.h"

#include <stdatomic.h>

/* How every counted object begins. Its device is its queue's, or else its context's first. */
struct object {
    const cl_icd_dispatch *dispatch;
    cl_device_id device;
    atomic_uint references;
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
    const struct platform_config *config;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
    const struct device_config *config;
    cl_platform_id platform;

    /* Under the driver's lock. */
    cl_event first_held, last_held; /* Commands not yet on the timeline, oldest first. */
    uint64_t scheduling_pass;
    int64_t busy_until_ns; /* Zero before the first command. */
    int64_t seen_at_ns;    /* When the last write to watched memory reaches the host. */
    int64_t wait_count;
    int64_t kernel_count, time_in_kernels_ns;
    int64_t live_event_count, profiled_event_count, thread_count;
    const void *last_kernel;

    _Atomic int64_t live_buffer_count;
    atomic_uint live_object_count; /* Of all kinds, with SVM and USM allocations. */
    atomic_bool has_had_callback;
    _Atomic(const void *) pinned; /* The last mapping of a CL_MEM_ALLOC_HOST_PTR buffer. */
};

struct _cl_context {
    struct object object;
    cl_device_id second_device; /* Or NULL. */
};

struct _cl_command_queue {
    struct object object;
    cl_context context;
    cl_command_queue_properties properties;
    bool is_urgent, is_throttled;

    /* Under the driver's lock. */
    uint64_t enqueued_count, flushed_count;
    uint64_t blocked_in_pass; /* The last scheduling pass that left one of its commands held. */
    int64_t last_end_ns;
    bool last_was_kernel;
};

/* When the host sees a kernel's write to some memory, if it does not wait. */
enum visibility { SEEN_NEVER, SEEN_AT_END, SEEN_AT_ONCE };

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_flags flags;
    size_t size;
    unsigned char *bytes;
    enum visibility visibility;
};

struct _cl_program {
    struct object object;
    cl_context context;
    char *source;

    /* Under the driver's lock. */
    char *options;
    cl_build_status status;
    enum kernel_clock clock;
};

enum behaviour { BEHAVIOUR_EMPTY, BEHAVIOUR_COPY, BEHAVIOUR_DELAY, BEHAVIOUR_ARRIVE };

/* A command's buffers: a copy goes from the first to the second; a delay writes to the first. */
enum { MAX_COMMAND_BUFFERS = 2 };

struct kernel_call {
    enum behaviour behaviour;
    enum kernel_clock clock;
    cl_uint slot;
    cl_ulong ticks, max_spins;
    cl_uint *flag; /* Where it is given as a pointer. */
    bool stays, stores_uncached;
    const void *kernel;
    size_t argument_count, argument_bytes; /* Of a kernel that takes any. */
};

struct _cl_kernel {
    struct object object;
    cl_program program;
    struct kernel_call call;
    cl_mem buffers[MAX_COMMAND_BUFFERS];
    unsigned arguments_set; /* A bit for each. */
    char name[];
};

enum { MAX_PATTERN_SIZE = 128 };

/* What a command does on the device. */
struct work {
    cl_command_type type;
    /* Carries it out, and returns its duration. Called once, under the driver's lock. */
    int64_t (*run)(const struct work *work, cl_device_id device, int64_t start_ns);
    cl_mem buffers[MAX_COMMAND_BUFFERS];
    union {
        struct {
            struct kernel_call call;
            size_t item_count, group_count;
        } launch;
        struct {
            void *target;
            const void *source;
            size_t size;
        } copy;
        struct {
            unsigned char *target;
            size_t size, pattern_size;
            unsigned char pattern[MAX_PATTERN_SIZE];
        } fill;
    };
};

/* Every command is one of these, whether or not the host asked for its event. */
struct _cl_event {
    struct object object;
    cl_command_queue queue;
    struct work work;
    uint64_t position;       /* In its queue, from 1. */
    int64_t profiled_number; /* Among the device's events that have stamps, from 1. */

    /* Under the driver's lock. The times from submit_ns on are final once is_scheduled is set. */
    cl_uint host_references;
    cl_event next_held;
    bool is_released_to_device, is_scheduled;
    int64_t queued_ns, released_ns, submit_ns, start_ns, end_ns;
    int64_t stamped_start_ns;

    cl_uint awaited_count;
    cl_event awaited[];
};

static inline void object_init(struct object *object, cl_device_id device)
{
    object->dispatch = &dispatch_table;
    object->device = device;
    atomic_init(&object->references, 1);
    device->live_object_count++;
}

static inline void object_retain(struct object *object)
{
    object->references++;
}

/* Says whether that was the last reference. */
bool object_drop(struct object *object);

static inline bool queue_is_profiling(cl_command_queue queue)
{
    return (queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0;
}

/* These give up one reference without passing through the fault hook. */
void context_release(cl_context context);
void queue_release(cl_command_queue queue);
void buffer_release(cl_mem buffer);
void program_release(cl_program program);
void event_release(cl_event event);

#endif
