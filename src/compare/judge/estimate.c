#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/judge/judge.h"

/* Two machines with one model of GPU and one driver have differed by a third. */
#define OTHER_HOST_JUMP 1.35
/* Of the logarithm of a trace's span. On a CPU device of a busy host it has been 0.1 to 0.25. */
#define SPAN_DEVIATION 0.3

/* Each run counts once. NaN if one has no values. */
static double mean_logarithm(struct arena *scratch, const struct number_lists *runs)
{
    double sum = 0;
    FOR_EACH (const struct numbers, values, runs)
        sum += trimmed_mean_of(scratch, values, LOG_SCALE).mean;
    return sum / (double)runs->count;
}

const struct run *runs_find_partner(const struct runs *runs, const struct run *run)
{
    FOR_EACH (const struct run, other, runs)
        if (runs_took_turns(run, other))
            return other;
    return NULL;
}

bool result_is_slope(const struct result *result)
{
    return string_equal(properties_text(&result->observed, FIT_KEY), "slope");
}

/* A time that is not positive is none. */
static struct numbers positive(struct arena *scratch, const struct numbers *times_ns)
{
    struct numbers copy = {0};
    FOR_EACH (const double, time_ns, times_ns)
        LIST_PUSH(scratch, &copy, *time_ns > 0 ? *time_ns : (double)NAN);
    return copy;
}

static struct numbers process_controls(struct arena *scratch, const struct run *run,
                                       const char *key)
{
    struct numbers times_ns = {0};
    FOR_EACH (const struct process, process, &run->device->processes)
        LIST_PUSH(scratch, &times_ns, properties_number(&process->controls, key));
    return times_ns;
}

/* One value for each run. */
static struct number_lists control_by_run(struct arena *scratch, const struct runs *runs,
                                          size_t control)
{
    struct number_lists times = {0};
    FOR_EACH (struct run, run, runs) {
        const struct numbers all =
            process_controls(scratch, run, control == CONTROL_ALLOCATOR ? ALLOCATOR_KEY : WAKE_KEY);
        const struct numbers sorted = numbers_sorted(scratch, &all);
        double time_ns =
            quantile_of_sorted(sorted.items, sorted.count, (double[]){0.5, 0.5, 0.2, 0.8}[control]);
        LIST_PUSH(scratch, &times, positive(scratch, &(struct numbers){&time_ns, 1, 1}));
    }
    return times;
}

struct drift drift_between(struct arena *scratch, const struct pair *pair)
{
    const double of_delay =
        log(pair->new->device->delay.actual_ns / pair->base->device->delay.actual_ns);
    struct drift drift = {.of_delay = isfinite(of_delay) ? of_delay : 0};

    for (size_t control = 0; control < CONTROL_COUNT; control++) {
        const struct number_lists before = control_by_run(scratch, &pair->base->runs, control);
        const struct number_lists after = control_by_run(scratch, &pair->new->runs, control);
        drift.of_control[control] =
            mean_logarithm(scratch, &after) - mean_logarithm(scratch, &before);
        drift.largest = fmax(drift.largest, fabs(drift.of_control[control]));
    }
    return drift;
}

static struct series gather(struct arena *scratch, const struct subject *subject,
                            const struct result *kind, enum statistic statistic)
{
    struct series series = {0};
    FOR_EACH (const struct run, run, &subject->runs) {
        const struct result *figure = results_find(&run->device->results, kind->id);
        if (!figure || !result_is_usable(figure) || results_difference(scratch, kind, figure))
            continue;

        const bool is_tail = statistic == STATISTIC_P99;
        if (is_tail && !result_has_tails(figure))
            continue;

        LIST_PUSH(scratch, &series.runs, *run);
        LIST_PUSH(scratch, &series.values,
                  is_tail ? figure->process_p99s : figure->process_medians);
        LIST_PUSH(scratch, &series.controls, positive(scratch, &figure->process_controls));
        LIST_PUSH(scratch, &series.figures, is_tail ? figure->p99 : figure->median);
    }
    return scratch->failed ? (struct series){0} : series;
}

struct evidence evidence_gather(struct arena *scratch, const struct pair *pair,
                                const struct result *kind, enum statistic statistic)
{
    return (struct evidence){kind, statistic, gather(scratch, pair->base, kind, statistic),
                             gather(scratch, pair->new, kind, statistic)};
}

struct numbers series_pooled(struct arena *arena, const struct series *series)
{
    if (series->values.count == 1 &&
        numbers_known(series->values.items) == series->values.items->count)
        return series->values.items[0];

    struct numbers pooled = {0};
    FOR_EACH (const struct numbers, values, &series->values)
        FOR_EACH (const double, value, values)
            if (!isnan(*value))
                LIST_PUSH(arena, &pooled, *value);
    return pooled;
}

static double value_at(const struct numbers *values, size_t process)
{
    return process < values->count ? values->items[process] : (double)NAN;
}

static struct estimate from_pairs(struct arena *scratch, const struct evidence *evidence)
{
    struct numbers base = {0};
    struct numbers new = {0};
    for (size_t run = 0; run < evidence->base.runs.count; run++) {
        const struct run *found =
            runs_find_partner(&evidence->new.runs, &evidence->base.runs.items[run]);
        if (!found)
            continue;
        const size_t partner = (size_t)(found - evidence->new.runs.items);

        const struct numbers *values = &evidence->base.values.items[run];
        for (size_t process = 0; process < values->count; process++) {
            const double other = value_at(&evidence->new.values.items[partner], process);
            if (!isnan(values->items[process] + other)) {
                LIST_PUSH(scratch, &base, values->items[process]);
                LIST_PUSH(scratch, &new, other);
            }
        }
    }
    return (struct estimate){shift_paired(scratch, &base, &new), base.count, .host_change = NAN};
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
            const double host = isnan(own) ? usual : own;
            LIST_PUSH(scratch, &scaled, values->items[process] * exp(-power * (host - level)));
        }
        LIST_PUSH(scratch, &adjusted, scaled);
    }
    return adjusted;
}

static double host_change(struct arena *scratch, const struct evidence *evidence)
{
    return mean_logarithm(scratch, &evidence->new.controls) -
           mean_logarithm(scratch, &evidence->base.controls);
}

/* Each process gets its own, so that a control which scatters by itself widens the interval. */
static void use_allocator_as_control(struct arena *scratch, struct series *series)
{
    for (size_t run = 0; run < series->runs.count; run++) {
        const struct numbers all =
            process_controls(scratch, &series->runs.items[run], ALLOCATOR_KEY);
        series->controls.items[run] = positive(scratch, &all);
    }
}

/* `drift` is the largest change of the controls of whole processes. */
static struct estimate without_controls(struct arena *scratch, struct evidence evidence,
                                        struct noise noise, double drift)
{
    const double host = host_change(scratch, &evidence);
    if (!isnan(host) && !scratch->failed) {
        const double level = mean_logarithm(scratch, &evidence.base.controls);
        evidence.base.values = without_host(scratch, &evidence.base, noise.power.value, level);
        evidence.new.values = without_host(scratch, &evidence.new, noise.power.value, level);
    }

    struct estimate estimate = {
        .shift = shift_unpaired(scratch, &evidence.base.values, &evidence.new.values,
                                noise.between_runs),
        .replicates = at_most(series_pooled(scratch, &evidence.base).count,
                              series_pooled(scratch, &evidence.new).count),
        .jump = log(noise.jump),
        .host_change = host,
    };

    const double known = isnan(host) ? 0 : host;
    const double spill = noise.spill * fmax(drift, fabs(known));
    estimate.host_error = copysign(hypot(noise.power.deviation * known, spill), known);
    shift_add_error(&estimate.shift, estimate.host_error);
    return estimate;
}

static bool is_of_two_hosts(const struct pair *pair)
{
    return !string_equal(report_host(pair->base->report), report_host(pair->new->report));
}

static struct estimate from_runs(struct arena *scratch, const struct pair *pair,
                                 const struct drift *drift, struct evidence evidence)
{
    const bool has_block_controls = !isnan(host_change(scratch, &evidence));

    struct noise noise = noise_of(pair->base->device, evidence.kind, evidence.statistic);
    if (has_block_controls && !is_of_two_hosts(pair))
        noise.power = fit_power(scratch, &evidence, noise.power);
    else
        noise = noise_with_weak_controls(noise);

    if (!has_block_controls) {
        use_allocator_as_control(scratch, &evidence.base);
        use_allocator_as_control(scratch, &evidence.new);
    }

    struct estimate estimate = without_controls(scratch, evidence, noise, drift->largest);
    estimate.jump += is_of_two_hosts(pair) ? log(OTHER_HOST_JUMP) : 0;
    return estimate;
}

struct estimate estimate_against_peers(struct arena *scratch, const struct pair *pair,
                                       const struct evidence *evidence)
{
    struct estimate estimate = without_controls(scratch, *evidence, noise_among_peers(), 0);
    estimate.jump += is_of_two_hosts(pair) ? log(OTHER_HOST_JUMP) : 0;
    return estimate;
}

struct estimate estimate_change(struct arena *scratch, const struct pair *pair,
                                const struct drift *drift, const struct evidence *evidence)
{
    struct estimate estimate = pair->is_paired ? from_pairs(scratch, evidence)
                                               : from_runs(scratch, pair, drift, *evidence);

    /* A stall strikes one worker of a pair and not the other. */
    if (pair->is_paired && evidence->statistic == STATISTIC_P99)
        estimate.jump = log(noise_of(pair->base->device, evidence->kind, STATISTIC_P99).jump);
    if (result_rests_on_delay(pair->base->device, evidence->kind))
        estimate.calibration = drift->of_delay;
    return estimate;
}

/* Whether a driver compiles at a first launch depends on its cache, and not on the program. */
static double mean_log_span(const struct series *series)
{
    double sum = 0;
    for (size_t run = 0; run < series->runs.count; run++) {
        const struct results *results = &series->runs.items[run].device->results;
        const struct result *first = results_find_ok(results, "trace.all-kernels.first_launch");
        const double first_launches_ns =
            first && results_find_ok(results, "trace.span")
                ? fmax(0, properties_number(&first->observed, "total_ns"))
                : 0;
        sum += log(fmax(1, series->figures.items[run] - first_launches_ns));
    }
    return sum / (double)series->runs.count;
}

struct estimate estimate_from_few_spans(const struct evidence *evidence)
{
    const double base = mean_log_span(&evidence->base);
    struct estimate estimate = {
        .shift = {LOG_SCALE, base, mean_log_span(&evidence->new) - base},
        .is_rough = true,
        .host_change = NAN,
    };

    shift_add_error(&estimate.shift, SPAN_DEVIATION / sqrt((double)evidence->base.runs.count));
    shift_add_error(&estimate.shift, SPAN_DEVIATION / sqrt((double)evidence->new.runs.count));
    return estimate;
}

struct shift estimate_as_measured(struct arena *scratch, const struct evidence *evidence)
{
    return shift_unpaired(scratch, &evidence->base.values, &evidence->new.values,
                          (struct run_noise){0});
}
