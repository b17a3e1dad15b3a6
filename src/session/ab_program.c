#include "base/number.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"
#include "session/internal.h"
#include "sweep/turns.h"

enum { BASE, NEW, SIDE_COUNT };

/* Enough for a verdict, with each side leading as often as the other. */
enum { FEWEST_PAIRS = FEWEST_REPLICATES + 1 };

struct program_ab {
    struct session *session;
    const struct ab_program *program;
    struct compare_options options;
    uint64_t seed;
    int64_t begin_ns;
    size_t pairs;
    struct sweep_progress progress;
    const char *failures[SIDE_COUNT];
};

static bool has_failed(const struct program_ab *ab)
{
    return ab->failures[BASE] || ab->failures[NEW];
}

static bool show_progress(void *user)
{
    const struct program_ab *ab = user;
    return ab->session->listener->show_progress(ab->session->listener->user, &ab->progress);
}

static const char *explain_failure(const struct program_ab *ab, const struct program_timing *timing)
{
    struct arena *arena = ab->session->arena;
    const char *what = timing->ending.description;
    if (timing->has_timed_out)
        what = arena_format(arena, "was still running after %s (--timeout)",
                            number_duration(ab->program->timeout_ns).text);

    const char *printed = utf8_clean(arena, timing->last_printed);
    return arena_format(arena, "the program %s%s%s", what, *printed ? "; it printed: " : "",
                        printed);
}

static MUST_CHECK bool run_once(struct program_ab *ab, size_t side, struct program_timing *timing,
                                struct error *error)
{
    const struct timed_run run = {
        .command_line = &ab->program->command_lines[side],
        .environment = &ab->session->sides[side].environment,
        .timeout_ns = ab->program->timeout_ns,
        .watch = show_progress,
        .user = ab,
    };
    ab->progress.step = side == BASE ? "side a" : "side b";
    TRY(program_time(ab->session->arena, &run, timing, error));

    if (timing->ending.was_interrupted)
        return FAIL(error, ERROR_CANCELLED, "interrupted");
    if (timing->ending.status != 0 || timing->has_timed_out)
        ab->failures[side] = explain_failure(ab, timing);
    return true;
}

/* These runs fill the drivers' caches, and do not count. The base goes first, so that a program
 * which never works is not blamed on the new side. */
static MUST_CHECK bool warm_up(struct program_ab *ab, struct error *error)
{
    struct program_timing timing;
    for (size_t side = BASE; side < SIDE_COUNT && !has_failed(ab); side++)
        TRY(run_once(ab, side, &timing, error));

    ab->progress.workers_done++;
    return true;
}

/* Only a whole pair is kept. */
static MUST_CHECK bool add_pair(void *user, bool *may_grow, struct error *error)
{
    struct program_ab *ab = user;
    const char *started = utc_now(ab->session->arena);
    ab->progress.process = ab->pairs + 1;
    if (ab->progress.workers == ab->progress.workers_done)
        ab->progress.workers++;

    size_t order[SIDE_COUNT];
    struct program_timing timings[SIDE_COUNT];
    turns_order(ab->seed, ab->pairs, order, SIDE_COUNT);
    for (size_t turn = 0; turn < SIDE_COUNT; turn++) {
        TRY(run_once(ab, order[turn], &timings[order[turn]], error));
        if (has_failed(ab)) {
            *may_grow = false;
            return true;
        }
    }

    for (size_t side = BASE; side < SIDE_COUNT; side++)
        program_report_add(&ab->session->sides[side].sweep, started, &timings[side]);
    ab->pairs++;
    ab->progress.workers_done++;
    *may_grow = ab->pairs < MOST_PROCESSES;
    return true;
}

static MUST_CHECK bool conclude(const struct program_ab *ab, struct error *error)
{
    for (size_t side = BASE; side < SIDE_COUNT; side++)
        TRY(program_report_conclude(&ab->session->sides[side].sweep, ab->failures[side], error));
    return true;
}

static MUST_CHECK bool judge_so_far(void *user, bool *is_open, struct error *error)
{
    const struct program_ab *ab = user;
    if (has_failed(ab) || ab->pairs >= MOST_PROCESSES)
        return true;

    struct comparison so_far;
    TRY(conclude(ab, error));
    TRY(ab_compare(ab->session, ab->options, &so_far, error));
    *is_open = !so_far.conclusive && so_far.verdict != VERDICT_NOT_COMPARED;
    return true;
}

/* A long program gets fewer pairs than the plan has, unless the user chose their number. */
static bool wants_planned_pair(const struct program_ab *ab)
{
    if (has_failed(ab) || ab->pairs >= ab->session->plan.processes)
        return false;
    return ab->program->pairs_are_fixed || ab->pairs < FEWEST_PAIRS ||
           (double)(clock_now_ns() - ab->begin_ns) < ab->program->budget_ns;
}

static MUST_CHECK bool measure(struct program_ab *ab, struct error *error)
{
    const char *program = path_name(ab->program->command_lines[BASE].items[0]);
    ab->progress.device =
        ab->program->are_shell_commands ? "two commands" : utf8_clean(ab->session->arena, program);
    ab->progress.workers = 1 + ab->session->plan.processes;
    TRY(warm_up(ab, error));
    while (wants_planned_pair(ab))
        TRY(add_pair(ab, &(bool){true}, error));

    const struct extension extension = {
        ab->begin_ns, ab->program->budget_ns, 1 + ab->pairs, judge_so_far, add_pair, ab};
    return extend_until_settled(&extension, error);
}

static MUST_CHECK bool open_side(const struct program_ab *ab, struct session_side *side,
                                 struct error *error)
{
    const bool is_listed = session_open_side(ab->session, side, error);
    sweep_close(&side->sweep);
    return is_listed && program_report_begin(&side->sweep, ab->program->are_shell_commands, error);
}

/* Many programs do without OpenCL in silence, so a mistyped driver would be timed as that. */
static MUST_CHECK bool check_devices(const struct session *session, struct error *error)
{
    for (size_t side = BASE; side < SIDE_COUNT; side++) {
        const struct inventory *own = &session->sides[side].sweep.inventory;
        const struct inventory *other = &session->sides[1 - side].sweep.inventory;
        if (other->devices.count > 0 && !discovery_require_device(session->arena, own, error))
            return FAIL_IN(error, "side %s", session->sides[side].name);
    }
    return true;
}

static MUST_CHECK bool prepare(struct program_ab *ab, struct error *error)
{
    struct session *session = ab->session;
    if (session->plan.pin)
        TRY(machine_pin(session->plan.pin, error));

    for (size_t side = BASE; side < SIDE_COUNT; side++) {
        TRY(open_side(ab, &session->sides[side], error));
        session->sides[side].sweep.report.pairing = turns_pairing(session->arena, ab->seed);
    }
    return check_devices(session, error);
}

/* As for a trace, the arguments stay out of the label: reports get posted in public. */
static MUST_CHECK bool save(const struct program_ab *ab, bool is_finished, struct error *error)
{
    struct session *session = ab->session;
    TRY(conclude(ab, error));

    bool is_saved = true;
    for (size_t side = BASE; side < SIDE_COUNT; side++) {
        struct report *report = &session->sides[side].sweep.report;
        report->label = utf8_clean(session->arena, string_or(session->label, ab->progress.device));
        report->complete &= is_finished;

        const struct saving saving = {session->sides[side].destination, !is_finished};
        is_saved &= session_save(session->arena, saving, report, session->listener->tell, error);
    }
    return is_saved;
}

bool ab_program_run(struct session *session, const struct ab_program *program,
                    struct compare_options options, struct comparison *comparison,
                    struct error *error)
{
    const struct session_listener *listener = session->listener;
    struct program_ab ab = {session, program, options, clock_nonce(), clock_now_ns()};
    TRY(listener->begin_progress(listener->user, error));

    const bool is_prepared = prepare(&ab, error);
    const bool is_finished = is_prepared && measure(&ab, error);
    listener->end_progress(listener->user);
    if (!is_prepared || !save(&ab, is_finished, error) || !is_finished)
        return false;

    if (ab.failures[BASE])
        return FAIL(error, ERROR_DRIVER, "side a: %s", ab.failures[BASE]);
    return ab_compare(session, options, comparison, error);
}
