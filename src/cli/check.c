#include "base/string.h"
#include "cli/comparing.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "compare/counterparts.h"
#include "reporter/json/report_file.h"

static const struct option check_options[] = {
    {"save", 0, "FILE|DIR/", "keep the new report"},
    {"label", 0, "TEXT", "a note to keep in it"},
    {0},
};

struct check {
    struct invocation *invocation;
    struct compare_options options;
    struct side base;
    struct host_group host;
    bool is_same_host;
    struct plan plan;
};

/* Of a fleet's baseline, only this host's reports count. */
static MUST_CHECK bool choose_host(struct check *check, const char *path)
{
    struct invocation *invocation = check->invocation;
    const char *name = string_or(machine_describe(invocation->arena).name, "");
    struct host_groups hosts = {0};
    TRY(host_groups_gather(invocation->arena, &check->base, "the baseline", &hosts,
                           invocation->error));
    TRY(hosts.count > 0 || FAIL(invocation->error, ERROR_FILE, "%s",
                                strings_join(invocation->arena, &check->options.problems, "\n")));
    const struct host_group *host = hosts.count == 1 ? hosts.items : host_groups_find(&hosts, name);
    TRY(host ||
        FAIL(invocation->error, ERROR_USAGE,
             "%s holds reports of %zu hosts, and none of this one (%s)", path, hosts.count, name));
    TRY(host->subjects.count > 0 ||
        FAIL(invocation->error, ERROR_USAGE, "%s holds no device to check", path));
    check->host = *host;
    check->is_same_host = string_equal(host->name, name);
    check->base = (struct side){host->sources, host->subjects.items[0].runs};
    check->base.runs.count = (size_t)(host->subjects.items[host->subjects.count - 1].latest + 1 -
                                      check->base.runs.items);
    return true;
}

static MUST_CHECK bool load_baseline(struct check *check, const char *path)
{
    struct invocation *invocation = check->invocation;
    struct report latest;
    TRY(!string_equal(path, "-") ||
        FAIL(invocation->error, ERROR_USAGE, "check needs its baseline in a file or a folder"));
    TRY(comparing_load(invocation, path, NULL, &check->base, &check->options) &&
        choose_host(check, path));
    const char *file = check->host.sources.items[check->host.sources.count - 1]->file;
    TRY(report_load(invocation->arena, file, &latest, invocation->error));
    if (strings_has(&latest.plan.experiments, "trace"))
        return FAIL(
            invocation->error, ERROR_USAGE,
            "%s is a trace, which check cannot repeat; trace the program again, and use compare",
            file);
    if (!plan_repeat(invocation->arena, &latest.plan, &check->plan, invocation->error) ||
        (check->plan.pin && !machine_check_pin(check->plan.pin, invocation->error)))
        return FAIL_IN(invocation->error, "%s: its plan cannot be repeated", file);
    return true;
}

/* Twins are all kept, so that none is taken for another. */
static MUST_CHECK bool choose_devices(const struct check *check, struct sweep *sweep)
{
    struct invocation *invocation = check->invocation;
    const struct strings *selectors = &check->options.selectors;
    struct matching matching = {.is_same_host = check->is_same_host};
    struct strings wanted = {0};
    FOR_EACH (const struct subject, subject, &check->host.subjects) {
        const struct run *run = subject->latest;
        bool is_wanted = selectors->count == 0 || run->identity.ambiguous;
        FOR_EACH (const char *, selector, selectors)
            is_wanted |= identity_matches_selector(&run->identity, run->position, *selector);
        if (is_wanted) {
            LIST_PUSH(invocation->arena, &matching.base,
                      ((struct candidate){.identity = &run->identity}));
            LIST_PUSH(invocation->arena, &wanted, run->identity.id);
        }
    }
    struct found_devices found = {0};
    TRY(counterparts_find(sweep, &matching, &check->options.pairs, &check->plan.devices, &found,
                          invocation->error));
    /* The saved report must not claim to have looked for the others. */
    if (selectors->count > 0) {
        FOR_EACH (const struct found_device, device, &found)
            if (!strings_has(&wanted, device->identity.id))
                LIST_PUSH(invocation->arena, &wanted, device->identity.id);
        sweep->report.plan.selectors = wanted;
    }
    return sweep_take(sweep, &found, invocation->error);
}

static MUST_CHECK bool measure_and_compare(struct check *check, struct comparison *comparison)
{
    struct invocation *invocation = check->invocation;
    struct error *error = invocation->error;
    struct progress progress;
    struct sweep sweep;
    struct side new = {0};
    TRY(progress_begin(&progress, error));
    const struct sweep_options options = {
        .plan = &check->plan, .observer = progress_show, .user = &progress};
    const bool began =
        sweep_open(invocation->arena, &options, &sweep, error) && choose_devices(check, &sweep);
    const bool finished = began && sweep_measure(&sweep, error);
    const struct error cause = *error;
    progress_end(&progress);
    const bool concluded = began && measuring_conclude(invocation, &sweep);
    sweep_close(&sweep);
    TRY(concluded);

    side_add(invocation->arena, &new, &sweep.report, "(measured now)");
    struct error refusal = cause;
    const bool compared = finished && compare_sides(invocation->arena, &check->base, &new,
                                                    &check->options, comparison, &refusal);
    struct saving saving = {arguments_value(&invocation->arguments, "save"),
                            .is_interrupted = !finished};
    if (compared && comparison->verdict == VERDICT_REGRESSED)
        saving.keep_out_of = invocation->arguments.operands.items[0];
    TRY(output_save(invocation->arena, saving, &sweep.report, error));
    if (!compared)
        *error = refusal;
    return compared;
}

/* Refuses bad selectors before anything is measured, by holding the baseline against itself. */
static MUST_CHECK bool rehearse(struct check *check)
{
    if (check->options.selectors.count == 0)
        return true;
    struct compare_options options = check->options;
    struct comparison comparison;
    options.pairs = (struct strings){0};
    return compare_sides(check->invocation->arena, &check->base, &check->base, &options,
                         &comparison, check->invocation->error);
}

/* Each measurement is judged alone and both must fail, so the second can only lower the rate of
 * false alarms. Pooling them, or keeping the worse, would raise it. */
static MUST_CHECK bool check(struct invocation *invocation)
{
    const struct strings *paths = &invocation->arguments.operands;
    const char *destination = arguments_value(&invocation->arguments, "save");
    struct check check = {.invocation = invocation};
    struct comparison first;
    struct comparison second;
    TRY(paths->count == 1 || FAIL(invocation->error, ERROR_USAGE,
                                  "check takes one baseline, a report or a folder of them"));
    if (string_equal(destination, "-"))
        return FAIL(invocation->error, ERROR_USAGE, "--save takes a file or a folder");
    TRY(comparing_prepare(invocation, &check.options) && load_baseline(&check, paths->items[0]) &&
        rehearse(&check));
    TRY(claim_destination(&invocation->claims, destination, invocation->error));
    TRY(comparing_claim_output(invocation));
    TRY(measure_and_compare(&check, &first));
    if (first.verdict != VERDICT_REGRESSED)
        return comparing_deliver(invocation, &first);
    output_tell("that looks like a regression; measuring again to be sure");
    TRY(measure_and_compare(&check, &second));
    comparison_confirm(&second, &first);
    LIST_PUSH(
        invocation->arena, &second.notes,
        second.verdict == VERDICT_REGRESSED
            ? "Two measurements agree; this is the second."
            : "A first measurement showed a regression, which this second one does not confirm.");
    return comparing_deliver(invocation, &second);
}

const struct command check_command = {
    .name = "check",
    .operands = "BASE",
    .summary = "Repeat a baseline's plan and compare; a regression is measured twice.",
    .options = {{device_option, check_options, comparison_options}},
    .run = check,
};
