#include "compare/check.h"

#include "base/string.h"
#include "compare/counterparts.h"
#include "compare/outcome.h"
#include "compare/sides/loading.h"
#include "plan/planner.h"
#include "reporter/json/report_file.h"

#define UNCONFIRMED "only one of two measurements showed it; run the check again"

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

    check->sides.base.sources = check->host->sources;
    return true;
}

static MUST_CHECK bool repeat_plan(struct arena *arena, const char *file, struct plan *plan,
                                   struct error *error)
{
    struct report report;
    TRY(report_load(arena, file, &report, error));
    FOR_EACH (const struct device_report, device, &report.devices)
        if (device_is_trace(device))
            return FAIL(error, ERROR_USAGE,
                        "%s is a trace, which check cannot repeat; trace the program again, and "
                        "use compare",
                        file);

    if (!plan_repeat(arena, &report.plan, plan, error) ||
        (plan->pin && !machine_check_pin(plan->pin, error)))
        return FAIL_IN(error, "%s: its plan cannot be repeated", file);
    return true;
}

static MUST_CHECK bool choose_devices(void *user, struct error *error)
{
    struct check *check = user;
    struct sweep *sweep = &check->session.sides[0].sweep;
    const struct strings *selectors = &check->options->selectors;

    /* Twins are all kept, so that none is taken for another. */
    struct matching matching = {
        .is_same_host = string_equal(check->host->name, string_or(sweep->report.host.name, "")),
    };
    struct strings ids = {0};
    FOR_EACH (const struct subject, subject, &check->host->subjects) {
        const struct identity *identity = &subject->latest->identity;
        if (selectors->count == 0 || identity->ambiguous ||
            matching_any_selector(identity, subject->latest->position, selectors)) {
            LIST_PUSH(sweep->arena, &matching.base, ((struct candidate){.identity = identity}));
            LIST_PUSH(sweep->arena, &ids, identity->id);
        }
    }

    struct found_devices found = {0};
    TRY(counterparts_find(sweep, &matching, &check->options->pairs, &found, error));

    /* The saved report must not claim to have looked for the others. */
    if (selectors->count > 0) {
        FOR_EACH (const struct found_device, device, &found)
            if (!strings_has(&ids, device->identity.id))
                LIST_PUSH(sweep->arena, &ids, device->identity.id);
        sweep->report.plan.selectors = ids;
    }

    return sweep_take(sweep, &found, error);
}

static MUST_CHECK bool compare_with_baseline(void *user, const struct report *report,
                                             struct saving *saving, struct error *error)
{
    struct check *check = user;
    struct sides sides = check->sides;
    side_add(check->session.arena, &sides.new, report, "(measured now)");
    TRY(compare_sides(check->session.arena, &sides, check->options, &check->comparison, error));

    if (check->comparison.verdict == VERDICT_REGRESSED)
        saving->keep_out_of = check->baseline;
    return true;
}

bool check_prepare(struct check *check, struct strings *inputs, struct error *error)
{
    struct session *session = &check->session;
    if (string_equal(check->baseline, "-"))
        return FAIL(error, ERROR_USAGE, "check needs its baseline in a file or a folder");

    TRY(sides_load_base(session->arena, check->baseline, inputs, &check->sides, error));
    TRY(choose_host(check, error));

    const struct source *latest = &check->host->sources.items[check->host->sources.count - 1];
    TRY(repeat_plan(session->arena, latest->file, &session->plan, error));

    session->hooks = (struct session_hooks){choose_devices, compare_with_baseline, check};
    return hosts_check_selectors(session->arena, &(struct hosts){check->host, 1, 1},
                                 &check->options->selectors, error);
}

/* Whether the first measurement found this failure of a result too. */
static bool is_confirmed(const struct compared_result *result, const struct compared_device *first)
{
    /* A device that was lost as a whole confirms that its results are, but no figure. */
    if (first->results.count == 0)
        return verdict_is_bad(first->verdict) && result->verdict != VERDICT_REGRESSED;

    const struct compared_result *earlier =
        compared_results_find(&first->results, result->id, result->statistic);
    return earlier && verdict_is_bad(earlier->verdict);
}

static void doubt_unconfirmed(struct compared_device *device, const struct comparison *first)
{
    struct compared_device earlier = {.verdict = VERDICT_NOT_COMPARED};
    FOR_EACH (const struct compared_device, candidate, &first->devices)
        if (string_equal(candidate->id, device->id))
            earlier = *candidate;

    const bool is_lost = device->results.count == 0 && verdict_is_bad(device->verdict);
    if (is_lost && !verdict_is_bad(earlier.verdict)) {
        device->verdict = VERDICT_INCONCLUSIVE;
        device->reason = UNCONFIRMED;
    }

    FOR_EACH (struct compared_result, result, &device->results) {
        if (verdict_is_bad(result->verdict) && !is_confirmed(result, &earlier)) {
            result->verdict = VERDICT_INCONCLUSIVE;
            result->reason = UNCONFIRMED;
        }
    }
}

/* Each measurement is judged alone and both must fail, so the second can only lower the rate of
 * false alarms. Pooling them, or keeping the worse, would raise it. */
bool check_run(struct check *check, struct error *error)
{
    TRY(session_run(&check->session, error));
    const struct comparison first = check->comparison;
    if (first.verdict != VERDICT_REGRESSED)
        return true;

    check->session.listener->tell("that looks like a regression; measuring again to be sure");
    TRY(session_run(&check->session, error));

    struct comparison *second = &check->comparison;
    FOR_EACH (struct compared_device, device, &second->devices)
        doubt_unconfirmed(device, &first);
    comparison_sum_up(second);

    LIST_PUSH(
        check->session.arena, &second->notes,
        second->verdict == VERDICT_REGRESSED
            ? "Two measurements agree; this is the second."
            : "A first measurement showed a regression, which this second one does not confirm.");
    return true;
}
