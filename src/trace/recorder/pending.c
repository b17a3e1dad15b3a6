/* Holds the events of commands until they are seen to be complete, and then spools their stamps. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/clock.h"
#include "device/opencl.h"

enum { BATCH = 32, MOST_MISSES_OUT_OF_ORDER = 32 };

/* Asking about commands that still run slows NVIDIA's driver down. So events are collected after
 * the program's own waits, and only polled where those are rare. */
enum { FIRST_POLL = 1024, POLL_INTERVAL = 256, ROUND_INTERVAL_NS = 50000000 };

struct pending {
    struct pending *next;
    cl_event event;
    uint32_t command;
};

static atomic_size_t held;
static struct pending *spare;
static int64_t latest_round_ns;

bool pending_reserve(void)
{
    if (atomic_fetch_add_explicit(&held, 1, memory_order_relaxed) < TRACE_MOST_HELD_EVENTS)
        return true;
    pending_cancel();
    return false;
}

void pending_cancel(void)
{
    atomic_fetch_sub_explicit(&held, 1, memory_order_relaxed);
}

bool pending_add(struct queue *queue, cl_event event, uint32_t command)
{
    struct pending *entry = spare ? spare : calloc(1, sizeof *entry);
    if (!entry) {
        spool_fail(ENOMEM);
        return false;
    }

    spare = entry->next;
    *entry = (struct pending){NULL, event, command};
    *queue->end = entry;
    queue->end = &entry->next;
    return true;
}

/* Only the collecting thread unlinks entries, so `link` holds while the lock is given up. */
struct collection {
    struct queue *queue;
    enum collect_mode mode;
    struct pending **link;
    size_t misses_left;
    size_t count;
    cl_event events[BATCH]; /* NULL once found to be still running. */
    struct spool_stamps stamps[BATCH];
};

static void rewind_collection(struct collection *collection)
{
    struct queue *queue = collection->queue;
    queue->needs_another_pass = false;

    collection->link = &queue->first;
    if (collection->mode == COLLECT_AT_EXIT)
        collection->misses_left = SIZE_MAX;
    else
        collection->misses_left = queue->is_in_order ? 1 : MOST_MISSES_OUT_OF_ORDER;
}

static void take_batch(struct collection *collection)
{
    collection->count = 0;
    for (const struct pending *entry = *collection->link; entry && collection->count < BATCH;
         entry = entry->next)
        collection->events[collection->count++] = entry->event;
}

static bool read_if_over(cl_event event, enum collect_mode mode, struct spool_stamps *record)
{
    struct command_row row = {0};
    cl_int state = CL_COMPLETE;

    /* A driver gives END only for a completed command, which saves asking for the status. */
    stamp_read(below.clGetEventProfilingInfo, event, STAMP_END, &row);
    if (row.stamps[STAMP_END] == 0) {
        if (mode == COLLECT_QUICKLY)
            return false;
        if (below.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                 NULL) != CL_SUCCESS)
            state = CL_INVALID_EVENT;
        if (state > CL_COMPLETE)
            return false;

        /* It may have completed between the two queries. */
        row = (struct command_row){0};
        stamp_read(below.clGetEventProfilingInfo, event, STAMP_END, &row);
    }

    for (unsigned stamp = 0; stamp < STAMP_END; stamp++)
        stamp_read(below.clGetEventProfilingInfo, event, stamp, &row);

    *record = (struct spool_stamps){
        .refused = row.refused, .unwritten = row.unwritten, .aborted = state < CL_COMPLETE};
    memcpy(record->stamps, row.stamps, sizeof record->stamps);
    return true;
}

static void read_batch(struct collection *collection)
{
    size_t read = 0;
    for (; read < collection->count && collection->misses_left > 0; read++) {
        if (!read_if_over(collection->events[read], collection->mode, &collection->stamps[read])) {
            collection->events[read] = NULL;
            collection->misses_left--;
        }
    }
    collection->count = read;
}

static void spool_batch(struct collection *collection, int64_t seen_ns)
{
    for (size_t i = 0; i < collection->count && *collection->link; i++) {
        struct pending *entry = *collection->link;
        if (!collection->events[i]) {
            collection->link = &entry->next;
            continue;
        }

        struct spool_stamps *record = &collection->stamps[i];
        record->command = entry->command;
        record->seen_ns = seen_ns;
        (void)spool_add(SPOOL_STAMPS, record, sizeof *record); /* A failure is in the head. */

        /* Unlinks the entry, and keeps it for another command. */
        *collection->link = entry->next;
        if (!entry->next)
            collection->queue->end = collection->link;
        entry->next = spare;
        spare = entry;
    }
}

static void release_batch(const struct collection *collection)
{
    for (size_t i = 0; i < collection->count && collection->mode != COLLECT_AT_EXIT; i++) {
        if (collection->events[i]) {
            (void)below.clReleaseEvent(collection->events[i]); /* There is nobody to tell. */
            pending_cancel();
        }
    }
}

/* Needs the lock, and gives it up around each call into the driver. One thread collects a queue at
 * a time; a second one only asks the first for another pass. */
SELDOM static void collect(struct queue *queue, enum collect_mode mode)
{
    if (!queue->first || queue->is_collected_now) {
        queue->needs_another_pass |= queue->is_collected_now && mode != COLLECT_QUICKLY;
        return;
    }

    /* An initializer would clear the whole batch at each of the program's waits. */
    struct collection collection;
    collection.queue = queue;
    collection.mode = mode;
    rewind_collection(&collection);
    queue->is_collected_now = queue->was_collected_this_round = true;
    const int64_t begin_ns = clock_now_ns();

    for (bool has_more = true; has_more;) {
        take_batch(&collection);
        layer_unlock();
        read_batch(&collection);
        const int64_t seen_ns = clock_now_ns();
        layer_lock();

        spool_batch(&collection, seen_ns);
        if (queue->needs_another_pass) {
            collection.mode = mode == COLLECT_QUICKLY ? COLLECT_THOROUGHLY : mode;
            rewind_collection(&collection);
        }
        has_more = *collection.link && collection.misses_left > 0;
        queue->is_collected_now = has_more;

        layer_unlock();
        release_batch(&collection);
        layer_lock();
    }
    caller_leaves(begin_ns);
}

static void collect_all(enum collect_mode mode)
{
    for (struct queue *queue = queues_newest(); queue; queue = queue->older)
        if (queue->first)
            collect(queue, mode);
}

void pending_collect(cl_command_queue handle, enum collect_mode mode)
{
    if (atomic_load_explicit(&held, memory_order_relaxed) == 0)
        return;

    layer_lock();
    struct queue *queue = queue_find(handle);
    if (queue) {
        queue->added_since_wait = 0;
        collect(queue, mode);
    }
    layer_unlock();
}

void pending_collect_all(enum collect_mode mode)
{
    layer_lock();
    collect_all(mode);
    layer_unlock();
}

/* Visits the queues for which the program has not waited since the previous round. */
static void make_round(void)
{
    const bool is_crowded =
        atomic_load_explicit(&held, memory_order_relaxed) > TRACE_MOST_HELD_EVENTS / 32;

    for (struct queue *queue = queues_newest(); queue; queue = queue->older) {
        if (!queue->was_collected_this_round)
            collect(queue, is_crowded ? COLLECT_THOROUGHLY : COLLECT_QUICKLY);
        queue->was_collected_this_round = false;
    }
}

void pending_poll(struct queue *queue, int64_t now_ns)
{
    const size_t added = queue->first ? ++queue->added_since_wait : 0;

    if (now_ns - latest_round_ns >= ROUND_INTERVAL_NS) {
        latest_round_ns = now_ns;
        make_round();
    } else if (added >= FIRST_POLL && added % POLL_INTERVAL == 0) {
        collect(queue, COLLECT_QUICKLY);
    }
}

/* A signal handler may call exit while its own thread has the lock. */
static void collect_at_exit(void)
{
    if (layer_has_loader() && layer_lock_within_a_second()) {
        collect_all(COLLECT_AT_EXIT);
        layer_unlock();
    }
}

void pending_watch_exit(void)
{
    static atomic_flag is_watching = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_watching) && atexit(collect_at_exit) != 0)
        atomic_flag_clear(&is_watching);
}

bool pending_holds(cl_event event)
{
    cl_command_queue handle = queue_of_event(event);
    layer_lock();
    const struct queue *queue = queue_find(handle);
    const struct pending *entry = queue ? queue->first : NULL;
    while (entry && entry->event != event)
        entry = entry->next;
    layer_unlock();
    return entry != NULL;
}

void pending_forget(void)
{
    for (struct queue *queue = queues_newest(); queue; queue = queue->older) {
        if (queue->first) {
            *queue->end = spare;
            spare = queue->first;
        }

        queue->first = NULL;
        queue->end = &queue->first;
        queue->is_collected_now = false;
    }

    atomic_store(&held, 0);
}
