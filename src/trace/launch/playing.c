/* Plays the variants of a traced program's loop in workers, once the program has ended. */
#include "trace/launch/launch.h"

#include <math.h>

#include "base/number.h"
#include "base/os/clock.h"
#include "base/quantile.h"
#include "compare/judge/judge.h"
#include "experiments/list.h"
#include "plan/planner.h"

/* Each process gives one pair of times for each variant. */
enum { PROCESSES = 6 };

/* A process takes samples of so many commands, for about so long in all. */
#define SAMPLE_COMMANDS 200.0
#define PROCESS_NS (150 * NS_PER_MS)
#define MOST_SAMPLES_OF_A_VARIANT 8

/* A change counts from this share, and chance may fake one so often. */
#define THRESHOLD 0.02
#define ERROR_RATE 0.025

static bool goes_on(void *user, const struct sweep_progress *progress)
{
    const struct playing *playing = user;
    playing->show_progress(progress);
    return clock_now_ns() < playing->deadline_ns;
}

static const char *why_stopped(const struct playing *playing, const struct error *error)
{
    if (error->kind != ERROR_CANCELLED)
        return arena_copy(playing->arena, error->message);
    return arena_format(playing->arena,
                        "playing the program's loop takes longer than %s (--budget)",
                        number_duration(playing->budget_ns).text);
}

static MUST_CHECK bool open_sweep(struct playing *playing, struct error *error)
{
    struct plan plan;
    playing->deadline_ns = clock_now_ns() + (int64_t)playing->budget_ns;
    playing->sweep = (struct sweep){playing->arena, .observer = goes_on, .user = playing};
    TRY(plan_init(playing->arena, &plan, error));
    TRY(plan_set(playing->arena, &plan, "experiments", WORKLOAD_EXPERIMENT, error));
    plan.processes = PROCESSES;
    return sweep_open(&playing->sweep, &plan, (struct strings){0}, error);
}

/* A program may have chosen another driver for the device than this process would. */
static MUST_CHECK bool take_device(struct sweep *sweep, const struct identity *traced,
                                   struct error *error)
{
    sweep->runs.count = 0;
    sweep->report.plan.workload = (struct workload){0};
    sweep->report.plan.variants = (struct workloads){0};

    FOR_EACH (struct found_device, found, &sweep->inventory.devices)
        if (identity_same_device(traced, &found->identity) &&
            string_equal(traced->driver_version, found->identity.driver_version))
            return sweep_take(sweep, &(struct found_devices){found, 1, 1}, error);
    return FAIL(error, ERROR_NO_DEVICE,
                "cllatency itself cannot reach the device with that driver");
}

/* There is no workload yet, and the trace has audited the stamps. */
static MUST_CHECK bool probe(struct sweep *sweep, struct error *error)
{
    const struct plan *plan = &sweep->report.plan;
    const struct strings usual = plan_probes(sweep->arena, plan, true);
    struct strings probes = {0};
    FOR_EACH (const char *, name, &usual)
        if (!string_list_has(PROBE_WORKLOAD "," PROBE_SCALE, ',', *name))
            LIST_PUSH(sweep->arena, &probes, *name);
    LIST_PUSH(sweep->arena, &probes, PROBE_EMPTY_RUN);

    struct device_run *run = sweep->runs.items;
    sweep->progress.device = run->found.identity.name;
    TRY(device_run_probe(&sweep->launcher, plan, probes, run, error));
    sweep->progress.workers_done = 1;
    if (run->failures.count > 0)
        return FAIL(error, ERROR_DRIVER, "%s", run->failures.items[0]);
    return true;
}

static const char *prepare(void *user, const struct identity *device, double *empty_run_ns)
{
    struct playing *playing = user;
    struct error error;
    if (playing->budget_ns == 0)
        return "--budget is 0";

    if ((!playing->sweep.arena && !open_sweep(playing, &error)) ||
        !take_device(&playing->sweep, device, &error) || !probe(&playing->sweep, &error))
        return why_stopped(playing, &error);

    *empty_run_ns = fmax(playing->sweep.runs.items->profile.empty_run_ns, 0);
    return NULL;
}

static void set_counts(struct sweep *sweep, const struct workloads *variants, double iteration_ns)
{
    struct plan *plan = &sweep->report.plan;
    plan->workload = variants->items[0];
    plan->variants = (struct workloads){variants->items + 1, variants->count - 1};

    const double iterations = PROCESS_NS / (double)variants->count / iteration_ns;
    const double batch = ceil(fmin(SAMPLE_COMMANDS / (double)plan->workload.commands,
                                   iterations / MOST_SAMPLES_OF_A_VARIANT));
    struct device_plan *device = &sweep->runs.items->plan;
    device->processes = PROCESSES;
    properties_set_number(sweep->arena, &device->counts, "workload.batch", batch);
    properties_set_number(sweep->arena, &device->counts, "workload.batches",
                          fmin(ceil(iterations / batch), MOST_SAMPLES_OF_A_VARIANT));
}

static struct played judge_variant(struct arena *arena, const struct result *plain,
                                   const struct result *variant)
{
    struct numbers base = {0};
    struct numbers new = {0};
    for (size_t i = 0; i < plain->process_medians.count; i++) {
        if (!isnan(plain->process_medians.items[i] + variant->process_medians.items[i])) {
            LIST_PUSH(arena, &base, plain->process_medians.items[i]);
            LIST_PUSH(arena, &new, variant->process_medians.items[i]);
        }
    }

    const struct hypothesis_test test = {
        .estimate = {shift_paired(arena, &base, &new), base.count, .is_paired = true},
        .threshold = THRESHOLD,
        .alpha = ERROR_RATE,
        .analyses = 1,
    };
    struct compared_result change = compared_result_of(plain, STATISTIC_MEDIAN);
    change.base = plain->median;
    change.new = variant->median;
    judge(&test, &change);

    struct played played = {variant->median, change.judged_ratio, change.judged_low,
                            change.judged_high, PLAYED_NO_FASTER};
    if (change.verdict == VERDICT_IMPROVED)
        played.outcome = PLAYED_FASTER;
    else if (!(change.judged_low >= 1 - THRESHOLD))
        played.outcome = PLAYED_UNSETTLED;
    return played;
}

/* What was measured before the time ran out may be enough. */
static const char *play(void *user, const struct workloads *variants, double iteration_ns,
                        struct played *played)
{
    struct playing *playing = user;
    struct sweep *sweep = &playing->sweep;
    struct error stop = {ERROR_CANCELLED};
    struct error error;
    set_counts(sweep, variants, iteration_ns);
    for (size_t round = 0; round < PROCESSES && sweep->runs.items->failures.count == 0; round++)
        if (!sweep_round(sweep, round, &stop))
            break;
    if (!sweep_conclude(sweep, &error))
        return why_stopped(playing, &error);

    const struct results *results = &sweep->report.devices.items->results;
    FOR_EACH (const struct result, result, results) {
        if (result->status == RESULT_OK &&
            numbers_known(&result->process_medians) >= FEWEST_REPLICATES)
            played[result - results->items] = judge_variant(playing->arena, results->items, result);
        else if (result->status == RESULT_OK || result->status == RESULT_SKIPPED)
            return why_stopped(playing, &stop);
        else
            return arena_format(playing->arena, "the loop could not be played (%s)",
                                result->reason);
    }
    return NULL;
}

struct trace_player playing_begin(struct playing *playing)
{
    return (struct trace_player){prepare, play, playing};
}

void playing_end(struct playing *playing)
{
    if (playing->sweep.arena)
        sweep_close(&playing->sweep);
    playing->show_progress(NULL);
}
