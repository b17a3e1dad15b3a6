/* The samples of one result: how they are spread, and how they came. */
#pragma once

#include "reporter/html/page.h"

enum chart_size { CHART_SMALL, CHART_LARGE };

/* A histogram, and the samples in order. Without samples, the medians of the processes. */
void distribution_figures(struct page *page, const struct result *result, enum chart_size size);

struct sample_set {
    const char *name;
    const char *colour;
    struct number_lists samples;
    double median;
};

/* Two histograms on one axis, each as shares of its own samples. */
void distribution_overlay(struct page *page, const struct sample_set sets[2], enum result_unit unit,
                          const char *x_title);
