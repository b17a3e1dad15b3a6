/* The events of commands that have not been seen to complete. Nothing here ever waits. */
#pragma once

#include "trace/recorder/queues.h"

enum effort {
    EFFORT_QUICK,    /* Asks for no status: on some drivers that flushes, or adds a marker. */
    EFFORT_THOROUGH, /* Also finds commands that were aborted, or that have no stamps. */
    EFFORT_LAST,     /* Looks at every event, and releases none: the process is ending. */
};

/* Reserves one of the places for events, if there is one. */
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
void pending_collect(cl_command_queue handle, enum effort effort);
void pending_collect_all(enum effort effort);
bool pending_holds(cl_event event);

/* Gives the events up, after a fork or when their loader is gone. Needs the lock. */
void pending_forget(void);
