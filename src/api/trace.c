/* cll_trace_add and cll_trace_report, which analyse the events of the caller's own commands. */
#include "api/handles.h"
#include "base/string.h"

static MUST_CHECK bool add(cll_session *session, cl_event event, const char *name)
{
    if (!event || !name || !*name)
        return FAIL(&session->error, ERROR_USAGE, "cll_trace_add needs an event and a name");
    return handover_add(&session->handover, event, name, &session->error);
}

cll_status cll_trace_add(cll_session *session, struct _cl_event *event, const char *name)
{
    return session ? session_status(session, add(session, event, name)) : CLL_ERROR_USAGE;
}

static MUST_CHECK bool make_report(cll_session *session, cll_report **report)
{
    struct handover *handover = &session->handover;
    if (!report)
        return FAIL(&session->error, ERROR_USAGE, "cll_trace_report needs a place for the report");
    if (handover->commands == 0)
        return FAIL(&session->error, ERROR_USAGE,
                    "no event has been handed over with cll_trace_add");

    const bool concluded =
        handover_conclude(handover, string_or(session->label, ""), &session->error) &&
        session_hand_out(session, &handover->arena, &handover->report, report);
    handover_release(handover);
    return concluded;
}

cll_status cll_trace_report(cll_session *session, cll_report **report)
{
    if (report)
        *report = NULL;
    return session ? session_status(session, make_report(session, report)) : CLL_ERROR_USAGE;
}
