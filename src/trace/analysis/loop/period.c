/* Finds the iterations in a sequence of keys, in a time that is linear in its length. */
#include "trace/analysis/loop/loop.h"

#include <math.h>

enum { LONGEST_LOOP = 4000, WINDOW = 3 * LONGEST_LOOP, STRETCH = 2000 };

/* A loop is clear if its iterations have this share of all moves. */
#define CLEAR_SHARE 0.8

/* The shift under which most keys equal their successors. A loop of a hundred launches and a read
 * nearly repeats after one, so a longer shift wins if it fits twice as well. */
static size_t find_period(const uint32_t *keys, size_t count)
{
    size_t best = 0;
    double best_share = INFINITY;
    for (size_t period = 1; period <= at_most(count / 2, LONGEST_LOOP) && best_share > 0;
         period++) {
        size_t different = 0;
        for (size_t i = period; i < count; i++)
            different += keys[i] != keys[i - period];

        const double share = (double)different / (double)(count - period);
        if (2 * share < best_share) {
            best = period;
            best_share = share;
        }
    }
    return best;
}

/* The first place at which the keys repeat at once, moved on past their last wait. */
static const uint32_t *find_pattern(const uint32_t *keys, size_t count, size_t period)
{
    size_t equal = 0;
    size_t end = period;
    for (; end < count && equal < period; end++)
        equal = keys[end] == keys[end - period] ? equal + 1 : 0;
    if (equal < period)
        return NULL;

    const uint32_t *pattern = keys + end - 2 * period;
    size_t shift = period;
    while (shift > 0 && !(pattern[shift - 1] & KEY_WAITS))
        shift--;
    return pattern + shift;
}

/* By Rabin and Karp's rolling hash. */
static struct positions find_starts(struct arena *scratch, const struct keys *keys,
                                    const uint32_t *pattern, size_t period)
{
    const uint64_t base = UINT64_C(0x9E3779B97F4A7C15);
    uint64_t wanted = 0;
    uint64_t power = 1;
    for (size_t i = 0; i < period; i++) {
        wanted = wanted * base + pattern[i];
        power *= base;
    }

    struct positions starts = {0};
    uint64_t hash = 0;
    size_t earliest_end = period;
    for (size_t end = 1; end <= keys->count; end++) {
        hash = hash * base + keys->items[end - 1];
        if (end > period)
            hash -= power * keys->items[end - period - 1];

        if (hash == wanted && end >= earliest_end) {
            LIST_PUSH(scratch, &starts, end - period);
            earliest_end = end + period;
        }
    }
    return starts;
}

struct repetition repetition_find(struct arena *scratch, const struct keys *keys)
{
    const size_t width = at_most(keys->count, WINDOW);
    const uint32_t *window = keys->items + (keys->count - width) / 2;
    const size_t period = find_period(window, width);
    const uint32_t *pattern = period > 0 ? find_pattern(window, width, period) : NULL;

    /* The steady part may begin and end within an iteration. */
    if (pattern) {
        const struct positions starts = find_starts(scratch, keys, pattern, period);
        if ((double)((starts.count + 1) * period) >= CLEAR_SHARE * (double)keys->count)
            return (struct repetition){period, starts, true};
    }

    struct repetition stretch = {at_most(keys->count, STRETCH)};
    LIST_PUSH(scratch, &stretch.starts, (keys->count - stretch.length) / 2);
    return stretch;
}
