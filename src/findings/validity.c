/* The findings that every report may have, because they limit the worth of its other figures: bad
 * stamps, waits that return early and a noisy host. findings_add runs them after the caller's
 * rules. */
#include "findings/findings.h"

#include <math.h>
#include <string.h>

#include "analysis/audit.h"
#include "base/quantile.h"

#define CONTROL_SPREAD 1.5
#define BUSY_SHARE_OF_CPUS 0.4
enum { FEWEST_PROCESSES = 5, MOST_EVIDENCE = 8 };

static bool has_fault(const struct timestamps *stamps, enum stamp_fault fault)
{
    return properties_number(&stamps->faults, stamp_fault_names[fault]) > 0;
}

/* Whether the two clocks differ by the time that the machine has been suspended, which is known
 * only to the nearest second. */
static bool is_offset_a_suspend(const struct finder *finder)
{
    const double offset_ns = fabs(finder->device->timestamps.offset_ns);
    const double suspended_ns = finder->host->suspended_ns;
    return fabs(offset_ns - suspended_ns) < 0.6 * NS_PER_S + 0.01 * suspended_ns;
}

static const char *stamps_advice(const struct finder *finder)
{
    const struct timestamps *stamps = &finder->device->timestamps;
    if (stamps->trust == TRUST_UNUSABLE)
        return "Time this device by the host clock. Send this report to the driver's makers.";

    if (is_offset_a_suspend(finder))
        return "That is how long this machine has been suspended, which only one of the clocks "
               "counts. Durations and gaps stand; a restart brings back the rest.";
    if (has_fault(stamps, FAULT_TWO_CLOCKS))
        return "Durations stand. Do not subtract QUEUED or SUBMIT from START on this "
               "driver; `arrival` times a launch without stamps.";
    if (has_fault(stamps, FAULT_AFTER_ARRIVAL))
        return "Take arrival.seen for the time until a kernel runs. Durations stand.";
    if (has_fault(stamps, FAULT_REWRITTEN))
        return "The driver made up QUEUED and SUBMIT of those events, so they were left out here. "
               "`arrival` times a launch without stamps.";
    return "Faulty samples were left out here. Check the order of the stamps in your own code "
           "before subtracting them.";
}

void find_bad_timestamps(const struct finder *finder)
{
    const struct timestamps *stamps = &finder->device->timestamps;
    if (stamps->trust != TRUST_DEGRADED && stamps->trust != TRUST_UNUSABLE)
        return;

    struct finding finding = {
        .id = "bad_timestamps",
        .summary = say(finder, "The driver's profiling stamps are %s: %s.",
                       stamp_trust_names[stamps->trust], stamps->reason),
        .advice = stamps_advice(finder),
        .time_lost_ns = NAN,
    };

    FOR_EACH (const struct result, result, &finder->device->results)
        if (result->clock == ON_EVENT_CLOCK && result->role != ROLE_INFO &&
            (result->status == RESULT_UNTRUSTED || result->excluded > 0) &&
            finding.evidence.count < MOST_EVIDENCE)
            LIST_PUSH(finder->arena, &finding.evidence, result->id);
    add_finding(finder, finding, "");
}

static void find_early_return(const struct finder *finder)
{
    struct finding finding = {
        .id = EARLY_RETURN,
        .advice = "Times that end with such a wait are withheld. A program that relies on it may "
                  "read results that are not there yet: end with a blocking read, and send this "
                  "report to the driver's makers.",
        .time_lost_ns = NAN,
    };

    FOR_EACH (const struct result, result, &finder->device->results) {
        if (!string_equal(result->fault, EARLY_RETURN) || finding.evidence.count == MOST_EVIDENCE)
            continue;

        if (!finding.summary)
            finding.summary =
                say(finder, "A wait returned before the work had ended: %s.", result->reason);
        LIST_PUSH(finder->arena, &finding.evidence, result->id);
    }

    if (finding.summary)
        add_finding(finder, finding, "");
}

/* How much the allocator's control differs between processes. The wake-up control is left out,
 * because even on a quiet host it depends on which cores its threads get. */
static double control_spread(const struct finder *finder)
{
    struct numbers times = {0};
    FOR_EACH (const struct process, process, &finder->device->processes)
        LIST_PUSH(finder->arena, &times, properties_number(&process->controls, ALLOCATOR_KEY));

    const struct numbers sorted = numbers_sorted(finder->arena, &times);
    if (sorted.count < FEWEST_PROCESSES)
        return NAN;
    return quantile_of_sorted(sorted.items, sorted.count, 0.8) /
           quantile_of_sorted(sorted.items, sorted.count, 0.2);
}

/* NULL unless other programs were busy beside a fifth of the processes. */
static const char *describe_load(const struct finder *finder)
{
    const struct processes *processes = &finder->device->processes;
    const double cpu_count = finder->host->cpu_count;
    size_t busy = 0;
    double most = 0;
    FOR_EACH (const struct process, process, processes) {
        busy += process->load >= BUSY_SHARE_OF_CPUS * cpu_count;
        most = fmax(most, process->load);
    }

    if (busy > 0 && 5 * busy >= processes->count)
        return say(finder,
                   "The host was busy during %zu of %zu processes: other programs took up to %s of "
                   "its %s CPUs.",
                   busy, processes->count, number_fixed(most, 1).text,
                   number_fixed(cpu_count, 0).text);
    if (finder->host->load >= cpu_count)
        return say(finder, "The host was busy: a load of %s on %s CPUs.",
                   number_fixed(finder->host->load, 1).text, number_fixed(cpu_count, 0).text);
    return NULL;
}

void find_noisy_host(const struct finder *finder)
{
    const double spread = control_spread(finder);
    struct finding finding = {.id = "noisy_host",
                              .advice = "Stop other work, or keep CPUs free and use --pin. To "
                                        "compare two drivers here, use `cllatency ab`.",
                              .time_lost_ns = NAN};

    if (spread >= CONTROL_SPREAD)
        finding.summary = say(finder,
                              "The host was unsteady: fixed work that involves no driver took %s "
                              "times as long in some processes as in others.",
                              number_fixed(spread, 1).text);
    else if (!finder->device->identity.simulated)
        finding.summary = describe_load(finder);

    if (device_is_trace(finder->device))
        finding.advice = "Stop other work, and trace again.";
    if (finding.summary)
        add_finding(finder, finding, "launch.round_trip");
}

/* Findings that cost no time, but limit what the figures are worth, come last. */
static int compare_time_lost(const void *left_finding, const void *right_finding)
{
    const struct finding *left = left_finding;
    const struct finding *right = right_finding;
    const double left_ns = fmax(left->time_lost_ns, -1);
    const double right_ns = fmax(right->time_lost_ns, -1);

    if (left_ns == right_ns)
        return strcmp(left->id, right->id);
    return left_ns < right_ns ? 1 : -1;
}

void findings_rank(struct findings *findings)
{
    LIST_SORT(findings, compare_time_lost);
}

bool findings_add(struct arena *arena, struct report *report, void (*find)(const struct finder *),
                  struct error *error)
{
    FOR_EACH (struct device_report, device, &report->devices) {
        const struct finder finder = {arena, &report->host, device};
        find(&finder);
        find_bad_timestamps(&finder);
        find_early_return(&finder);
        find_noisy_host(&finder);
        findings_rank(&device->findings);
    }
    return arena_check(arena, error);
}
