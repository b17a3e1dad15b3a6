/* Completes a rule's draft of a finding: predicts its gain, and chooses the call stacks to show. */
#include "trace/analysis/findings/findings.h"

#include <math.h>
#include <string.h>

#include "base/os/file.h"

#define MINOR_SHARE 0.02

enum { MOST_STACKS = 8, LONGEST_LINE = 4200 };

struct sampled_stack {
    const struct traced_host *host;
    uint16_t number;
    size_t samples;
};

LIST_TYPE(sampled_stacks, struct sampled_stack);

static void count_sample(struct arena *arena, struct sampled_stacks *stacks,
                         const struct step *step)
{
    const struct sampled_stack sample = {&step->timeline->stream->host, step->caller.stack, 1};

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

/* The commonest first. */
static struct sampled_stacks count_samples(const struct trace_finder *trace,
                                           struct steps (*steps_of)(const struct timeline *),
                                           call_filter *is_to_change, const void *context)
{
    struct sampled_stacks stacks = {0};
    struct step step;

    FOR_EACH (const struct timeline, timeline, &trace->builder->timelines)
        for (struct steps steps = steps_of(timeline); steps_next(&steps, &step);)
            if (step.caller.stack > 0 && is_to_change(&step, context))
                count_sample(trace->finder->arena, &stacks, &step);

    LIST_SORT(&stacks, compare_stacks);
    return stacks;
}

/* The frames up to the last such one are dropped, since other layers may lie between the two. */
static bool is_recorder_or_loader(const char *path)
{
    const char *name = path_name(path);
    return string_starts_with(name, "libcllatency-") || string_starts_with(name, "libOpenCL");
}

static struct sites read_frames(struct arena *arena, const struct sampled_stack *stack)
{
    const char *cursor = stack->host->stacks.items[stack->number - 1];
    struct sites frames = {0};
    char line[LONGEST_LINE];

    while (string_next_item(&cursor, '\n', line, sizeof line)) {
        const char *blank = strchr(line, ' ');
        if (!blank)
            continue;

        const struct site frame = {
            .line = NAN,
            .library = arena_copy(arena, blank + 1),
            .offset = arena_format(arena, "0x%.*s", (int)strspn(line, "0123456789abcdef"), line),
            .depth = frames.count,
            .own = string_equal(blank + 1, stack->host->program),
        };
        if (is_recorder_or_loader(frame.library))
            frames.count = 0;
        else
            LIST_PUSH(arena, &frames, frame);
    }
    return frames;
}

/* Adds frames up to the first that is the program's own. If the program makes the call itself, that
 * frame's caller is added too. */
static void add_frames(struct arena *arena, const struct sites *frames, struct sites *sites)
{
    FOR_EACH (const struct site, frame, frames) {
        if (frames->items[0].own && !frame->own)
            return;

        LIST_PUSH(arena, sites, *frame);
        if (frame->own && frame->depth > 0)
            return;
    }
}

/* The frames of the commonest stacks of such calls, with only a file's path and an offset. */
static struct sites sample_sites(const struct trace_finder *trace, call_filter *is_to_change,
                                 const void *context)
{
    struct arena *arena = trace->finder->arena;
    struct sampled_stacks stacks =
        count_samples(trace, steps_of_steady_part, is_to_change, context);
    if (stacks.count == 0)
        stacks = count_samples(trace, steps_of_process, is_to_change, context);

    struct sites sites = {0};
    for (size_t i = 0; i < at_most(stacks.count, MOST_STACKS); i++) {
        const struct sites frames = read_frames(arena, &stacks.items[i]);
        add_frames(arena, &frames, &sites);
    }
    return sites;
}

double observed(const struct result *result, const char *key)
{
    return result ? properties_number(&result->observed, key) : (double)NAN;
}

const char *in_all(const struct finder *finder, double lost_ns)
{
    const double share = lost_ns / median_of(finder, TRACE_SPAN);
    if (isnan(share))
        return say(finder, "%s", DURATION(lost_ns));
    return say(finder, "%s, %s of the span", DURATION(lost_ns),
               number_percent(fmin(share, 1)).text);
}

static void add_gain(const struct trace_finder *trace, struct draft *draft, double gain_ns)
{
    const double untraced_ns = predict_untraced_ns(&trace->builder->replays);
    struct finding *finding = &draft->finding;

    /* "100% less" would be untrue beside the time that is left. */
    const double share = fmin(gain_ns / untraced_ns, 0.99);
    finding->minor |= share < MINOR_SHARE;
    finding->summary = say(trace->finder, "%s %s, the steady part would take about %s less: %s.",
                           finding->summary, draft->if_mended, number_percent(share).text,
                           change_text(trace->finder, untraced_ns, untraced_ns - gain_ns));
}

void conclude(const struct trace_finder *trace, struct draft draft)
{
    const struct finder *finder = trace->finder;
    struct finding *finding = &draft.finding;
    struct gain gain = {NAN, NAN};
    if (draft.what_if.mend != MEND_NOTHING && trace->builder->replays.count > 0)
        gain = predict_gain(&trace->builder->replays, draft.what_if);

    if (draft.lost_is_gain)
        finding->time_lost_ns = gain.rough_ns;
    if (isnan(gain.predicted_ns))
        finding->minor |= finding->time_lost_ns < MINOR_SHARE * median_of(finder, TRACE_STEADY);
    else
        add_gain(trace, &draft, gain.predicted_ns);

    if (draft.is_to_change)
        finding->sites = sample_sites(trace, draft.is_to_change, draft.context);

    struct findings *findings = &finder->device->findings;
    const size_t position = findings->count;
    add_finding(finder, *finding, string_or(draft.evidence, ""));
    if (position < findings->count)
        findings->items[position].predicted_gain_ns = gain.predicted_ns;
}
