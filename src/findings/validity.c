/* What limits the worth of the other figures. */
#include <math.h>

#include "analysis/audit.h"
#include "base/quantile.h"
#include "findings/inquiry.h"

#define CONTROL_SPREAD 1.5
#define BUSY_SHARE_OF_CPUS 0.4
enum { FEWEST_PROCESSES = 5, MOST_EVIDENCE = 8 };

static bool has_fault(const struct timestamps *stamps, enum stamp_fault fault)
{
    return properties_number(&stamps->faults, stamp_fault_names[fault]) > 0;
}

/* The time suspended is known only to the nearest second. */
static bool is_offset_a_suspend(const struct inquiry *inquiry)
{
    const double offset_ns = fabs(inquiry->device->timestamps.offset_ns);
    const double suspended_ns = inquiry->host->suspended_ns;
    return fabs(offset_ns - suspended_ns) < 0.6 * NS_PER_S + 0.01 * suspended_ns;
}

static const char *stamps_advice(const struct inquiry *inquiry)
{
    const struct timestamps *stamps = &inquiry->device->timestamps;
    if (stamps->trust == TRUST_UNUSABLE)
        return "Time this device by the host clock. Send this report to the driver's makers.";

    if (is_offset_a_suspend(inquiry))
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

void find_bad_timestamps(const struct inquiry *inquiry)
{
    const struct timestamps *stamps = &inquiry->device->timestamps;
    if (stamps->trust != TRUST_DEGRADED && stamps->trust != TRUST_UNUSABLE)
        return;

    struct finding finding = {
        .id = "bad_timestamps",
        .summary = say(inquiry, "The driver's profiling stamps are %s: %s.",
                       stamp_trust_names[stamps->trust], stamps->reason),
        .advice = stamps_advice(inquiry),
        .time_lost_ns = NAN,
    };

    FOR_EACH (const struct result, result, &inquiry->device->results)
        if (result->clock == ON_EVENT_CLOCK && result->role != ROLE_INFO &&
            (result->status == RESULT_UNTRUSTED || result->excluded > 0) &&
            finding.evidence.count < MOST_EVIDENCE)
            LIST_PUSH(inquiry->arena, &finding.evidence, result->id);
    add_finding(inquiry, finding, "");
}

void find_early_return(const struct inquiry *inquiry)
{
    struct finding finding = {
        .id = EARLY_RETURN,
        .advice = "Times that end with such a wait are withheld. A program that relies on it may "
                  "read results that are not there yet: end with a blocking read, and send this "
                  "report to the driver's makers.",
        .time_lost_ns = NAN,
    };

    FOR_EACH (const struct result, result, &inquiry->device->results) {
        if (!string_equal(result->fault, EARLY_RETURN) || finding.evidence.count == MOST_EVIDENCE)
            continue;

        if (!finding.summary)
            finding.summary =
                say(inquiry, "A wait returned before the work had ended: %s.", result->reason);
        LIST_PUSH(inquiry->arena, &finding.evidence, result->id);
    }

    if (finding.summary)
        add_finding(inquiry, finding, "");
}

/* The waking control is left out: even on a quiet host it depends on which cores it gets. */
static double control_spread(const struct inquiry *inquiry)
{
    struct numbers times = {0};
    FOR_EACH (const struct process, process, &inquiry->device->processes)
        LIST_PUSH(inquiry->arena, &times, properties_number(&process->controls, ALLOCATOR_KEY));

    const struct numbers sorted = numbers_sorted(inquiry->arena, &times);
    if (sorted.count < FEWEST_PROCESSES)
        return NAN;
    return quantile_of_sorted(sorted.items, sorted.count, 0.8) /
           quantile_of_sorted(sorted.items, sorted.count, 0.2);
}

/* NULL unless other programs were busy beside a fifth of the processes. */
static const char *describe_load(const struct inquiry *inquiry)
{
    const struct processes *processes = &inquiry->device->processes;
    const double cpu_count = inquiry->host->cpu_count;
    size_t busy = 0;
    double most = 0;
    FOR_EACH (const struct process, process, processes) {
        busy += process->load >= BUSY_SHARE_OF_CPUS * cpu_count;
        most = fmax(most, process->load);
    }

    if (busy > 0 && 5 * busy >= processes->count)
        return say(inquiry,
                   "The host was busy during %zu of %zu processes: other programs took up to %s of "
                   "its %s CPUs.",
                   busy, processes->count, number_fixed(most, 1).text,
                   number_fixed(cpu_count, 0).text);
    if (inquiry->host->load >= cpu_count)
        return say(inquiry, "The host was busy: a load of %s on %s CPUs.",
                   number_fixed(inquiry->host->load, 1).text, number_fixed(cpu_count, 0).text);
    return NULL;
}

void find_noisy_host(const struct inquiry *inquiry)
{
    const double spread = control_spread(inquiry);
    struct finding finding = {.id = "noisy_host",
                              .advice = "Stop other work, or keep CPUs free and use --pin. To "
                                        "compare two drivers here, use `cllatency ab`.",
                              .time_lost_ns = NAN};

    if (spread >= CONTROL_SPREAD)
        finding.summary = say(inquiry,
                              "The host was unsteady: fixed work that involves no driver took %s "
                              "times as long in some processes as in others.",
                              number_fixed(spread, 1).text);
    else if (!inquiry->device->identity.simulated)
        finding.summary = describe_load(inquiry);

    if (device_is_trace(inquiry->device))
        finding.advice = "Stop other work, and trace again.";
    if (finding.summary)
        add_finding(inquiry, finding, "launch.round_trip");
}
