/* What can be done with a workload (model/workload.h) without a driver: checking it, changing it,
 * and writing it as a C program. The player is an experiment: see experiments/workload/player.h. */
#pragma once

#include "base/text.h"
#include "model/workload.h"

enum {
    WORKLOAD_MOST_STEPS = 50000, /* In one iteration, with the groups written out. */
    WORKLOAD_MOST_COMMANDS = 10000,
    WORKLOAD_MOST_NESTING = 4,
    WORKLOAD_MOST_NAMES = 256, /* Of buffers, of kernels, and of events. */
    WORKLOAD_MOST_NAME_BYTES = 96,
    WORKLOAD_MOST_ARGUMENTS = 128,
    WORKLOAD_MOST_AWAITED = 16,
    WORKLOAD_MOST_QUEUES = 16,
    WORKLOAD_MOST_THREADS = 16,
    WORKLOAD_MOST_BUFFER_BYTES = 1 << 30,
    WORKLOAD_MOST_FILE_BYTES = 8 << 20, /* Of the workload, and of its sources together. */
};

#define WORKLOAD_MOST_BYTES 0x1p32                  /* Of all buffers. */
#define WORKLOAD_LONGEST_DELAY_NS (500 * NS_PER_MS) /* Windows resets a GPU after 2 s. */
#define WORKLOAD_LONGEST_NS (10 * NS_PER_S)         /* The delays and pauses of one iteration. */

/* The functions below need a workload that has passed this. It fills in the derived members, so
 * call it again after a change. The error names the step. */
MUST_CHECK bool workload_check(struct arena *arena, struct workload *workload, struct error *error);

/* Its second half, which needs the names resolved. */
MUST_CHECK bool workload_check_iteration(struct arena *arena, struct workload *workload,
                                         struct error *error);

/* Whether the text can name a kernel, a buffer or an event. */
bool workload_is_name(const char *text);

/* Whether it has one of the keys that say what a step does. It need not have been checked. */
bool workload_step_does_something(const struct workload_step *step);

/* The position of a buffer, or SIZE_MAX. */
size_t workload_find_buffer(const struct workload *workload, const char *name);

/* What a step that has a buffer moves or maps. */
size_t workload_step_bytes(const struct workload *workload, const struct workload_step *step);

/* How long a launch of the delay kernel spins; 0 for any other step. */
double workload_step_delay_ns(const struct workload *workload, const struct workload_step *step);

/* An iteration takes at least this long, because of the delay kernels in one in-order queue. */
double workload_least_ns(const struct workload *workload);

size_t workload_largest_transfer(const struct workload *workload, enum step_memory memory);

/* How many iterations are timed together. Where the host runs ahead of the device, they and a wait
 * are one sample, of so many commands that the wait hardly counts. */
enum { WORKLOAD_BATCH_COMMANDS = 500 };
size_t workload_batch(const struct workload *workload);

const char *workload_build_options(struct arena *arena, const struct workload_kernel *kernel);
struct workload_queue workload_queue_at(const struct workload *workload, size_t position);
bool workload_has_step(const struct workload *workload, enum step_kind kind);

/* The first kernel that comes from a file, or NULL. */
const struct workload_kernel *workload_first_file(const struct workload *workload);

/* The arguments that a launch of the delay kernel has beyond that kernel's own, which are one
 * buffer and three scalars. */
enum { DELAY_ARGUMENTS = 4 };
struct extra_arguments {
    size_t buffers;
    size_t scalars;
};

struct extra_arguments workload_extra_arguments(const struct workload *workload,
                                                const struct workload_step *launch);

/* The name of the delay kernel that takes those, and OpenCL C for all that the workload needs. That
 * source must follow the source of `delay`, which it calls. */
const char *workload_delay_name(struct arena *arena, struct extra_arguments extra);
void workload_add_delay_kernels(const struct workload *workload, struct text *source);

/* Two workloads have the same digest if they make the same calls, with the same sources. */
const char *workload_digest(struct arena *arena, const struct workload *workload);

struct workload workload_copy(struct arena *arena, const struct workload *workload);

/* New sizes for a workload; 0 keeps the old one. */
struct resizing {
    const char *only; /* The kernels and buffers concerned, between commas; "*" for all. */
    size_t global;    /* The first dimension of a launch's grid, */
    size_t local;     /* and of its groups. */
    size_t delay;
    size_t bytes; /* Of a buffer. */
};

/* It fails if a new size concerns nothing, since a scan of it would find no difference. */
MUST_CHECK bool workload_resize(struct arena *arena, struct workload *workload,
                                struct resizing resizing, struct error *error);

/* A type of OpenCL C, such as float4. */
struct scalar_type {
    const char *name; /* Of a component. */
    size_t component_bytes;
    size_t width;
    size_t bytes;
};

/* The name may go on with * or a colon. False for a type that is no number or vector. */
bool scalar_type_parse(const char *name, struct scalar_type *type);

struct scalar {
    unsigned char bytes[128];
    size_t size;
};

/* The text has one number, or one for each component. As in "float:2", it may name its own type. */
MUST_CHECK bool scalar_parse(const char *type_name, const char *text, struct scalar *scalar,
                             struct error *error);

/* The names of the kernels that some OpenCL C defines, as far as they show without preprocessing.
 */
struct strings source_find_kernels(struct arena *arena, const char *source);

/* One C file that plays the workload. Kernels from files must have their sources. */
void workload_write_c(struct arena *arena, const struct workload *workload, struct text *out);
