/* The recorder: a library inside the traced program that notes each OpenCL call, and the profiling
 * stamps of each command.
 *
 * The program's own loader opens it (entry.c), and then sends every call through a `traced_`
 * function. That reads the host's clock, calls the driver through the table `below`, reads the
 * clock again, and only then makes a record. Nothing but the driver's call lies between the two
 * readings. A third reading ends the recorder's own time, which goes into the thread's next record.
 *
 * Stamps need a queue with profiling and an event for each command. The recorder adds both, and
 * hides them from the program (profiling.c). It never waits, flushes or starts a thread, since that
 * would change what it measures. So it holds each event until the command happens to be complete,
 * mostly after one of the program's own waits, and reads the stamps then (pending.c).
 *
 * Records go to the spool, a file for each process that survives a crash (spool.c). All analysis is
 * left to cllatency, which reads the spools once the program has ended.
 *
 * One lock guards all of the recorder's state. It is never held across a call into the driver,
 * which may call the program back. The functions named `_forget` run in a forked child, with the
 * lock. */
#pragma once

#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_icd.h>
#include <stdatomic.h>

#include "trace/spool_format.h"

#define EXPORTED __attribute__((visibility("default")))

typedef void CL_CALLBACK error_callback(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK context_callback(cl_context, void *);
typedef void CL_CALLBACK program_callback(cl_program, void *);
typedef void CL_CALLBACK memory_callback(cl_mem, void *);
typedef void CL_CALLBACK event_callback(cl_event, cl_int, void *);
typedef void CL_CALLBACK svm_freer(cl_command_queue, cl_uint, void **, void *);

#define DECLARE_TRACED(function, ...) __typeof__(function) traced_##function;
TRACED_CALLS(DECLARE_TRACED)

/* A function that a loop calls takes in all that it calls, but for what is seldom needed. */
#define OFTEN __attribute__((flatten))
#define SELDOM __attribute__((noinline))

/* Gives the number before. Threads may lose each other's steps. */
static inline int count_down(atomic_int *left)
{
    const int before = atomic_load_explicit(left, memory_order_relaxed);
    atomic_store_explicit(left, before - (before > 0), memory_order_relaxed);
    return before;
}

/* Spreads handles over the slots of a table. */
static inline size_t handle_slot(const void *handle, uint64_t slots)
{
    return (size_t)(((uintptr_t)handle * UINT64_C(0x9e3779b97f4a7c15) >> 32) * slots >> 32);
}

/* Every OpenCL object begins with the address of its driver's functions. */
static inline cl_icd_dispatch *table_of(const void *object)
{
    return *(cl_icd_dispatch *const *)object;
}

/* layer.c and hooks.c */

struct thread {
    int64_t recorder_ns; /* These two are the times since its latest record. */
    int64_t brief_ns;
    int64_t left_ns;          /* When it last left the recorder. */
    uint64_t latest_call_end; /* In the spool, if its latest record is a call; else 0. */
    uint32_t latest_kernel;
    uint16_t number;
};

/* Finding a thread's variable takes a call, which this way is made only once in a function. */
__attribute__((const)) struct thread *this_thread(void);

/* The next layer, the loader, or under the hooks the drivers themselves. */
extern cl_icd_dispatch below;
void layer_set_below(const cl_icd_dispatch *target, size_t size);

/* Both are false once the program has closed its loader, and `below` leads nowhere. */
bool layer_has_loader(void);
bool layer_keep_loader_open(void);

void layer_lock(void);
bool layer_lock_within_a_second(void);
void layer_unlock(void);

/* Answers a query by the rules of OpenCL's clGet*Info calls. */
cl_int layer_answer(const void *answer, size_t answer_size, size_t room, void *value, size_t *size);

/* Loads the drivers that the loader is about to load, hooks them, and sets `below`. */
void hooks_install(void);
void hooks_remove(void);

/* spool.c and names.c: all but the first two need the lock. */

/* False where this process is not being traced, or its spool cannot be made. */
bool spool_start(void);

/* Whether commands are still recorded, and not just counted. */
bool spool_has_room(void);

bool spool_add(enum spool_kind kind, const void *record, size_t size);

/* Gives the command's number, or only counts it under its name and returns false. */
bool spool_add_command(const struct spool_command *command, bool is_kernel, uint32_t *number);

/* Fills in `after`, the kernel that this thread launched last. */
void spool_add_call(struct traced_call call);

/* False unless this thread's latest record is a call, and can still be replaced. */
bool spool_read_latest_call(struct traced_call *call);
void spool_replace_latest_call(const struct traced_call *call);

/* Every call adds to its function's totals through one of these. The second needs no lock. */
void spool_count_call(enum function function, int64_t time_ns);
void spool_count_brief(enum function function, int64_t time_ns);

/* Ends the recording, and leaves the errno for the report. */
void spool_fail(int cause);
void spool_forget(void);

/* Spools a name that is new to the device, and is false once nothing can be spooled. It gives up
 * the lock while it asks the driver for a kernel's name. */
struct command;
bool name_number(uint32_t device, cl_kernel kernel, const struct command *command,
                 uint32_t *number);
void names_forget(void);

/* A driver uses a kernel's handle again for another. Call this without the lock. */
void kernel_forget_name(cl_kernel kernel);

/* queues.c */

enum { MOST_QUEUE_PROPERTIES = 64 };

/* What the program asked for, where the recorder has added profiling. */
struct forced_profiling {
    bool is_on;
    bool is_for_bursts;
    bool has_list;
    size_t list_length;
    cl_queue_properties list[MOST_QUEUE_PROPERTIES];
};

/* Events may outlive their queue, so an entry is never freed: it is used again with its handle. */
struct queue {
    cl_command_queue handle;
    struct queue *next_in_bucket;
    struct queue *older;
    uint32_t number;
    uint32_t device;
    uint32_t latest_command; /* Counted from 1. */
    bool has_device;
    bool is_in_order;
    bool is_profiled;
    struct forced_profiling forced;
    bool is_switched; /* See bursts.c. */
    atomic_bool is_switched_on;

    /* These belong to pending.c. */
    struct pending *first;
    struct pending **end;
    size_t added_since_wait;
    bool is_collected_now;
    bool needs_another_pass;
    bool was_collected_this_round;
};

/* Call these three without the lock. `forced` is NULL for a queue that is not new, which keeps what
 * it has. A user event has no queue, and gives NULL. */
void queue_register(cl_command_queue handle, const struct forced_profiling *forced);
cl_command_queue queue_of_event(cl_event event);
bool queue_set_profiling(cl_command_queue handle, cl_bool is_on);

/* The rest need the lock. */
struct queue *queue_find(cl_command_queue handle);
struct queue *queues_newest(void);
void queues_forget_devices(void);

/* What an event of the program's stands for. All zero for one that is not known. */
struct event_origin {
    const struct queue *queue;
    uint32_t command; /* Counted from 1. */
};

void event_remember(cl_event event, struct event_origin origin);
struct event_origin event_origin(cl_event event);
struct wait_list events_awaited(const struct queue *queue, cl_uint count, const cl_event *events);
void events_forget(void);

/* objects.c: these need no lock. */

void object_was_made(void *handle, enum held_kind kind);
void object_is_gone(enum held_kind kind);
bool object_is_memory(const void *handle);

/* A retain adds a spare reference. A release that finds none to take is the last. */
void object_add_spare(const void *handle);
bool object_take_spare(const void *handle);

void kernel_note_buffer(cl_kernel kernel, cl_uint index);
bool kernel_has_buffer(cl_kernel kernel, cl_uint index);

/* How many events, memory objects and kernels the program holds. */
uint32_t objects_count(enum held_kind *commonest);

/* memory.c: call the first two without the lock, and the rest with it. */

void memory_record(struct traced_call call, enum call_kind kind, cl_mem memory);
bool memory_is_pinned(cl_mem buffer);

void pinned_add(const void *begin, size_t bytes);
void pinned_remove(const void *begin);
bool pinned_holds(const void *address);

/* pending.c */

enum collect_mode {
    COLLECT_QUICKLY,    /* Asks for no status: on some drivers that flushes, or adds a marker. */
    COLLECT_THOROUGHLY, /* Also finds commands that were aborted, or that have no stamps. */
    COLLECT_AT_EXIT,    /* Queries every event, and releases none. */
};

/* Only so many events are held at once, so room is reserved before the driver is asked for one. */
bool pending_reserve(void);
void pending_cancel(void);

/* Takes over a reservation and a reference to the event. Needs the lock. */
bool pending_add(struct queue *queue, cl_event event, uint32_t command);

/* Collects if enough commands or time have gone by. Needs the lock, and gives it up meanwhile. */
void pending_poll(struct queue *queue, int64_t now_ns);

/* Has completed commands collected when the program exits. Call it once a driver is at work, so
 * that this comes before the driver's own exit handlers. */
void pending_watch_exit(void);

/* Spools the stamps of completed commands and releases their events. Call without the lock. */
void pending_collect(cl_command_queue handle, enum collect_mode mode);
void pending_collect_all(enum collect_mode mode);
bool pending_holds(cl_event event);

/* It also runs when the events' loader is gone. */
void pending_forget(void);

/* stack.c */

/* Spools the calling thread's stack if it is new. Gives its number, from 1, or 0. Call it without
 * the lock. */
uint16_t stack_take(void);
void stacks_forget(void);

/* Keeps one function's samples to a thousandth of the time. It books the one that it allows. */
bool stack_is_affordable(_Atomic int64_t *paid_until_ns, int64_t now_ns);

/* callers.c, calls.c, waits.c and profiling.c: call these without the lock, unless it says so. */

struct caller caller_of(enum function function, int64_t begin_ns, int64_t end_ns);

/* These two add to the times in this thread's next caller. The lock may be held. */
void caller_leaves(int64_t entered_ns);
void caller_add_brief(int64_t time_ns, bool was_timed);

/* Finds out what a reading of the clock costs. */
void callers_time_clock(void);

/* Reads the clock, so call it as soon as the driver has returned. The kind is CALL_OTHER. */
struct traced_call call_ended(enum function function, int64_t begin_ns);

/* The first needs the lock. call_record takes it, and call_record_plain also ends the call. */
void call_spool_and_unlock(struct traced_call call);
void call_record(struct traced_call call);
void call_record_plain(enum function function, int64_t begin_ns);

/* A call that takes less seldom gets a record. Returns the call's time. */
enum { BRIEF_NS = 5000 };
int64_t call_record_unless_brief(enum function function, enum call_kind kind, int64_t begin_ns);

/* frequent.c: a function that has been brief is timed only now and then. */
bool goes_untimed(enum function function);
void take_timing(enum function function, enum call_kind kind, int64_t begin_ns);

/* A function's body, which calls the driver and returns its status. */
#define PASS_ON(function, drivers_call, kind, may_go_untimed)      \
    {                                                              \
        if ((may_go_untimed) && goes_untimed(FUNCTION_##function)) \
            return drivers_call;                                   \
        const int64_t begin_ns = clock_now_ns();                   \
        const cl_int status = drivers_call;                        \
        take_timing(FUNCTION_##function, kind, begin_ns);          \
        return status;                                             \
    }

void flush_record(struct traced_call call, enum call_kind kind, cl_command_queue queue);

/* Records a query of an event's status, which was answered with `state`. */
void poll_record(struct traced_call call, cl_event event, cl_int state);

typedef cl_command_queue queue_creator(cl_context, cl_device_id, const cl_queue_properties *,
                                       cl_int *);

/* Creates it with profiling if the driver allows that, and else as the program asked. */
cl_command_queue queue_create_profiled(queue_creator *create, cl_context context,
                                       cl_device_id device, const cl_queue_properties *properties,
                                       cl_int *status);

/* commands.c */

struct command {
    enum command_kind kind;
    const char *name; /* NULL for a kernel. */
    uint64_t size;
    uint64_t group_size;
    cl_bool blocking;
    const void *host[2]; /* The ends of a transfer that may be pageable. */
    const void *mapping; /* What it maps or unmaps, */
    bool pins;           /* and whether that is pinned from now on. */
};

/* An enqueue call that is under way. */
struct enqueueing {
    enum function function;
    cl_command_queue queue; /* NULL where only the event will tell. */
    cl_kernel kernel;
    cl_event *programs_event;
    cl_uint awaited_count;
    const cl_event *awaited;
    cl_event own_event;
    struct queue *switched; /* Whose profiling is on for this call alone. */
    bool wants_event;
    bool has_reservation;
    int64_t begin_ns;
    int64_t end_ns;
};

/* The caller sets the first six fields. Returns the pointer to pass as the driver's `event`. */
cl_event *command_begin(struct enqueueing *call);

/* Whether there is a command to record. */
bool command_end(struct enqueueing *call, cl_int status);
void command_record(const struct enqueueing *call, struct command command);

/* bursts.c: only the last needs the lock. */

/* Reads from the environment whether the trace is light. */
void bursts_start(void);
bool bursts_are_on(void);

/* Whether a command gets an event: always, or in a light trace only in bursts. */
bool burst_takes(struct enqueueing *call);
void burst_ends_call(const struct enqueueing *call);

/* Begins the next burst if it is time. */
void burst_renew(int64_t now_ns);

/* The body of a function whose parameter `event` goes to the driver. The sizes are read only once
 * the driver has accepted the arguments. */
#define ENQUEUE(function, drivers_call, queue, kernel, ...)                   \
    {                                                                         \
        struct enqueueing call = {FUNCTION_##function, queue,  kernel, event, \
                                  awaited_count,       awaited};              \
        event = command_begin(&call);                                         \
        const cl_int status = drivers_call;                                   \
        if (command_end(&call, status))                                       \
            command_record(&call, (struct command){__VA_ARGS__});             \
        return status;                                                        \
    }
