#include "base/quantile.h"

#include <math.h>
#include <stdlib.h>

static int compare_doubles(const void *left, const void *right)
{
    const double first = *(const double *)left;
    const double second = *(const double *)right;
    return (first > second) - (first < second);
}

void sort_ascending(double *values, size_t count)
{
    if (count > 1)
        qsort(values, count, sizeof *values, compare_doubles);
}

double quantile_of_sorted(const double *sorted, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    const double position = fraction * (double)(count - 1);
    const size_t below = (size_t)position;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (position - (double)below) * (sorted[below + 1] - sorted[below]);
}

double median_in_place(double *values, size_t count)
{
    sort_ascending(values, count);
    return quantile_of_sorted(values, count, 0.5);
}

size_t numbers_known(const struct numbers *values)
{
    size_t known = 0;
    FOR_EACH (const double, value, values)
        if (!isnan(*value))
            known++;
    return known;
}

struct numbers numbers_sorted(struct arena *arena, const struct numbers *values)
{
    struct numbers sorted = {0};
    if (!LIST_RESERVE(arena, &sorted, values->count))
        return sorted;
    FOR_EACH (const double, value, values)
        if (!isnan(*value))
            sorted.items[sorted.count++] = *value;
    sort_ascending(sorted.items, sorted.count);
    return sorted;
}

double numbers_median(struct arena *arena, const struct numbers *values)
{
    const struct numbers sorted = numbers_sorted(arena, values);
    return quantile_of_sorted(sorted.items, sorted.count, 0.5);
}
