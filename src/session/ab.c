#include "base/os/clock.h"
#include "base/string.h"
#include "session/internal.h"

/* A device whose verdict is still open, and the experiments that leave it so. */
struct open_question {
    struct device_run *run;
    struct strings experiments;
};

LIST_TYPE(open_questions, struct open_question);

struct ab_run {
    struct session *session;
    struct sweep *a;
    struct sweep *b;
    struct compare_options options;
    double budget_ns; /* For each device. */
    int64_t begin_ns;
    struct turns turns;
    struct open_questions open;
};

/* Side a chooses the devices and the counts, and side b follows. */
static MUST_CHECK bool choose_devices(void *user, struct error *error)
{
    const struct ab_run *ab = user;
    for (const struct session_side *side = ab->session->sides; side < ab->session->sides + 2;
         side++)
        if (!discovery_require_device(ab->session->arena, &side->sweep.inventory, error))
            return FAIL_IN(error, "side %s", side->name);

    TRY(sweep_select(ab->a, error));
    TRY(sweep_probe(ab->a, error));
    FOR_EACH (const struct device_run, run, &ab->a->runs)
        LIST_PUSH(ab->b->arena, &ab->b->report.plan.devices, run->plan);

    TRY(counterparts_follow(ab->b, ab->a, &ab->options.pairs, error));
    if (ab->b->runs.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "side b has none of side a's devices; to compare different ones, say so as in "
                    "--pair %s=%s",
                    ab->a->runs.items[0].found.identity.id,
                    ab->b->inventory.devices.items[0].identity.id);
    return sweep_probe(ab->b, error);
}

static void add_side(struct arena *arena, const struct session_side *measured, const char *role,
                     struct reports *side, struct strings *notes)
{
    side_add(arena, side, &measured->sweep.report,
             arena_format(arena, "(side %s)", measured->name));

    const char *changes = strings_join(arena, &measured->environment, " ");
    LIST_PUSH(arena, notes,
              arena_format(arena, "Side %s (%s): %s", measured->name, role,
                           string_or(changes, "the environment as it is")));
}

bool ab_compare(const struct session *session, struct compare_options options,
                struct comparison *comparison, struct error *error)
{
    /* The plan applies the selectors, and positions in its reports are not those of `list`. */
    options.selectors = (struct strings){0};
    options.advice = "Some results are inconclusive; a larger --budget would help.";

    struct arena *arena = session->arena;
    struct sides sides = {0};
    add_side(arena, &session->sides[0], "base", &sides.base, &sides.notes);
    add_side(arena, &session->sides[1], "new", &sides.new, &sides.notes);

    FOR_EACH (const struct device_run, run, &session->sides[0].sweep.runs)
        if (run->cannot_share)
            LIST_PUSH(arena, &sides.notes, device_run_sharing_note(arena, run));
    return compare_sides(arena, &sides, &options, comparison, error);
}

static struct strings unsettled_experiments(struct arena *arena, const struct strings *planned,
                                            const struct compared_device *device)
{
    struct strings unsettled = {0};
    FOR_EACH (const struct compared_result, result, &device->results) {
        const bool is_short =
            result->role != ROLE_INFO && result->new_values.count < FEWEST_REPLICATES;
        if (result->verdict == VERDICT_INCONCLUSIVE && (result->decisive || is_short))
            LIST_PUSH(arena, &unsettled, result->experiment);
    }

    struct strings in_order = {0};
    FOR_EACH (const char *, experiment, planned)
        if (strings_has(&unsettled, *experiment))
            LIST_PUSH(arena, &in_order, *experiment);
    return in_order;
}

static MUST_CHECK bool find_open_questions(void *user, bool *is_open, struct error *error)
{
    struct ab_run *ab = user;
    struct arena *arena = ab->session->arena;
    struct comparison so_far;
    TRY(sweep_conclude(ab->a, error));
    TRY(sweep_conclude(ab->b, error));
    TRY(ab_compare(ab->session, ab->options, &so_far, error));

    ab->open.count = 0;
    FOR_EACH (struct device_run, run, &ab->a->runs) {
        const struct compared_device *device =
            comparison_find_device(&so_far, run->found.identity.id);
        if (!device || verdict_is_bad(device->verdict) || !turns_may_add_round(&ab->turns, run))
            continue;

        const struct open_question question = {
            run, unsettled_experiments(arena, &ab->a->report.plan.experiments, device)};
        if (question.experiments.count > 0)
            LIST_PUSH(arena, &ab->open, question);
    }

    *is_open = ab->open.count > 0;
    return arena_check(arena, error);
}

static MUST_CHECK bool add_pairs(void *user, bool *may_grow, struct error *error)
{
    const struct ab_run *ab = user;
    FOR_EACH (const struct open_question, question, &ab->open) {
        TRY(turns_add_round(&ab->turns, question->run, &question->experiments, error));
        *may_grow &= turns_may_add_round(&ab->turns, question->run);
    }
    return true;
}

/* The last analysis is that of ab_run, when the reports have been saved. */
static MUST_CHECK bool measure(void *user, struct error *error)
{
    struct ab_run *ab = user;
    ab->turns = session_turns(ab->session);
    TRY(turns_measure_plan(&ab->turns, error));

    const struct extension extension = {
        .begin_ns = ab->begin_ns,
        .budget_ns = ab->budget_ns * (double)ab->a->runs.count,
        .rounds = 1 + ab->a->report.plan.processes,
        .judge = find_open_questions,
        .add_round = add_pairs,
        .user = ab,
    };
    return extend_until_settled(&extension, error);
}

bool ab_run(struct session *session, struct compare_options options, double budget_ns,
            struct comparison *comparison, struct error *error)
{
    struct ab_run ab = {
        session,       &session->sides[0].sweep, &session->sides[1].sweep, options, budget_ns,
        clock_now_ns()};
    session->hooks = (struct session_hooks){choose_devices, measure, .user = &ab};
    TRY(session_run(session, error));
    return ab_compare(session, options, comparison, error);
}

#ifndef __linux__
bool ab_program_run(struct session *session, const struct ab_program *program,
                    struct compare_options options, struct comparison *comparison,
                    struct error *error)
{
    (void)session;
    (void)program;
    (void)options;
    (void)comparison;
    return FAIL(error, ERROR_USAGE, "ab can run a program on Linux only");
}
#endif
