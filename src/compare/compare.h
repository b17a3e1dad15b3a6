#pragma once

#include "compare/subjects.h"
#include "model/comparison.h"

#define DEFAULT_THRESHOLD 0.1

struct compare_options {
    double threshold;
    struct strings selectors; /* Devices of the baseline; none is all. */
    struct strings only;      /* Patterns of result ids; none is all. */
    struct strings pairs;     /* See matching_solve. */
    bool took_turns;         /* The sides saw the same host, so nothing is allowed for its drift. */
    struct strings problems; /* Found while the sides were read. */
    struct strings notes;    /* These too. */
};

/* Sorts the sides, on which the comparison then leans: it must not outlive them. */
MUST_CHECK bool compare_sides(struct arena *arena, struct side *base, struct side *new,
                              const struct compare_options *options, struct comparison *comparison,
                              struct error *error);
