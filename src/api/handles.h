/* What the public handles are. Include this instead of cllatency.h, to export the functions. */
#pragma once

#ifdef _WIN32
#define CLL_API __declspec(dllexport)
#else
#define CLL_API __attribute__((visibility("default")))
#endif

#include "cllatency.h"
#include "model/report.h"
#include "plan/planner.h"

struct cll_session {
    struct arena arena;
    struct error error;
    struct properties options; /* As text, so that each report gets a plan of its own. */
    const char *label;
    cll_progress progress;
    void *user;
    struct handed_trace *trace; /* NULL until an event is handed over. */
};

struct cll_report {
    struct arena arena;
    struct report report;
};

/* Turns the outcome of a call into its status, and clears the error after a success. */
cll_status session_status(cll_session *session, bool succeeded);

/* Releases the events that have been handed over. */
void session_drop_trace(cll_session *session);

MUST_CHECK bool session_plan(cll_session *session, struct arena *arena, struct plan *plan);

/* An empty report of this machine, with the session's label. */
MUST_CHECK bool session_new_report(cll_session *session, cll_report **report);
