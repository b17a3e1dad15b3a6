/* Sorting, medians and quantiles of plain numbers. */
#pragma once

#include "base/list.h"

void sort_ascending(double *values, size_t count);

/* Interpolates between neighbours, as NumPy does. NaN for no values. */
double quantile_of_sorted(const double *sorted, size_t count, double fraction);

/* Sorts the values. */
double median_in_place(double *values, size_t count);

/* How many are not missing. */
size_t numbers_known(const struct numbers *values);

/* A sorted copy without the missing values. */
struct numbers numbers_sorted(struct arena *arena, const struct numbers *values);
double numbers_median(struct arena *arena, const struct numbers *values);
