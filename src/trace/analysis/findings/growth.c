/* growth: launches get slower as the program runs, or objects pile up. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#include "base/quantile.h"

#define SLOWER_RATIO 2.0
#define SLOWER_NS NS_PER_US
enum { PERIODS = 5, FEWEST_LAUNCHES = 20 * PERIODS, FEWEST_LIVE_OBJECTS = 1000 };

enum object { OBJECT_NONE, OBJECT_EVENT, OBJECT_MEMORY, OBJECT_KERNEL, OBJECT_COUNT };

static const char *const object_names[] = {"", "events", "buffers or images", "kernels"};

/* What a call does to the number of references that the program holds. */
static const struct effect {
    enum object object;
    int change;
} effects[FUNCTION_COUNT] = {
    [FUNCTION_clCreateUserEvent] = {OBJECT_EVENT, 1},
    [FUNCTION_clRetainEvent] = {OBJECT_EVENT, 1},
    [FUNCTION_clReleaseEvent] = {OBJECT_EVENT, -1},
    [FUNCTION_clCreateBuffer] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateBufferWithProperties] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateSubBuffer] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateImage] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateImageWithProperties] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateImage2D] = {OBJECT_MEMORY, 1},
    [FUNCTION_clCreateImage3D] = {OBJECT_MEMORY, 1},
    [FUNCTION_clRetainMemObject] = {OBJECT_MEMORY, 1},
    [FUNCTION_clReleaseMemObject] = {OBJECT_MEMORY, -1},
    [FUNCTION_clCreateKernel] = {OBJECT_KERNEL, 1},
    [FUNCTION_clCloneKernel] = {OBJECT_KERNEL, 1},
    [FUNCTION_clRetainKernel] = {OBJECT_KERNEL, 1},
    [FUNCTION_clReleaseKernel] = {OBJECT_KERNEL, -1},
};

/* The kind of object of which most are left unreleased. */
struct leak {
    enum object object;
    double count;
};

/* All zero where the times do not rise. */
struct trend {
    double first_ns;
    double last_ns;
    double excess_ns; /* Over the first, on average. */
};

struct slowing {
    const char *kernel; /* NULL where nothing gets slower. */
    struct trend call;
    struct trend driver;
};

static struct effect effect_of(const struct step *step)
{
    if (step->command && step->command->command->gives_event)
        return (struct effect){OBJECT_EVENT, 1};
    return effects[step->function];
}

/* A release past the limit on records has no time, so it is taken to lie in the steady part. */
static void count_unrecorded_releases(const struct timeline *timeline, double *live)
{
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        if (effects[i].change < 0)
            live[effects[i].object] -= (double)timeline->stream->host.totals[i].count;

    FOR_EACH (const struct traced_call, call, &timeline->stream->host.calls)
        if (effects[call->function].change < 0)
            live[effects[call->function].object] += call->count;
}

static struct leak find_leak(const struct timeline *timeline)
{
    double live[OBJECT_COUNT] = {0};
    struct step step;
    for (struct steps steps = steps_of_steady_part(timeline); steps_next(&steps, &step);)
        live[effect_of(&step).object] += effect_of(&step).change * (double)step.count;
    count_unrecorded_releases(timeline, live);

    struct leak leak = {OBJECT_NONE, FEWEST_LIVE_OBJECTS - 1};
    for (size_t i = 0; i < OBJECT_COUNT; i++)
        if (live[i] > leak.count)
            leak = (struct leak){(enum object)i, live[i]};
    return leak;
}

/* NULL where the steady part has no kernel. */
static const struct timed_command *commonest_kernel(struct arena *arena,
                                                    const struct timeline *timeline)
{
    size_t *launches = arena_alloc(arena, timeline->stream->names.count, sizeof *launches);
    const struct timed_command *commonest = NULL;
    size_t most = 0;

    FOR_EACH_STEADY (timed, timeline) {
        if (launches && timed->kind == COMMAND_KERNEL &&
            ++launches[timed->command->row.name] > most) {
            most++;
            commonest = timed;
        }
    }
    return commonest;
}

/* The times must rise in every period, because a noisy host seldom causes more than one step. */
static struct trend find_trend(struct numbers times)
{
    if (times.count < FEWEST_LAUNCHES)
        return (struct trend){0};

    const size_t length = times.count / PERIODS;
    const double earliest_ns = median_in_place(times.items, length / 4);
    double medians_ns[PERIODS];
    double sum_ns = 0;
    for (size_t i = 0; i < PERIODS; i++) {
        medians_ns[i] = median_in_place(times.items + i * length, length);
        sum_ns += medians_ns[i];
        if (i > 0 && medians_ns[i] < 1.05 * medians_ns[i - 1])
            return (struct trend){0};
    }

    if (!exceeds(medians_ns[PERIODS - 1], medians_ns[0], SLOWER_RATIO, SLOWER_NS))
        return (struct trend){0};

    const double first_ns = fmin(earliest_ns, medians_ns[0]);
    return (struct trend){first_ns, medians_ns[PERIODS - 1], sum_ns / PERIODS - first_ns};
}

static struct slowing find_slowing(struct arena *arena, const struct timeline *timeline)
{
    struct arena scratch = {0};
    const struct timed_command *kernel = commonest_kernel(&scratch, timeline);
    struct numbers calls = {0};
    struct numbers driver_waits = {0};

    FOR_EACH_STEADY (timed, timeline) {
        if (!kernel || timed->command->row.name != kernel->command->row.name)
            continue;

        LIST_PUSH(&scratch, &calls, timeline_enqueue_ns(timed));
        if (!isnan(timed->driver_ns))
            LIST_PUSH(&scratch, &driver_waits, timed->driver_ns);
    }

    struct slowing slowing = {NULL, find_trend(calls), find_trend(driver_waits)};
    if (kernel && slowing.call.excess_ns + slowing.driver.excess_ns > 0)
        slowing.kernel = timeline_name(kernel);

    arena_release_scratch(&scratch, arena);
    return slowing;
}

static bool adds_to_leak(const struct step *step, const void *context)
{
    const struct leak *leak = context;
    if (leak->object == OBJECT_NONE)
        return step->command && step->command->kind == COMMAND_KERNEL;
    return effect_of(step).object == leak->object && effect_of(step).change > 0;
}

static const char *describe(const struct finder *finder, struct slowing slowing, struct leak leak)
{
    struct strings sentences = {0};
    if (slowing.kernel) {
        const bool is_in_call = slowing.call.excess_ns >= slowing.driver.excess_ns;
        const struct trend trend = is_in_call ? slowing.call : slowing.driver;
        LIST_PUSH(finder->arena, &sentences,
                  say(finder, "Launches of %s get slower as the program runs: %s %s.",
                      slowing.kernel, change_text(finder, trend.first_ns, trend.last_ns),
                      is_in_call ? "in the call" : "on the driver"));
    }

    if (leak.object != OBJECT_NONE)
        LIST_PUSH(finder->arena, &sentences,
                  say(finder, "The steady part leaves %s %s unreleased.",
                      number_fixed(leak.count, 0).text, object_names[leak.object]));
    return strings_join(finder->arena, &sentences, " ");
}

/* QUEUED is stamped as the call begins, so a wait on the driver may hold the call too. */
static double growth_after_call_ns(struct slowing slowing)
{
    return fmax(slowing.driver.excess_ns - slowing.call.excess_ns, 0);
}

void find_growth(const struct trace_finder *trace)
{
    struct slowing slowing = {0};
    struct leak leak = {0};
    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines) {
        if (!slowing.kernel)
            slowing = find_slowing(trace->finder->arena, timeline);
        if (leak.object == OBJECT_NONE)
            leak = find_leak(timeline);
    }
    if (!slowing.kernel && leak.object == OBJECT_NONE)
        return;

    conclude(trace, (struct draft){
                        .finding = {.id = "growth",
                                    .summary = describe(trace->finder, slowing, leak),
                                    .advice = "Release events, buffers and kernels as soon as they "
                                              "have served: drivers slow down with live objects.",
                                    .minor = !slowing.kernel},
                        .evidence = "trace." TRACE_ALL_KERNELS ".enqueue",
                        .what_if = {slowing.kernel ? MEND_GROWTH : MEND_NOTHING,
                                    .first_call_ns = slowing.call.first_ns,
                                    .driver_excess_ns = growth_after_call_ns(slowing)},
                        .if_mended = "At its first speed",
                        .lost_is_gain = true,
                        .is_to_change = adds_to_leak,
                        .context = &leak,
                    });
}
