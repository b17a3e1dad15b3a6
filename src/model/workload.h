/* A workload is a loop of OpenCL calls, as data. docs/workloads.md says what each field means.
 *
 * The same structs hold a file that a person wrote, the loop found in a trace, and the built-in
 * pipeline. A number that is 0 and a text that is NULL were not given. Durations are nanoseconds.
 * The members that are marked as derived are not saved: workload_check (workload/workload.h) fills
 * them in. */
#pragma once

#include "model/shape.h"

#define WORKLOAD_FORMAT "cllatency-workload"
enum { WORKLOAD_FORMAT_VERSION = 1 };

#define WORKLOAD_EXPERIMENT "workload"

/* Parameters of that experiment which other modules know. */
#define WORKLOAD_DIGEST_KEY WORKLOAD_EXPERIMENT ".digest"
#define WORKLOAD_ONLY_KEY WORKLOAD_EXPERIMENT ".only"

/* In the order of the first fields of a step. */
enum step_kind {
    STEP_LAUNCH,
    STEP_WRITE,
    STEP_READ,
    STEP_COPY,
    STEP_FILL,
    STEP_MAP,
    STEP_UNMAP,
    STEP_MARKER,
    STEP_BARRIER,
    STEP_FLUSH,
    STEP_FINISH,
    STEP_WAIT,
    STEP_NEW,
    STEP_QUERY,
    STEP_HOST,
    STEP_SLEEP,
    STEP_REPEAT,
    STEP_KIND_COUNT,

    STEP_LAST_COMMAND = STEP_UNMAP, /* Markers and barriers do no work, so they are not timed. */
};

enum step_memory { MEMORY_PAGEABLE, MEMORY_PINNED };
enum step_host_ptr { HOST_PTR_NONE, HOST_PTR_USE, HOST_PTR_ALLOC, HOST_PTR_COPY };
enum step_wait { BY_EVENT, BY_POLLING, BY_CALLBACK };

struct workload_argument {
    const char *name;
    const char *value;
};

LIST_TYPE(workload_arguments, struct workload_argument);
LIST_TYPE(workload_steps, struct workload_step);

struct workload_step {
    /* Just one of these is given, and says what the step does. */
    const char *launch;
    const char *write;
    const char *read;
    const char *copy;
    const char *fill;
    const char *map;
    const char *unmap;
    bool marker;
    bool barrier;
    bool flush;
    bool finish;
    const char *wait;
    const char *new;
    size_t query;
    size_t host;
    size_t sleep;
    size_t repeat;

    struct numbers global;
    struct numbers local;
    struct workload_arguments arguments;
    size_t delay;
    struct strings uses;
    const char *to;
    size_t bytes;
    bool blocking;
    enum step_memory memory;
    enum step_host_ptr host_ptr;
    enum step_wait by;
    size_t every;
    size_t queue;
    struct strings after;
    const char *event;
    size_t thread;
    struct workload_steps steps;

    /* Derived. Names become positions in the workload's lists. */
    enum step_kind kind;
    const char *place;        /* As in "steps[2].steps[0]". */
    size_t number;            /* Of all steps as they are written. */
    size_t target;            /* Its kernel, its buffer, or the event that it waits for. */
    size_t destination;       /* For `to`. */
    size_t own_event;         /* For `event`. */
    struct positions awaited; /* For `after`. */
    size_t command_name;      /* In the workload's command_names. */
    size_t on_thread;         /* Its own `thread`, or that of the group that it is in. */
};

struct workload_queue {
    bool out_of_order;
    bool profiling;
};

struct workload_buffer {
    const char *name;
    size_t bytes;
};

/* Without a file it is the delay kernel. */
struct workload_kernel {
    const char *name;
    const char *file;
    const char *function;
    const char *options;
    const char *hash; /* Of the file's content. */
    size_t delay;
    size_t buffers;
    size_t scalars;

    const char *source; /* Never saved, and so never taken from a report. */
};

LIST_TYPE(workload_queues, struct workload_queue);
LIST_TYPE(workload_buffers, struct workload_buffer);
LIST_TYPE(workload_kernels, struct workload_kernel);
LIST_TYPE(step_sequence, const struct workload_step *);

struct workload {
    const char *format; /* NULL where there is no workload. */
    size_t format_version;
    const char *schema; /* For editors. */
    struct strings notes;
    struct workload_queues queues;
    struct workload_buffers buffers;
    struct workload_kernels kernels;
    struct workload_steps steps;

    /* Derived. */
    struct step_sequence written;  /* Every step once, groups too. */
    struct step_sequence sequence; /* One iteration, with the groups written out. */
    struct strings events;
    struct strings command_names; /* A kernel's name, or a kind such as "read-buffer". */
    size_t commands;              /* In one iteration. */
    size_t queue_count;
    size_t thread_count;
    bool ends_idle; /* By the end of an iteration the host has waited for all its commands. */
};

LIST_TYPE(workloads, struct workload);

extern const struct shape workload_step_shape;
extern const struct shape workload_shape;

void sequence_add(struct arena *arena, struct step_sequence *sequence,
                  const struct workload_step *step);

/* CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR; or 0. */
static inline unsigned host_ptr_flag(enum step_host_ptr host_ptr)
{
    return host_ptr == HOST_PTR_NONE ? 0 : 4U << host_ptr;
}

static inline bool host_ptr_is_given(enum step_host_ptr host_ptr)
{
    return host_ptr == HOST_PTR_USE || host_ptr == HOST_PTR_COPY;
}

#define EMPTY_WORKLOAD ((struct workload){WORKLOAD_FORMAT, WORKLOAD_FORMAT_VERSION})
