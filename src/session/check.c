#include <math.h>

#include "base/os/clock.h"
#include "base/string.h"
#include "plan/planner.h"
#include "session/internal.h"

/* It compares after 1, 2, 4 and 8 runs. By then the noise that is left is the baseline's. */
enum { MOST_RUNS = 1 << (MOST_ANALYSES - 1) };

/* Of a fleet's baseline, only this host's reports count. */
static MUST_CHECK bool choose_host(struct check *check, struct error *error)
{
    struct arena *arena = check->session.arena;
    struct hosts hosts = {0};
    TRY(hosts_gather(arena, &check->sides.base, "the baseline", &hosts, error));
    if (hosts.count == 0)
        return FAIL(error, ERROR_FILE, "%s", strings_join(arena, &check->sides.problems, "\n"));

    const char *name = string_or(machine_describe(arena).name, "");
    check->host = &hosts.items[0];
    if (hosts.count > 1)
        check->host = hosts_find(&hosts, name);
    if (!check->host)
        return FAIL(error, ERROR_USAGE, "%s holds reports of %zu hosts, and none of this one (%s)",
                    check->baseline, hosts.count, name);
    if (check->host->subjects.count == 0)
        return FAIL(error, ERROR_USAGE, "%s holds no device to check", check->baseline);

    check->sides.base = check->host->reports;
    return true;
}

static MUST_CHECK bool repeat_plan(struct arena *arena, const struct report *report,
                                   const struct workload *given, struct plan *plan,
                                   struct error *error)
{
    const char *file = report->file;
    FOR_EACH (const struct device_report, device, &report->devices)
        if (device_is_trace(device))
            return FAIL(error, ERROR_USAGE,
                        "%s is a trace, which check cannot repeat; trace the program again, and "
                        "use compare",
                        file);

    if (strings_has(&report->plan.experiments, PROGRAM_EXPERIMENT))
        return FAIL(error, ERROR_USAGE,
                    "%s holds a program's times, which check cannot repeat; use ab", file);

    if (!plan_repeat(arena, &report->plan, given, plan, error) ||
        (plan->pin && !machine_check_pin(plan->pin, error)))
        return FAIL_IN(error, "%s: its plan cannot be repeated", file);
    return true;
}

static MUST_CHECK bool choose_devices(void *user, struct error *error)
{
    struct check *check = user;
    struct sweep *sweep = &check->session.sides[0].sweep;
    const struct strings *selectors = &check->options.selectors;

    /* Twins are all kept, so that none is taken for another. */
    struct matching matching = {
        .is_same_host = string_equal(check->host->name, string_or(sweep->report.host.name, "")),
    };
    struct strings ids = {0};
    FOR_EACH (const struct subject, subject, &check->host->subjects) {
        const struct identity *identity = &subject->device->identity;
        if (identity->ambiguous || subject_is_selected(subject, selectors)) {
            LIST_PUSH(sweep->arena, &matching.base, ((struct candidate){.identity = identity}));
            LIST_PUSH(sweep->arena, &ids, identity->id);
        }
    }

    struct found_devices found = {0};
    TRY(counterparts_find(sweep, &matching, &check->options.pairs, &found, error));

    /* The saved report must not claim to have looked for the others. */
    if (selectors->count > 0) {
        FOR_EACH (const struct found_device, device, &found)
            if (!strings_has(&ids, device->identity.id))
                LIST_PUSH(sweep->arena, &ids, device->identity.id);
        sweep->report.plan.selectors = ids;
    }

    return sweep_take(sweep, &found, error);
}

static bool may_run_again(const struct check *check)
{
    const double elapsed_ns = (double)(clock_now_ns() - check->begin_ns);
    const double devices = (double)check->session.sides[0].sweep.runs.count;
    return check->runs < MOST_RUNS &&
           elapsed_ns + elapsed_ns / (double)check->runs <= devices * check->budget_ns;
}

static bool has_gross_slowdown(const struct comparison *comparison)
{
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        FOR_EACH (const struct compared_result, result, &device->results)
            if (result->is_grossly_slower)
                return true;
    return false;
}

/* One run may have met a passing fault, so a regression gets a second whatever the budget. More
 * runs can settle a gross slowdown, but nothing else that makes a comparison incomplete. */
static bool needs_more_runs(const struct check *check, bool may_go_on)
{
    const struct comparison *comparison = &check->comparison;
    if (comparison->verdict == VERDICT_REGRESSED)
        return check->runs == 1;
    if (has_gross_slowdown(comparison))
        return may_go_on;
    return may_go_on && comparison->complete && !comparison->conclusive;
}

/* The verdict is always that of all runs so far. */
static MUST_CHECK bool add_run(struct check *check, const struct report *report,
                               struct error *error)
{
    struct arena *arena = check->session.arena;
    check->runs++;
    side_add(arena, &check->sides.new, report, "(measured now)");

    const bool may_go_on = may_run_again(check);
    const bool is_power_of_two = (check->runs & (check->runs - 1)) == 0;
    if (may_go_on && !is_power_of_two)
        return true;

    TRY(compare_sides(arena, &check->sides, &check->options, &check->comparison, error));
    check->is_done = !needs_more_runs(check, may_go_on);
    return true;
}

static MUST_CHECK bool save_the_unsaved(struct check *check, struct saving saving,
                                        struct error *error)
{
    const struct reports unsaved = check->unsaved;
    check->unsaved = (struct reports){0};
    FOR_EACH (const struct report, report, &unsaved)
        TRY(session_save(check->session.arena, saving, report, check->session.listener->tell,
                         error));
    return true;
}

static bool looks_slower(const struct compared_result *result, double threshold)
{
    const bool is_unsettled = result->decisive && result->verdict == VERDICT_INCONCLUSIVE;
    return result->is_grossly_slower || (is_unsettled && result->judged_ratio > 1 + threshold);
}

/* Such a run would raise the baseline, and so hide the slowdown from the next check. */
static bool may_be_slower(const struct comparison *comparison)
{
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        FOR_EACH (const struct compared_result, result, &device->results)
            if (looks_slower(result, comparison->threshold))
                return true;
    return comparison->verdict == VERDICT_REGRESSED;
}

static MUST_CHECK bool review(void *user, const struct report *report, struct saving *saving,
                              struct error *error)
{
    struct check *check = user;
    TRY(add_run(check, report, error));

    /* Saved now, it could join the baseline and then turn out to have regressed. */
    if (!check->is_done) {
        LIST_PUSH(check->session.arena, &check->unsaved, *report);
        saving->destination = NULL;
        return true;
    }

    if (may_be_slower(&check->comparison))
        saving->keep_out_of = check->baseline;
    return save_the_unsaved(check, *saving, error);
}

bool check_prepare(struct check *check, struct strings *inputs, struct error *error)
{
    struct session *session = &check->session;
    if (string_equal(check->baseline, "-"))
        return FAIL(error, ERROR_USAGE, "check needs its baseline in a file or a folder");

    TRY(side_load(session->arena, check->baseline, NULL, inputs, &check->sides, &check->sides.base,
                  error));
    TRY(choose_host(check, error));

    /* A run that found no device may have been asked for one that never existed. */
    const struct report *latest = &check->host->reports.items[check->host->reports.count - 1];
    while (latest->devices.count == 0)
        latest--;
    TRY(repeat_plan(session->arena, latest, check->workload, &session->plan, error));

    if (isnan(check->budget_ns))
        check->budget_ns = DEFAULT_BUDGETS * session->plan.budget_ns;
    check->options.may_measure_more = true;
    check->options.advice =
        "Some results are inconclusive; more sweeps in the baseline or a larger --budget may help.";
    session->hooks = (struct session_hooks){choose_devices, .review = review, .user = check};
    return hosts_check_selectors(session->arena, &(struct hosts){check->host, 1, 1},
                                 &check->options.selectors, error);
}

bool check_run(struct check *check, struct error *error)
{
    struct session *session = &check->session;
    check->begin_ns = clock_now_ns();

    while (!check->is_done) {
        if (check->runs == 1 && check->comparison.verdict == VERDICT_REGRESSED)
            session->listener->tell("that looks like a regression; measuring again to be sure");
        else if (check->runs > 0)
            session->listener->tell("the verdict is not yet certain; measuring again");

        if (!session_run(session, error)) {
            /* As partial reports, which no baseline takes in. */
            const struct saving saving = {session->sides[0].destination, .is_interrupted = true};
            IGNORE_FAILURE(save_the_unsaved(check, saving, &(struct error){0}));
            return false;
        }
    }
    return true;
}
