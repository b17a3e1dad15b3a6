/* A trace of the events that a program hands over itself, through cll_trace_add. Each is retained
 * until its command is complete, and its stamps are then read. No host call is seen. */
#pragma once

#include "device/opencl.h"
#include "model/report.h"
#include "model/trace.h"

LIST_TYPE(held_events, struct held_event);
LIST_TYPE(handles, void *);

/* All zero until the first event, and again once it is released. */
struct handover {
    struct arena arena; /* Goes with the report. */
    struct arena lists;
    struct report report;
    struct process process;
    struct trace trace;
    struct handles devices; /* In the order of the trace's. */
    struct handles queues;
    struct held_events held;
    size_t commands;
    size_t adds_until_poll;
};

/* Keeps a reference to the event until its command is over. Never waits. */
MUST_CHECK bool handover_add(struct handover *handover, cl_event event, const char *name,
                             struct error *error);

/* Completes the report. Take it with its arena, or release it. */
MUST_CHECK bool handover_conclude(struct handover *handover, const char *label,
                                  struct error *error);

void handover_release(struct handover *handover);
