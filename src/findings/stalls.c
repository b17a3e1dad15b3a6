/* What a median hides: stalls. Not for traces, where a long enqueue is only a full queue. */
#include <math.h>

#include "base/quantile.h"
#include "findings/inquiry.h"

#define STALL_NS NS_PER_MS
#define STALL_RATIO 20.0
#define STALL_TIME_SHARE 0.1
#define LONG_STALL_NS (100 * NS_PER_MS)

struct stalls {
    const struct result *result;
    size_t count;
    size_t processes; /* That had one. */
    double time_ns;
};

double stall_threshold_ns(double usual_ns)
{
    return fmax(STALL_NS, STALL_RATIO * usual_ns);
}

static struct stalls count_stalls(const struct result *result)
{
    struct stalls stalls = {.result = result};
    const double threshold_ns = stall_threshold_ns(result->median);

    FOR_EACH (const struct numbers, samples, &result->samples) {
        const size_t count_before = stalls.count;
        FOR_EACH (const double, sample, samples) {
            if (*sample > threshold_ns) {
                stalls.count++;
                stalls.time_ns += *sample;
            }
        }
        stalls.processes += stalls.count > count_before;
    }
    return stalls;
}

/* One very long stall, or several that weigh on the result. Among a hundred results some one is
 * always unlucky, so they must strike at least half of the processes. */
static bool are_worth_telling(const struct stalls *stalls)
{
    const struct result *result = stalls->result;
    if (result->max >= LONG_STALL_NS)
        return true;

    return stalls->count > 1 && 2 * stalls->processes >= numbers_known(&result->process_medians) &&
           stalls->time_ns >= STALL_TIME_SHARE * result->mean * (double)result->count;
}

static bool stalls_itself(const struct inquiry *inquiry, const struct result *result)
{
    if (properties_flag(&result->observed, CROWDED_KEY))
        return true;

    /* A host that spins takes a core from a CPU device's kernel now and then. */
    return string_equal(inquiry->device->identity.type, "cpu") &&
           properties_find(&result->observed, HOST_MEMORY_KEY);
}

void find_stalls(const struct inquiry *inquiry)
{
    struct stalls worst = {0};
    FOR_EACH (const struct result, result, &inquiry->device->results) {
        if (result->status != RESULT_OK || result->role == ROLE_INFO || result->unit != UNIT_NS ||
            stalls_itself(inquiry, result))
            continue;
        const struct stalls stalls = count_stalls(result);
        if (stalls.time_ns > worst.time_ns && are_worth_telling(&stalls))
            worst = stalls;
    }
    if (!worst.result)
        return;

    const struct finding finding = {
        .id = "stalls",
        .summary = say(inquiry, "%zu of %zu samples of %s stalled, for up to %s; the median is %s.",
                       worst.count, worst.result->count, worst.result->id,
                       DURATION(worst.result->max), DURATION(worst.result->median)),
        .advice = "Check for other work on the host or the device, and for driver messages in "
                  "the system log (`dmesg`). The HTML report shows when they happened.",
        .time_lost_ns = worst.time_ns * fmin(1, RANKING_LAUNCHES / (double)worst.result->count),
    };
    add_finding(inquiry, finding, worst.result->id);
}
