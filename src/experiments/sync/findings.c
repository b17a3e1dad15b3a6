#include "experiments/findings.h"

#define SYNC_RATIO 3.0
#define SYNC_NS (5 * NS_PER_US)

void sync_findings(const struct finder *finder)
{
    const double each_ns = median_of(finder, "sync.each");
    const double once_ns = median_of(finder, "sync.once");
    if (!exceeds(each_ns, once_ns, SYNC_RATIO, SYNC_NS))
        return;

    const double tenth_ns = median_of(finder, "sync.every_10");
    const char *halfway = "";
    if (helped(each_ns, tenth_ns))
        halfway = say(finder, " Waiting after every tenth gives %s.", DURATION(tenth_ns));

    const struct finding finding = {
        .id = "sync_dominates",
        .summary = say(
            finder, "Waiting after each launch costs %s times as much as waiting once at the end.",
            number_fixed(each_ns / once_ns, 1).text),
        .advice = say(finder, "Wait only where the host needs a result: %s a launch here.%s",
                      change_text(finder, each_ns, once_ns), halfway),
        .time_lost_ns = RANKING_LAUNCHES * (each_ns - once_ns),
    };
    add_finding(finder, finding, "sync.each,sync.once,sync.every_10");
}
