/* The change in one result, and how much of it the host may explain. */
#include <math.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/quantile.h"
#include "base/string.h"
#include "compare/judge/judge.h"

/* A stall strikes one worker of a pair and not the other. */
#define PAIRED_TAIL_SWING 1.6
/* A host is busy if other programs keep this share of its CPUs at work. */
#define BUSY_SHARE 0.2
/* Other virtual machines add no load, but threads then wake this many times more slowly. */
#define BUSY_WAKING 8

/* A result that no control follows closely has gone with up to this power of one. */
#define UNCONTROLLED_POWER 2

/* The error of one process's control. And that of a power that is fitted within runs, where a few
 * processes may give all the spread, when it is applied between them. */
#define CONTROL_NOISE 0.025
#define FIT_ERROR 0.2

/* So many runs a side show for themselves how far runs scatter. */
enum { SEVERAL_RUNS = 3 };

static double value_at(const struct numbers *values, size_t process)
{
    return process < values->count ? values->items[process] : (double)NAN;
}

/* Each run counts once. NaN if one has no values. */
static double mean_logarithm(struct arena *scratch, const struct number_lists *runs)
{
    double sum = 0;
    FOR_EACH (const struct numbers, values, runs)
        sum += trimmed_mean_of(scratch, values, LOG_SCALE).mean;
    return isfinite(sum) ? sum / (double)runs->count : (double)NAN;
}

static struct number_lists process_controls(struct arena *scratch, const struct runs *runs,
                                            const char *key)
{
    struct number_lists by_run = {0};
    FOR_EACH (const struct run, run, runs) {
        struct numbers times_ns = {0};
        FOR_EACH (const struct process, process, &run->device->processes)
            LIST_PUSH(scratch, &times_ns, properties_number(&process->controls, key));
        LIST_PUSH(scratch, &by_run, times_ns);
    }
    return by_run;
}

double control_change(struct arena *scratch, const struct runs *base, const struct runs *new,
                      const char *key)
{
    const struct number_lists before = process_controls(scratch, base, key);
    const struct number_lists after = process_controls(scratch, new, key);
    return mean_logarithm(scratch, &after) - mean_logarithm(scratch, &before);
}

static size_t count_known(const struct series *series)
{
    size_t count = 0;
    FOR_EACH (const struct numbers, values, &series->values)
        count += numbers_known(values);
    return count;
}

static struct estimate from_pairs(struct arena *scratch, const struct evidence *evidence)
{
    struct numbers base = {0};
    struct numbers new = {0};
    for (size_t run = 0; run < evidence->base.runs.count; run++) {
        const struct run *partner =
            runs_find_partner(&evidence->new.runs, &evidence->base.runs.items[run]);
        const struct numbers *before = &evidence->base.values.items[run];
        const struct numbers *after =
            &evidence->new.values.items[partner - evidence->new.runs.items];
        for (size_t process = 0; process < before->count; process++) {
            if (!isnan(before->items[process] + value_at(after, process))) {
                LIST_PUSH(scratch, &base, before->items[process]);
                LIST_PUSH(scratch, &new, after->items[process]);
            }
        }
    }

    return (struct estimate){
        .shift = shift_paired(scratch, &base, &new),
        .replicates = base.count,
        .is_paired = true,
        .allowance = evidence->statistic == STATISTIC_P99 ? log(PAIRED_TAIL_SWING) : 0,
        .host_change = NAN,
    };
}

static void add_to_scatter(struct arena *scratch, const struct series *series,
                           struct scatter *scatter)
{
    struct numbers x = {0};
    struct numbers y = {0};
    for (size_t run = 0; run < series->runs.count; run++) {
        const struct numbers *values = &series->values.items[run];
        for (size_t process = 0; process < values->count; process++) {
            LIST_PUSH(scratch, &x, log(value_at(&series->controls.items[run], process)));
            LIST_PUSH(scratch, &y, log(values->items[process]));
        }
    }
    scatter_add_set(scatter, &x, &y);
}

/* Processes meet the host in different states, and so show how closely the result follows it. */
static struct slope fit_power(struct arena *scratch, const struct evidence *evidence,
                              struct slope prior)
{
    struct scatter scatter = {0};
    add_to_scatter(scratch, &evidence->base, &scatter);
    add_to_scatter(scratch, &evidence->new, &scatter);

    const struct slope fitted = slope_update(prior, &scatter, CONTROL_NOISE, FIT_ERROR);
    return (struct slope){fmax(0, fitted.value), fitted.deviation};
}

/* The values as they would have been where the controls' logarithm is `level`. */
static struct number_lists without_host(struct arena *scratch, const struct series *series,
                                        double power, double level)
{
    struct number_lists adjusted = {0};
    for (size_t run = 0; run < series->runs.count; run++) {
        const struct numbers *values = &series->values.items[run];
        const struct numbers *controls = &series->controls.items[run];
        const double usual = trimmed_mean_of(scratch, controls, LOG_SCALE).mean;

        struct numbers scaled = {0};
        for (size_t process = 0; process < values->count; process++) {
            const double own = log(value_at(controls, process));
            const double host = isfinite(own) ? own : usual;
            LIST_PUSH(scratch, &scaled, values->items[process] * exp(-power * (host - level)));
        }
        LIST_PUSH(scratch, &adjusted, scaled);
    }
    return adjusted;
}

static double change_of_controls(struct arena *scratch, const struct evidence *evidence)
{
    return mean_logarithm(scratch, &evidence->new.controls) -
           mean_logarithm(scratch, &evidence->base.controls);
}

static struct run latest_run(const struct series *series)
{
    return series->runs.items[series->runs.count - 1];
}

static bool is_of_one_host(const struct evidence *evidence)
{
    return string_equal(latest_run(&evidence->base).report->host.name,
                        latest_run(&evidence->new).report->host.name);
}

static struct estimate from_runs(struct arena *scratch, struct evidence evidence,
                                 struct noise noise)
{
    /* Controls say less on another host, or where they were not timed between the blocks. */
    const bool has_block_controls = !isnan(change_of_controls(scratch, &evidence));
    if (!has_block_controls || !is_of_one_host(&evidence))
        noise.power.deviation *= 2;
    else if (noise.is_controlled)
        noise.power = fit_power(scratch, &evidence, noise.power);

    if (!has_block_controls) {
        evidence.base.controls = process_controls(scratch, &evidence.base.runs, ALLOCATOR_KEY);
        evidence.new.controls = process_controls(scratch, &evidence.new.runs, ALLOCATOR_KEY);
    }

    struct estimate estimate = {
        .replicates = at_most(count_known(&evidence.base), count_known(&evidence.new)),
        .host_change = change_of_controls(scratch, &evidence),
    };
    if (!isnan(estimate.host_change) && !scratch->failed) {
        const double level = mean_logarithm(scratch, &evidence.base.controls);
        evidence.base.values = without_host(scratch, &evidence.base, noise.power.value, level);
        evidence.new.values = without_host(scratch, &evidence.new, noise.power.value, level);
        estimate.host_error = noise.power.deviation * estimate.host_change;
    }

    estimate.shift =
        shift_unpaired(scratch, &evidence.base.values, &evidence.new.values, noise.between_runs);
    shift_add_error(&estimate.shift, estimate.host_error);
    return estimate;
}

/* In a third of its processes or more. */
static bool was_busy(const struct runs *runs)
{
    size_t processes = 0;
    size_t busy = 0;
    FOR_EACH (const struct run, run, runs) {
        processes += run->device->processes.count;
        FOR_EACH (const struct process, process, &run->device->processes)
            busy += process->load > BUSY_SHARE * run->report->host.cpu_count;
    }
    return busy > 0 && 3 * busy >= processes;
}

/* Where a host is always busy, several runs show what that does. */
static bool may_differ_in_load(struct arena *scratch, const struct runs *base,
                               const struct runs *new, bool has_several_runs)
{
    if (fabs(control_change(scratch, base, new, WAKE_KEY)) > log(BUSY_WAKING))
        return true;
    if (has_several_runs)
        return was_busy(base) != was_busy(new);
    return was_busy(base) || was_busy(new);
}

/* The runs are in the order of their times. */
static size_t count_states(const struct runs *runs, double state_s)
{
    size_t count = 0;
    double next_s = -HUGE_VAL;
    FOR_EACH (const struct run, run, runs) {
        const double created_s = state_s > 0 ? utc_parse(run->report->created) : 0;
        if (created_s >= next_s) {
            count++;
            next_s = created_s + state_s;
        }
    }
    return count;
}

/* Whether the first run of `left` came before the middle one of `right`, and its last after. */
static bool surrounds_middle(const struct runs *left, const struct runs *right)
{
    const char *middle = right->items[right->count / 2].report->created;
    return strcmp(left->items[0].report->created, middle) <= 0 &&
           strcmp(left->items[left->count - 1].report->created, middle) >= 0;
}

/* The share of a change that the controls suggest is the host's. Only a host that has moved the
 * same way can explain it. */
static double drift_of(struct arena *scratch, const struct evidence *evidence,
                       const struct estimate *estimate)
{
    const double sign = estimate->shift.change > 0 ? 1 : -1;
    const double of_allocator =
        control_change(scratch, &evidence->base.runs, &evidence->new.runs, ALLOCATOR_KEY);
    return fmax(0, fmax(sign * estimate->host_change, sign * of_allocator));
}

/* Whether some process of the faster side met a host as slow as the slower side's usual one. The
 * processes have then shown what that state does. */
static bool has_met_same_host(struct arena *scratch, const struct evidence *evidence,
                              const struct estimate *estimate)
{
    const bool is_slower = estimate->shift.change > 0;
    const struct series *faster = is_slower ? &evidence->base : &evidence->new;
    const struct series *slower = is_slower ? &evidence->new : &evidence->base;
    const double usual = mean_logarithm(scratch, &slower->controls);

    FOR_EACH (const struct numbers, controls, &faster->controls)
        FOR_EACH (const double, control, controls)
            if (log(*control) >= usual)
                return true;
    return false;
}

static double allowance_of(struct arena *scratch, const struct evidence *evidence,
                           const struct noise *noise, const struct estimate *estimate)
{
    const struct runs *base = &evidence->base.runs;
    const struct runs *new = &evidence->new.runs;
    const bool has_several_runs = count_states(base, noise->state_s) >= SEVERAL_RUNS &&
                                  count_states(new, noise->state_s) >= SEVERAL_RUNS;
    if (has_several_runs && surrounds_middle(base, new) && surrounds_middle(new, base))
        return 0;

    if (noise->busy_swing > noise->swing &&
        may_differ_in_load(scratch, base, new, has_several_runs))
        return log(noise->busy_swing);

    const double drift = drift_of(scratch, evidence, estimate);
    if (noise->is_controlled)
        return has_met_same_host(scratch, evidence, estimate) ? 0 : fmin(log(noise->swing), drift);
    return fmax(has_several_runs ? 0 : log(noise->swing), UNCONTROLLED_POWER * drift);
}

/* Of two unlike devices, the noisier one counts. */
static struct noise noise_of_sides(const struct evidence *evidence)
{
    const struct noise base =
        noise_of(latest_run(&evidence->base).device, evidence->base.latest, evidence->statistic);
    const struct noise new =
        noise_of(latest_run(&evidence->new).device, evidence->new.latest, evidence->statistic);
    return new.busy_swing > base.busy_swing ? new : base;
}

/* Each side calibrates the delay kernel itself, and a longer one may pass for a slower driver. */
static double calibration_of(const struct evidence *evidence, double change)
{
    const struct device_report *base = latest_run(&evidence->base).device;
    const struct device_report *new = latest_run(&evidence->new).device;
    const double longer = log(new->delay.actual_ns / base->delay.actual_ns);
    if (!isfinite(longer) || longer * change <= 0)
        return 0;
    return result_rests_on_delay(base, evidence->base.latest) ? fabs(longer) : 0;
}

struct estimate estimate_change(struct arena *scratch, const struct evidence *evidence)
{
    struct estimate estimate;
    if (runs_are_paired(&evidence->base.runs, &evidence->new.runs)) {
        estimate = from_pairs(scratch, evidence);
    } else {
        const struct noise noise = noise_of_sides(evidence);
        estimate = from_runs(scratch, *evidence, noise);

        /* A sweep goes round its devices, so they all meet the same host. */
        if (latest_run(&evidence->base).report != latest_run(&evidence->new).report)
            estimate.allowance = allowance_of(scratch, evidence, &noise, &estimate);
        if (!is_of_one_host(evidence))
            estimate.allowance += log(OTHER_HOST_SWING);
    }

    estimate.allowance += calibration_of(evidence, estimate.shift.change);
    return estimate;
}
