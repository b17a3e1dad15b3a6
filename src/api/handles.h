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
#include "trace/handover/handover.h"

struct cll_session {
    struct arena arena;
    struct error error;
    struct properties options; /* As text, so that each report gets a plan of its own. */
    const char *label;
    struct workload workload;
    bool allows_side_effects;
    cll_progress progress;
    void *user;
    struct handover handover;
};

struct cll_report {
    struct arena arena;
    struct report report;
};

/* Turns the outcome of a call into its status, and clears the error after a success. */
cll_status session_status(cll_session *session, bool succeeded);

/* Wraps a finished report in a handle, which takes over its arena and leaves that one empty. */
MUST_CHECK bool session_hand_out(cll_session *session, struct arena *arena,
                                 const struct report *report, cll_report **handle);
