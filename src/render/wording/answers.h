/* The one or two results that answer an experiment's question. */
#pragma once

#include "model/result.h"

/* Either may be NULL, the first only if the experiment has no result at all. */
struct answers {
    const struct result *first;
    const struct result *second;
};

struct answers answers_of(const struct results *results, const char *experiment);
