/* small_transfers: transfers whose cost is their number, and not their size. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

/* A transfer of up to SMALL_BYTES takes about as long as an empty one. */
enum { SMALL_BYTES = 16384, ARGUMENT_BYTES = 64 };

static bool is_small_transfer(const struct timed_command *timed)
{
    const uint64_t bytes = timed->command->size;
    return timed->kind == COMMAND_COPY && bytes > 0 && bytes <= SMALL_BYTES;
}

/* Whether it is a small transfer that could go with the next one, or be a kernel's argument. */
static bool transfer_is_avoidable(const struct timed_command *timed)
{
    const struct traced_command *command = timed->command;
    const struct timed_command *next = timeline_next(timed);
    if (!next || !is_small_transfer(timed))
        return false;

    if (next->kind == COMMAND_KERNEL)
        return command->function == FUNCTION_clEnqueueWriteBuffer &&
               command->size <= ARGUMENT_BYTES;
    return is_small_transfer(next) && next->command->function == command->function;
}

static bool is_avoidable(const struct step *step, const void *account)
{
    (void)account;
    return step->command && transfer_is_avoidable(step->command);
}

static double explain(const struct timed_command *timed, enum part part, const void *account)
{
    const bool is_its_cost = part == PART_RUNNING || is_plain_launching(account, timed, part);
    return is_its_cost && transfer_is_avoidable(timed) ? INFINITY : 0;
}

void find_small_transfers(const struct trace_finder *trace)
{
    const struct finder *finder = trace->finder;
    const struct account *account = &trace->builder->account;
    struct {
        const char *name;
        double count;
        double bytes;
    } sums[FUNCTION_COUNT] = {0};

    FOR_EACH (const struct timeline, timeline, account->timelines) {
        FOR_EACH_STEADY (timed, timeline) {
            if (transfer_is_avoidable(timed)) {
                sums[timed->command->function].name = timeline_name(timed);
                sums[timed->command->function].count++;
                sums[timed->command->function].bytes += (double)timed->command->size;
            }
        }
    }

    struct strings words = {0};
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (sums[i].count >= FEWEST_REPEATS)
            LIST_PUSH(finder->arena, &words,
                      say(finder, "%s (%s times, %s on average)", sums[i].name,
                          number_fixed(sums[i].count, 0).text,
                          number_size(round(sums[i].bytes / sums[i].count)).text));
    if (words.count == 0)
        return;

    const char *summary = say(finder, "Transfers are so small that only their number counts: %s.",
                              strings_join(finder->arena, &words, ", "));
    conclude(trace, (struct draft){
                        .finding = {.id = "small_transfers",
                                    .summary = summary,
                                    .advice = "Gather the data, and move it at once. A few values "
                                              "for a kernel can be its arguments."},
                        .explains = explain,
                        .mend = MEND_SMALL_TRANSFERS,
                        .if_mended = "With those gathered",
                        .is_to_change = is_avoidable,
                        .context = account,
                    });
}
