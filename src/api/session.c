/* A session: its options, its latest error, and the reports that it hands out. */
#include <stdlib.h>

#include "api/handles.h"
#include "base/string.h"
#include "base/utf8.h"
#include "store/workloads.h"

const char *cll_version(void)
{
    return CLLATENCY_VERSION;
}

cll_session *cll_session_create(void)
{
    return calloc(1, sizeof(cll_session));
}

void cll_session_destroy(cll_session *session)
{
    if (!session)
        return;

    handover_release(&session->handover);
    arena_release(&session->arena);
    free(session);
}

const char *cll_session_error(const cll_session *session)
{
    return session ? session->error.message : "there is no session";
}

cll_status session_status(cll_session *session, bool succeeded)
{
    static const cll_status statuses[] = {
        [ERROR_NONE] = CLL_ERROR_SYSTEM,        [ERROR_USAGE] = CLL_ERROR_USAGE,
        [ERROR_FILE] = CLL_ERROR_FILE,          [ERROR_MEMORY] = CLL_ERROR_MEMORY,
        [ERROR_SYSTEM] = CLL_ERROR_SYSTEM,      [ERROR_DRIVER] = CLL_ERROR_DRIVER,
        [ERROR_UNSUPPORTED] = CLL_ERROR_DRIVER, [ERROR_NO_DEVICE] = CLL_ERROR_DRIVER,
        [ERROR_CANCELLED] = CLL_CANCELLED,
    };

    if (!succeeded)
        return statuses[session->error.kind];

    session->error = (struct error){0};
    return CLL_OK;
}

static MUST_CHECK bool check_option(cll_session *session, const char *key, const char *value)
{
    if (string_equal(key, "processes") || string_equal(key, "timeout"))
        return FAIL(&session->error, ERROR_USAGE,
                    "%s: the library measures in its caller's process; use the command line for "
                    "more processes and a watchdog",
                    key);

    struct arena scratch = {0};
    struct plan trial;
    const bool is_valid = plan_init(&scratch, &trial, &session->error) &&
                          plan_set(&scratch, &trial, key, value, &session->error);
    arena_release(&scratch);
    return is_valid;
}

static MUST_CHECK bool set_option(cll_session *session, const char *key, const char *value)
{
    struct arena *arena = &session->arena;
    if (!key || !value)
        return FAIL(&session->error, ERROR_USAGE, "cll_session_set needs a key and a value");

    if (string_equal(key, "label")) {
        session->label = utf8_clean(arena, value);
    } else if (string_equal(key, "workload")) {
        struct workload workload = {0};
        if (*value)
            TRY(workload_load(arena, value, &(struct strings){0}, &workload, &session->error));
        session->workload = workload;
    } else if (string_equal(key, "side_effects")) {
        if (!parse_flag(value, &session->allows_side_effects, &session->error))
            return FAIL_IN(&session->error, "%s", key);
    } else {
        TRY(check_option(session, key, value));
        properties_set_text(arena, &session->options, arena_copy(arena, key),
                            arena_copy(arena, value));
    }
    return arena_check(arena, &session->error);
}

cll_status cll_session_set(cll_session *session, const char *key, const char *value)
{
    return session ? session_status(session, set_option(session, key, value)) : CLL_ERROR_USAGE;
}

void cll_session_on_progress(cll_session *session, cll_progress progress, void *user)
{
    if (!session)
        return;

    session->progress = progress;
    session->user = user;
}

bool session_hand_out(cll_session *session, struct arena *arena, const struct report *report,
                      cll_report **handle)
{
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return FAIL_MEMORY(&session->error);

    **handle = (cll_report){*arena, *report};
    *arena = (struct arena){0};
    return true;
}
