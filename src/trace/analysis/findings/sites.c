/* Chooses the call stacks to show. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/os/file.h"
#include "base/utf8.h"
#include "trace/analysis/findings/findings.h"

enum { MOST_STACKS = 8, LONGEST_LINE = 8400, MOST_RESULTS_WITH_SITES = 200 };

#define NOTABLE_SHARE 0.02

struct sampled_stack {
    const struct traced_host *host;
    uint16_t number;
    size_t samples;
    enum function function;
};

LIST_TYPE(sampled_stacks, struct sampled_stack);

static void count_sample(struct arena *arena, struct sampled_stacks *stacks,
                         const struct step *step)
{
    const struct sampled_stack sample = {&step->timeline->stream->host, step->caller.stack, 1,
                                         step->function};

    FOR_EACH (struct sampled_stack, known, stacks) {
        if (known->host == sample.host && known->number == sample.number) {
            known->samples++;
            return;
        }
    }
    if (sample.number <= sample.host->stacks.count)
        LIST_PUSH(arena, stacks, sample);
}

static int compare_stacks(const void *left_stack, const void *right_stack)
{
    const struct sampled_stack *left = left_stack;
    const struct sampled_stack *right = right_stack;

    if (left->samples != right->samples)
        return left->samples < right->samples ? 1 : -1;
    return left->number - right->number;
}

struct call_sum {
    double count;
    double time_ns;
};

static void add_call(struct call_sum *sum, const struct step *step)
{
    sum->count++;
    sum->time_ns += step->time_ns;
}

/* The commonest first. A function's first calls are always sampled, so one that has next to none
 * of the calls or their time, such as a last read after the loop, must be left out. */
static struct sampled_stacks count_samples(const struct trace_finder *trace,
                                           struct steps (*steps_of)(const struct timeline *),
                                           call_filter *is_to_change, const void *context)
{
    struct sampled_stacks stacks = {0};
    struct call_sum of_function[FUNCTION_COUNT] = {0};
    struct call_sum all = {0};
    struct step step;

    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines) {
        for (struct steps steps = steps_of(timeline); steps_next(&steps, &step);) {
            if (!is_to_change(&step, context))
                continue;
            add_call(&of_function[step.function], &step);
            add_call(&all, &step);
            if (step.caller.stack > 0)
                count_sample(trace->finder->arena, &stacks, &step);
        }
    }

    struct sampled_stacks notable = {0};
    FOR_EACH (const struct sampled_stack, stack, &stacks) {
        const struct call_sum sum = of_function[stack->function];
        if (sum.count >= NOTABLE_SHARE * all.count || sum.time_ns >= NOTABLE_SHARE * all.time_ns)
            LIST_PUSH(trace->finder->arena, &notable, *stack);
    }

    LIST_SORT(&notable, compare_stacks);
    return notable;
}

/* The frames up to the last such one are dropped, since other layers may lie between the two. */
static bool is_recorder_or_loader(const char *path)
{
    const char *name = path_name(path);
    return string_starts_with(name, "libcllatency-") || string_starts_with(name, "libOpenCL");
}

/* A line is "OFFSET FILE" for machine code, and ":LINE FUNCTION<tab>FILE" for a script. For now
 * `own` only says that the code is in the program's executable. */
static struct site read_frame(struct arena *arena, const char *line, const char *program)
{
    const char *rest = line + strcspn(line, " ");
    rest += *rest != '\0';
    const char *tab = strchr(rest, '\t');
    if (*line == ':' && tab)
        return (struct site){
            .function = utf8_clean(arena, arena_format(arena, "%.*s", (int)(tab - rest), rest)),
            .file = utf8_clean(arena, tab + 1),
            .line = (double)strtoul(line + 1, NULL, 10),
            .library = arena_copy(arena, tab + 1),
        };

    return (struct site){
        .line = NAN,
        .library = arena_copy(arena, rest),
        .offset = arena_format(arena, "0x%.*s", (int)strspn(line, "0123456789abcdef"), line),
        .own = string_equal(rest, program),
    };
}

/* The innermost frame comes first. */
static void add_frames(struct arena *arena, const struct sampled_stack *stack, struct sites *sites)
{
    const char *cursor = stack->host->stacks.items[stack->number - 1];
    const size_t first = sites->count;
    char line[LONGEST_LINE];

    while (string_next_item(&cursor, '\n', line, sizeof line) && *line) {
        struct site frame = read_frame(arena, line, stack->host->program);
        frame.depth = sites->count - first;
        if (frame.offset && is_recorder_or_loader(frame.library))
            sites->count = first;
        else
            LIST_PUSH(arena, sites, frame);
    }
}

static struct sites frames_of_commonest(struct arena *arena, const struct sampled_stacks *stacks)
{
    struct sites sites = {0};
    for (size_t i = 0; i < at_most(stacks->count, MOST_STACKS); i++)
        add_frames(arena, &stacks->items[i], &sites);
    return sites;
}

struct sites sample_sites(const struct trace_finder *trace, call_filter *is_to_change,
                          const void *context)
{
    struct arena *arena = trace->finder->arena;
    struct sampled_stacks stacks =
        count_samples(trace, steps_of_steady_part, is_to_change, context);
    if (stacks.count == 0)
        stacks = count_samples(trace, steps_of_process, is_to_change, context);

    return frames_of_commonest(arena, &stacks);
}

LIST_TYPE(sampled_steps, struct step);

enum { LONGEST_CALL_ID = 128 };

static bool is_call_of(const struct step *step, const struct result *result)
{
    if (trace_command_of(result))
        return step->command &&
               string_equal(timeline_name(step->command), trace_command_of(result));

    char id[LONGEST_CALL_ID];
    string_format(id, sizeof id, TRACE_SERIES("call.%s"), function_name(step->function));
    return string_equal(id, result->id) && !step->command && step->activity != HOST_OTHER_CALLS;
}

void add_result_sites(const struct result_builder *builder)
{
    struct arena scratch = {0};
    struct sampled_steps sampled = {0};
    struct step step;
    FOR_EACH (const struct timeline, timeline, &builder->timelines)
        for (struct steps steps = steps_of_process(timeline); steps_next(&steps, &step);)
            if (step.caller.stack > 0)
                LIST_PUSH(&scratch, &sampled, step);

    size_t with_sites = 0;
    FOR_EACH (struct result, result, &builder->device->results) {
        const bool is_counted = string_equal(result->series, TRACE_SERIES("call")) ||
                                trace_is_of_one_name(result, TRACE_SERIES("driver_wait"));
        if (!is_counted || with_sites == MOST_RESULTS_WITH_SITES)
            continue;

        struct sampled_stacks stacks = {0};
        FOR_EACH (const struct step, sample, &sampled)
            if (is_call_of(sample, result))
                count_sample(&scratch, &stacks, sample);

        LIST_SORT(&stacks, compare_stacks);
        result->sites = frames_of_commonest(builder->arena, &stacks);
        with_sites += result->sites.count > 0;
    }
    arena_release_scratch(&scratch, builder->arena);
}
