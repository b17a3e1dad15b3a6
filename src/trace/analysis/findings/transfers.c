/* small_transfers: transfers whose cost is their number, and not their size. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#include "base/quantile.h"

struct transfers {
    const char *name;
    struct numbers sizes;
};

static bool is_avoidable(const struct step *step, const void *context)
{
    (void)context;
    return step->command && transfer_is_avoidable(step->command);
}

static void gather(struct arena *arena, const struct timelines *timelines,
                   struct transfers by_function[FUNCTION_COUNT])
{
    FOR_EACH (const struct timeline, timeline, timelines) {
        FOR_EACH_STEADY (timed, timeline) {
            struct transfers *transfers = &by_function[timed->command->function];
            if (transfer_is_avoidable(timed)) {
                transfers->name = timeline_name(timed);
                LIST_PUSH(arena, &transfers->sizes, (double)timed->command->size);
            }
        }
    }
}

static const char *describe(const struct finder *finder, struct transfers *transfers)
{
    const double bytes = median_in_place(transfers->sizes.items, transfers->sizes.count);
    return say(finder, "%s (%zu times, usually %s)", transfers->name, transfers->sizes.count,
               number_size(bytes).text);
}

void find_small_transfers(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    struct arena scratch = {0};
    struct transfers by_function[FUNCTION_COUNT] = {0};
    gather(&scratch, &trace->builder->timelines, by_function);

    struct strings words = {0};
    struct strings evidence = {0};
    for (struct transfers *each = by_function; each < by_function + FUNCTION_COUNT; each++) {
        if ((double)each->sizes.count >= FEWEST_REPEATS) {
            LIST_PUSH(finder->arena, &words, describe(finder, each));
            LIST_PUSH(finder->arena, &evidence, say(finder, "trace.%s.start_to_end", each->name));
        }
    }
    arena_release_scratch(&scratch, finder->arena);
    if (words.count == 0)
        return;

    const char *summary = say(finder, "Transfers are so small that only their number counts: %s.",
                              strings_join(finder->arena, &words, ", "));
    conclude(trace, (struct draft){
                        .finding = {.id = "small_transfers",
                                    .summary = summary,
                                    .advice = "Gather the data on the host and move it at once. "
                                              "Pass a few values as a kernel's arguments."},
                        .evidence = strings_join(finder->arena, &evidence, ","),
                        .what_if = {MEND_SMALL_TRANSFERS},
                        .if_mended = "With those gathered",
                        .lost_is_gain = true,
                        .is_to_change = is_avoidable,
                    });
}
