/* Says what a share goes with: whether a few of its times hold most of it, and whether they rise
 * with the program's live objects, its age, the queue's depth or the pause before the call. */
#include "trace/analysis/account.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"

enum { FEWEST_TIMES = 20, MOST_TIMES = 20000, BANDS = 5 };

#define RISE_RATIO 2.0
#define MOST_OF_THE_SUM 0.6

struct sample {
    double ns;
    double causes[CAUSE_NONE];
    double key; /* The cause that it is sorted by. */
};

LIST_TYPE(samples, struct sample);

bool share_has_step(const struct step *step, const void *share)
{
    const struct share *wanted = share;
    if (wanted->part == PART_CALLS)
        return !step->command && step->function == wanted->owner;
    return step->command && step->command->entry.type == wanted->owner &&
           step->command->entry.ns[wanted->part] > 0;
}

static double time_of(const struct step *step, struct share share)
{
    if (share.part == PART_CALLS || (share.part == PART_ENQUEUE && step->activity != HOST_WAITS))
        return step->time_ns / (double)step->count;
    return (double)step->command->entry.ns[share.part];
}

/* An estimate would only show how it was made. */
static bool is_sample(const struct step *step, struct share share)
{
    if (share.part == PART_CALLS)
        return share_has_step(step, &share);

    const bool needs_stamps = share.part == PART_RUNNING || share.part == PART_DRIVER;
    return step->command && step->command->entry.type == share.owner &&
           !(needs_stamps && step->command->entry.is_estimated);
}

/* Past MOST_TIMES, each time is as likely to be kept as any other. */
static size_t gather(struct arena *arena, const struct timeline *timeline, struct share share,
                     size_t seen, struct samples *samples)
{
    struct sample sample = {0};
    struct step step;
    for (struct steps steps = steps_of_steady_part(timeline); steps_next(&steps, &step);) {
        if (step.command) {
            sample.causes[CAUSE_LIVE_OBJECTS] = step.command->command->live_objects;
            sample.causes[CAUSE_DEPTH] = step.command->entry.depth;
        }
        if (!is_sample(&step, share))
            continue;

        sample.ns = time_of(&step, share);
        sample.causes[CAUSE_AGE] = steady_time_ns(timeline, step.begin_ns);
        sample.causes[CAUSE_PAUSE] =
            share.part == PART_OWN_WORK ? 0 : fmax(step.pause_ns - step.caller.recorder_ns, 0);

        seen++;
        const uint64_t slot = (seen * UINT64_C(0x9e3779b97f4a7c15) >> 32) * seen >> 32;
        if (samples->count < MOST_TIMES)
            LIST_PUSH(arena, samples, sample);
        else if (slot < MOST_TIMES)
            samples->items[slot] = sample;
    }
    return seen;
}

static int compare_keys(const void *left, const void *right)
{
    const double difference =
        ((const struct sample *)left)->key - ((const struct sample *)right)->key;
    return (difference > 0) - (difference < 0);
}

/* Sorts the times into bands by the cause. Their medians must not fall, and with the program's age
 * must rise in every band, because a noisy host seldom causes more than one step. */
static void try_cause(struct samples *samples, enum cause cause, double *times_ns,
                      struct pattern *pattern)
{
    FOR_EACH (struct sample, sample, samples)
        sample->key = sample->causes[cause];
    LIST_SORT(samples, compare_keys);

    const size_t length = samples->count / BANDS;
    const double least_step = cause <= CAUSE_AGE ? 1.05 : 0.9;
    double medians_ns[BANDS];
    double sum_ns = 0;
    for (size_t i = 0; i < samples->count; i++)
        sum_ns += times_ns[i] = samples->items[i].ns;
    for (size_t i = 0; i < BANDS; i++) {
        medians_ns[i] = median_in_place(times_ns + i * length, length);
        if (i > 0 && medians_ns[i] < least_step * medians_ns[i - 1])
            return;
    }

    /* A rise says little where a few far longer times hold most of the sum. */
    if (medians_ns[BANDS - 1] < sum_ns / (double)samples->count)
        return;

    /* Times with equal causes are in no order, so the cause itself must differ too. */
    const double low_key = samples->items[length / 2].key;
    const double high_key = samples->items[(BANDS - 1) * length + length / 2].key;
    if (high_key > RISE_RATIO * low_key && medians_ns[BANDS - 1] > RISE_RATIO * medians_ns[0]) {
        pattern->cause = cause;
        pattern->low_ns = medians_ns[0];
        pattern->high_ns = medians_ns[BANDS - 1];
    }
}

/* A time stands out if it is above the mean, and twice the lower quartile. */
static void find_slow(const struct samples *samples, double *times_ns, struct pattern *pattern)
{
    double sum_ns = 0;
    for (size_t i = 0; i < samples->count; i++)
        sum_ns += times_ns[i] = samples->items[i].ns;
    sort_ascending(times_ns, samples->count);

    const double count = (double)samples->count;
    const double slow_ns = fmax(sum_ns / count, RISE_RATIO * times_ns[samples->count / 4]);
    for (size_t i = samples->count; i > 0 && times_ns[i - 1] > slow_ns; i--) {
        pattern->slow_fraction += 1 / count;
        pattern->slow_share += times_ns[i - 1] / sum_ns;
    }
}

struct pattern pattern_find(struct arena *arena, const struct account *account, struct share share,
                            enum cause wanted)
{
    struct arena scratch = {0};
    struct samples samples = {0};
    struct pattern pattern = {.cause = CAUSE_NONE};
    FOR_EACH (const struct timeline, timeline, account->timelines)
        pattern.count = gather(&scratch, timeline, share, pattern.count, &samples);

    double *times_ns = arena_alloc(&scratch, samples.count + 1, sizeof *times_ns);
    if (times_ns && samples.count >= FEWEST_TIMES) {
        find_slow(&samples, times_ns, &pattern);
        for (enum cause cause = 0; cause < CAUSE_NONE && pattern.cause == CAUSE_NONE; cause++)
            if (wanted == CAUSE_NONE || wanted == cause)
                try_cause(&samples, cause, times_ns, &pattern);
    }

    arena_release_scratch(&scratch, arena);
    return pattern;
}

const char *pattern_describe(struct arena *arena, const struct account *account, struct share share)
{
    static const char *const causes[] = {
        [CAUSE_LIVE_OBJECTS] = "the number of live objects",
        [CAUSE_AGE] = "the time since the start",
        [CAUSE_DEPTH] = "the number of commands in the queue",
        [CAUSE_PAUSE] = "the host's pause before the call",
    };

    const struct pattern pattern = pattern_find(arena, account, share, CAUSE_NONE);
    const bool is_call = share.part == PART_CALLS || share.part == PART_ENQUEUE;
    const bool is_launch = !is_call && account->types.items[share.owner].kind == COMMAND_KERNEL;
    const char *noun = is_call ? "call" : is_launch ? "launch" : "command";

    if (pattern.count < FEWEST_TIMES)
        return "";
    if (pattern.cause != CAUSE_NONE)
        return arena_format(arena, "It rises with %s, from %s to %s a %s.", causes[pattern.cause],
                            number_duration(pattern.low_ns).text,
                            number_duration(pattern.high_ns).text, noun);
    if (pattern.slow_share >= MOST_OF_THE_SUM && pattern.slow_fraction < MOST_OF_THE_SUM)
        return arena_format(arena, "Some are slow: one %s in %s takes %s of that time.", noun,
                            number_fixed(1 / pattern.slow_fraction, 0).text,
                            number_percent(pattern.slow_share).text);
    return arena_format(arena, "That time is spread over many such %s%s.", noun,
                        is_launch ? "es" : "s");
}
