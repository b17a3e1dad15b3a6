/* Finds the steps in a series by bottom-up segmentation. Every point begins as a level of its own.
 * The two neighbours that are most alike are joined, again and again, until all that are left
 * differ clearly. */
#include "analysis/statistics/statistics.h"

#include <math.h>
#include <string.h>

#include "base/quantile.h"

/* For normal values, this turns the median distance between two into their standard deviation. */
#define DEVIATIONS_PER_DISTANCE 1.048

/* The noise is estimated, so its tails are taken to be somewhat heavier than normal ones. */
#define DEGREES_OF_FREEDOM 30.0

struct criteria {
    const struct series_points *points;
    double smallest_step;
    double margin; /* For the difference of two means, before their counts are allowed for. */
};

/* The larger of two estimates: the points' own deviations, and the distances between neighbours.
 * Both are medians, so a few steps or spikes move neither. */
static double noise_of_a_point(struct arena *arena, const struct series_points *points)
{
    struct numbers claimed = {0};
    struct numbers distances = {0};
    for (size_t i = 0; i < points->count; i++) {
        LIST_PUSH(arena, &claimed, points->items[i].deviation);
        if (i > 0)
            LIST_PUSH(arena, &distances, fabs(points->items[i].value - points->items[i - 1].value));
    }

    return fmax(numbers_median(arena, &claimed),
                DEVIATIONS_PER_DISTANCE * numbers_median(arena, &distances));
}

/* The size of the step up or down to `after`, where 1 is the smallest that counts as a step. */
static double step_size(const struct criteria *criteria, const struct level *after)
{
    const struct level *before = after - 1;
    const double margin =
        criteria->margin * sqrt(1 / (double)before->count + 1 / (double)after->count);
    return fabs(after->mean - before->mean) / fmax(margin, criteria->smallest_step);
}

/* The level that is least apart from the one before it, or NULL if all are clearly apart. A
 * boundary with a known cause is joined last, so that the levels on its two sides can grow
 * first. */
static struct level *find_weakest(const struct criteria *criteria, const struct levels *levels)
{
    struct level *weakest = NULL;
    double least = INFINITY;

    for (size_t i = 1; i < levels->count; i++) {
        struct level *level = &levels->items[i];
        const double size = step_size(criteria, level);
        const double strength = size + criteria->points->items[level->first].follows_cause;

        if (size < 1 && strength < least) {
            weakest = level;
            least = strength;
        }
    }
    return weakest;
}

static struct level *find_shortest_spike(const struct levels *levels)
{
    struct level *spike = NULL;
    FOR_EACH (struct level, level, levels)
        if (level->count < FEWEST_POINTS_OF_A_LEVEL && (!spike || level->count < spike->count))
            spike = level;
    return spike;
}

static void absorb(struct level *before, const struct level *after)
{
    before->count += after->count;
    before->mean += (after->mean - before->mean) * (double)after->count / (double)before->count;
    before->last = after->last;
}

static void remove_level(struct levels *levels, struct level *level)
{
    levels->count--;
    memmove(level, level + 1, (levels->count - (size_t)(level - levels->items)) * sizeof *level);
}

/* False once nothing is left to join or to leave out. */
static bool simplify(const struct criteria *criteria, struct levels *levels)
{
    struct level *level = find_weakest(criteria, levels);
    if (level)
        absorb(level - 1, level);
    else
        level = find_shortest_spike(levels);

    if (level)
        remove_level(levels, level);
    return level != NULL;
}

struct levels levels_find(struct arena *arena, const struct series_points *points,
                          double smallest_step, double false_alarm)
{
    struct levels levels = {0};
    if (points->count < FEWEST_POINTS_OF_A_LEVEL)
        return levels;

    for (size_t i = 0; i < points->count; i++)
        LIST_PUSH(arena, &levels, ((struct level){i, i, 1, points->items[i].value}));

    /* A step could be at any point, and go either way (Bonferroni). */
    const double tail = false_alarm / 2 / (double)points->count;
    const struct criteria criteria = {points, smallest_step,
                                      noise_of_a_point(arena, points) *
                                          student_critical_value(tail, DEGREES_OF_FREEDOM)};

    while (simplify(&criteria, &levels))
        continue;
    return levels;
}
