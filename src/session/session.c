#include "session/session.h"

#include "base/string.h"
#include "base/utf8.h"

static size_t count_sides(const struct session *session)
{
    return 1 + session->followers;
}

struct turns session_turns(struct session *session)
{
    struct turns turns = {.count = count_sides(session)};
    for (size_t i = 0; i < turns.count; i++)
        turns.sweeps[i] = &session->sides[i].sweep;
    return turns;
}

bool session_open_side(const struct session *session, struct session_side *side,
                       struct error *error)
{
    side->sweep = (struct sweep){session->arena, .observer = session->listener->show_progress,
                                 .user = session->listener->user};
    TRY(sweep_open(&side->sweep, side->plan ? side->plan : &session->plan, side->environment,
                   error));

    side->sweep.report.side = side->digest;
    return true;
}

static MUST_CHECK bool begin(struct session *session, struct error *error)
{
    for (size_t i = 0; i < count_sides(session); i++)
        TRY(session_open_side(session, &session->sides[i], error));

    if (session->hooks.choose_devices)
        return session->hooks.choose_devices(session->hooks.user, error);
    return sweep_select(&session->sides[0].sweep, error);
}

static MUST_CHECK bool measure(struct session *session, struct error *error)
{
    if (session->hooks.measure)
        return session->hooks.measure(session->hooks.user, error);
    return sweep_measure(&session->sides[0].sweep, error);
}

bool session_save(struct arena *arena, struct saving saving, const struct report *report,
                  teller *tell, struct error *error)
{
    if (!saving.destination)
        return true;
    if (saving.is_interrupted && !report_has_figures(report)) {
        tell("nothing was measured, so nothing was saved");
        return true;
    }

    TRY(store_report(arena, &saving, report, error));
    if (saving.earlier)
        tell("%s held a report of another driver, device or kind, which is kept as %s", saving.path,
             saving.earlier);
    tell("saved %s%s", saving.path,
         saving.was_kept_out ? ": it looks slower, and so is kept out of the baseline" : "");
    return true;
}

/* A failure of the review must wait until the report is safe, so it goes to `deferred`. */
static MUST_CHECK bool conclude_and_save(struct session *session, struct session_side *side,
                                         struct error *deferred, struct error *error)
{
    struct report *report = &side->sweep.report;
    TRY(sweep_conclude(&side->sweep, error));
    report->label =
        utf8_clean(session->arena, string_or(session->label, string_or(side->label, "")));
    session->has_report = true;

    FOR_EACH (const struct platform, platform, &report->platforms)
        if (platform->status == PLATFORM_FAILED)
            session->listener->tell("platform %s: %s", platform->name, platform->reason);
    for (size_t i = 0; i < report->devices.count; i++)
        if (side->sweep.runs.items[i].failures.count > 0)
            session->listener->tell("%s", report->devices.items[i].reason);

    struct saving saving = {side->destination, .is_interrupted = !session->is_finished};
    if (session->is_finished && session->hooks.review)
        session->is_finished =
            session->hooks.review(session->hooks.user, report, &saving, deferred);

    return session_save(session->arena, saving, report, session->listener->tell, error);
}

/* A folder of nightly runs must show the night on which the device was gone. */
static void record_absence(struct session *session, const struct error *cause)
{
    struct session_side *side = &session->sides[0];
    const bool found_none = cause->kind == ERROR_NO_DEVICE ||
                            (cause->kind == ERROR_USAGE && side->sweep.runs.count == 0);
    if (!found_none || session->hooks.choose_devices || !side->destination ||
        !destination_is_folder(side->destination))
        return;

    struct error error;
    struct report *report = &side->sweep.report;
    const bool is_concluded = sweep_conclude(&side->sweep, &error);
    report->label = utf8_clean(session->arena, string_or(session->label, ""));
    report->complete = false;
    if (!is_concluded || !session_save(session->arena, (struct saving){side->destination}, report,
                                       session->listener->tell, &error))
        session->listener->tell("%s", error.message);
}

static MUST_CHECK bool run_sweeps(struct session *session, struct error *error)
{
    if (!begin(session, error)) {
        session->listener->end_progress(session->listener->user);
        record_absence(session, error);
        return false;
    }

    struct error deferred;
    session->is_finished = measure(session, &deferred);
    session->listener->end_progress(session->listener->user);

    /* One side's failure does not cost the others their reports. */
    session->is_saved = true;
    for (size_t i = 0; i < count_sides(session); i++)
        session->is_saved &= conclude_and_save(session, &session->sides[i], &deferred, error);

    if (session->is_saved && !session->is_finished)
        *error = deferred;
    return session->is_saved && session->is_finished;
}

bool session_run(struct session *session, struct error *error)
{
    TRY(session->listener->begin_progress(session->listener->user, error));
    const bool succeeded = run_sweeps(session, error);

    for (size_t i = 0; i < count_sides(session); i++)
        sweep_close(&session->sides[i].sweep);
    return succeeded;
}
