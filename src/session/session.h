/* Measure, conclude and save: the sequence of `run`, `check`, `ab` and `scan`. It serves one sweep,
 * or several that take turns, and prints nothing itself. */
#pragma once

#include "store/writing.h"
#include "sweep/turns.h"

/* Shows a message to the user. */
typedef void teller(const char *format, ...) PRINTF_LIKE(1, 2);

struct session_listener {
    teller *tell;
    MUST_CHECK bool (*begin_progress)(void *user, struct error *error);
    sweep_observer show_progress;
    void (*end_progress)(void *user);
    void *user;
};

/* Each may be NULL, but sweeps that take turns need the first two. */
struct session_hooks {
    /* Gives the open sweeps their devices, in place of those that the plan selects. Sweeps that
     * take turns are probed here too, since one's counts follow from the other's. */
    MUST_CHECK bool (*choose_devices)(void *user, struct error *error);

    /* In place of sweep_measure. */
    MUST_CHECK bool (*measure)(void *user, struct error *error);

    /* Sees a finished report, and may change where it goes. It is saved even if this fails. */
    MUST_CHECK bool (*review)(void *user, const struct report *report, struct saving *saving,
                              struct error *error);
    void *user;
};

struct session_side {
    const char *name;           /* Of a side that takes turns. */
    struct strings environment; /* Changes, as for child_start. */
    const char *destination;    /* A file or a folder; NULL to save nothing. */
    const struct plan *plan;    /* NULL for the session's. */
    const char *label;          /* For its report, if the session has none. */
    const char *digest;         /* For `side` in its report, or NULL. */
    struct sweep sweep;         /* Afterwards, it has the report. */
};

struct session {
    struct arena *arena;
    const struct session_listener *listener;
    const char *label;
    struct plan plan;
    size_t followers; /* The sides after the first, which take turns with it. */
    struct session_side sides[MOST_SIDES];
    struct session_hooks hooks;

    /* How far it came, whether or not it succeeded. */
    bool is_finished; /* Measuring was not cut short, and the review did not fail. */
    bool has_report;
    bool is_saved;
};

/* What was measured is saved even after an interruption, with which it then fails. A failure to
 * save goes before that. It may be run again. */
MUST_CHECK bool session_run(struct session *session, struct error *error);

/* The first step of session_run, for whoever measures something else. See sweep_open. */
MUST_CHECK bool session_open_side(const struct session *session, struct session_side *side,
                                  struct error *error);

/* Of all its sides. */
struct turns session_turns(struct session *session);

/* Saves a report that has just been measured, if it has a destination, and tells where. */
MUST_CHECK bool session_save(struct arena *arena, struct saving saving, const struct report *report,
                             teller *tell, struct error *error);
