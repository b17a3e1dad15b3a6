/* The variants of a scan: every combination of the values of its keys. */
#pragma once

#include "model/plan.h"
#include "model/scan.h"

struct variant {
    const char *name;
    struct properties values;   /* See struct ranked_variant. */
    struct strings assignments; /* Of parameters, as for --set. */
    struct strings environment; /* As for child_start. */
    struct curve_point point;
    const char *caveat;
    struct plan plan; /* Its maker fills this in. */
};

LIST_TYPE(variants, struct variant);

/* Each of `axes_words` is KEY=A,B,... The first variant has the first value of each. */
MUST_CHECK bool variants_cross(struct arena *arena, const struct strings *axes_words,
                               struct variants *variants, struct error *error);

/* `change` is NAME=VALUE, or NAME= to unset it. */
void variant_set_variable(struct arena *arena, struct variant *variant, const char *change);

/* Those that the variant's parameters belong to, in the order of their keys. */
struct strings variant_experiments(struct arena *arena, const struct variant *variant);

/* Why some of its keys may have had no effect at all, which would pass for doing no harm. */
struct strings variant_doubts(struct arena *arena, const struct variant *variant);
