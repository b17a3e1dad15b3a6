/* A bench is one device, made ready for experiments, as in "test bench". It holds the context, the
 * job and the error, and it does three things for an experiment:
 *
 * - It owns every OpenCL object that is made through it. bench_tidy releases them all, so an
 *   experiment may return at any point.
 * - It keeps the events of enqueued commands, so that their stamps can be read and the events
 *   released later, in one batch and outside any timed region.
 * - It tells an observer which step is under way. In a worker, that is also the heartbeat that the
 *   watchdog expects.
 *
 * Functions that are called inside timed regions are inline. */
#pragma once

#include "base/os/process.h"
#include "device/opencl.h"
#include "model/job.h"
#include "model/recording.h"

/* It is called at each step, and repeatedly during a long one. It returns false to cancel. */
typedef bool (*step_observer)(void *user, const char *step);

struct command {
    cl_event event;
    struct command_row row;
};

struct program {
    const char *source;
    const char *options;
    cl_program handle;
};

enum object_kind { OBJECT_QUEUE, OBJECT_KERNEL, OBJECT_BUFFER, OBJECT_EVENT, OBJECT_OTHER };

struct object {
    enum object_kind kind;
    void *handle;
    MUST_CHECK bool (*release)(void *handle, struct error *error); /* For OBJECT_OTHER. */
};

LIST_TYPE(programs, struct program);
LIST_TYPE(objects, struct object);

struct bench;
typedef bool (*bench_work)(struct bench *bench);

struct bench {
    struct arena *arena;
    struct error *error;
    struct job *job;
    cl_device_id device;
    step_observer observer;
    void *observer_data;
    /* Ends this worker's turn, and returns when its next begins. See sweep/turns.h. */
    MUST_CHECK bool (*yield)(void *observer_data);
    /* Does the work while another process keeps the device busy. NULL in the library. */
    MUST_CHECK bool (*beside_neighbour)(struct bench *bench, bench_work work);
    /* Why the deferred parts of experiments must not run in this process; NULL if they may. */
    const char *why_not_deferred;

    cl_device_id second_device; /* For a context of two; else NULL. */
    cl_context context;
    struct programs programs; /* Kept from one experiment to the next. */
    struct objects objects;
    struct command *commands; /* Those whose events have not been released yet. */
    size_t command_count;
    struct semaphore *callback_semaphore;
    const char *build_log; /* Of the latest build that failed. */
    const char *task;
    struct recording recording; /* Of the experiment under way. */
    struct numbers controls;    /* One from each pause between its blocks. */
    char step[160];
    int64_t next_pulse_ns;
};

/* Names what comes next, for progress and for the reason of a failure. */
MUST_CHECK bool bench_step(struct bench *bench, const char *format, ...) PRINTF_LIKE(2, 3);
MUST_CHECK bool bench_repeat_step(struct bench *bench);

/* Call it between samples, with a recent host time. It repeats the step if a heartbeat is due. */
static inline MUST_CHECK bool bench_pulse(struct bench *bench, int64_t now_ns)
{
    if (now_ns < bench->next_pulse_ns)
        return true;
    return bench_repeat_step(bench);
}

MUST_CHECK bool bench_platform(struct bench *bench, cl_platform_id *platform);

/* A function of OpenCL 2.0, or NULL where the device or the loader is older. */
any_function bench_opencl_2_function(const struct bench *bench, const char *name);

/* Creates the context. */
MUST_CHECK bool bench_connect(struct bench *bench);

enum queue_priority { PRIORITY_DEFAULT = 0, PRIORITY_HIGH = 1, PRIORITY_LOW = 4 };

struct queue_kind {
    bool profiling;
    bool out_of_order;
    enum queue_priority priority;
    bool is_throttled; /* It is asked to save power rather than time. */
    bool is_on_second_device;
};

#define PLAIN_QUEUE ((struct queue_kind){.profiling = false})
#define PROFILING_QUEUE ((struct queue_kind){.profiling = true})

MUST_CHECK bool bench_queue(struct bench *bench, struct queue_kind kind, cl_command_queue *queue);

/* `content` may be NULL. */
MUST_CHECK bool bench_buffer(struct bench *bench, size_t bytes, void *content, cl_mem *buffer);

/* Takes over an object that `call` has just made, or fails with its status. */
MUST_CHECK bool bench_adopt(struct bench *bench, struct object object, const char *call,
                            cl_int status);

/* Releases the objects made since there were `count`. Their queues must be finished. */
MUST_CHECK bool bench_release_since(struct bench *bench, size_t count, struct error *error);

/* bench_tidy releases what an experiment made, and bench_close also the programs and the context.
 * Both go on past a failure, and report the first. */
MUST_CHECK bool bench_tidy(struct bench *bench, struct error *error);
MUST_CHECK bool bench_close(struct bench *bench, struct error *error);

/* Waits by a blocking read, which no driver can end early. */
MUST_CHECK bool queue_drain(struct bench *bench, cl_command_queue queue);

/* clFinish. Where probing found that this way to wait returns early, the time is withheld from the
 * report anyway, but the stamps and the next launch still need an idle device. */
static inline MUST_CHECK bool queue_finish_as(struct bench *bench, cl_command_queue queue,
                                              enum wait_way way)
{
    TRY(CL_CALL(bench->error, clFinish, queue));
    if (bench->job->profile.waits.early & WAIT_BIT(way))
        return queue_drain(bench, queue);
    return true;
}

static inline MUST_CHECK bool queue_finish(struct bench *bench, cl_command_queue queue)
{
    return queue_finish_as(bench, queue, WAIT_FINISH);
}

static inline MUST_CHECK bool queue_finish_flushed(struct bench *bench, cl_command_queue queue)
{
    return queue_finish_as(bench, queue, WAIT_FLUSHED_FINISH);
}

static inline MUST_CHECK bool queue_flush(struct bench *bench, cl_command_queue queue)
{
    return CL_CALL(bench->error, clFlush, queue);
}

static inline MUST_CHECK bool event_status(struct bench *bench, cl_event event, cl_int *status)
{
    return CL_CALL(bench->error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                   sizeof *status, status, NULL);
}

/* Some drivers run out of events, so few are kept alive. Only a chain of `gap` may need
 * MOST_COMMANDS; other experiments collect theirs after at most COMMAND_BATCH. */
enum { MOST_COMMANDS = 1000, COMMAND_BATCH = 250 };

MUST_CHECK bool commands_prepare(struct bench *bench);

/* The caller collects or releases before there are more than MOST_COMMANDS. */
static inline struct command *command_next(struct bench *bench)
{
    return &bench->commands[bench->command_count++];
}

/* The place for the next command's event, or NULL if none is wanted. */
static inline cl_event *event_if(struct bench *bench, bool is_wanted)
{
    return is_wanted ? &command_next(bench)->event : NULL;
}

/* Call it right after the wait for the last `count` commands. */
MUST_CHECK bool commands_mark_done(struct bench *bench, size_t count);

static inline bool commands_are_due(const struct bench *bench)
{
    return bench->command_count >= COMMAND_BATCH;
}

/* Fills in the four stamps of a complete event. A refusal is recorded, not an error. */
void stamps_read(cl_event event, struct command_row *row);

/* Reads the stamps of the commands from `first` on, adds them to the table, and releases the events
 * of all commands. Without a table it only releases them. */
MUST_CHECK bool commands_collect(struct bench *bench, size_t first, struct command_table *table);
MUST_CHECK bool commands_release(struct bench *bench, struct error *error);

/* One of the ways in which a host can wait for a command. */
struct way_to_wait {
    const char *name;
    /* Returns once the event's command, the last of its queue, is complete. */
    MUST_CHECK bool (*wait)(struct bench *bench, cl_command_queue queue, cl_event event);
};

MUST_CHECK bool wait_by_finish(struct bench *bench, cl_command_queue queue, cl_event event);
MUST_CHECK bool wait_for_event(struct bench *bench, cl_command_queue queue, cl_event event);

/* These poll the event's status, with a yield or a sleep of 100 µs in between. */
MUST_CHECK bool wait_by_polling(struct bench *bench, cl_command_queue queue, cl_event event);
MUST_CHECK bool wait_by_napping(struct bench *bench, cl_command_queue queue, cl_event event);

/* Sleeps until a callback wakes the thread. Prepare once, before anything is timed. */
MUST_CHECK bool wait_prepare_callbacks(struct bench *bench);
MUST_CHECK bool wait_for_callback(struct bench *bench, cl_command_queue queue, cl_event event);
