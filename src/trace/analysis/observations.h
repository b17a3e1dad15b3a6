/* What the results of one name say in `observed`. */
#pragma once

#include "trace/analysis/builder.h"

struct group {
    const char *name;
    enum command_kind kind;
    size_t past_limit; /* Commands that were only counted. */
    struct selection members;
};

/* Its kind, count and sizes. */
struct properties observe_group(struct result_builder *builder, const struct group *group);

/* These are for kernels. */
void observe_waits(struct result_builder *builder, const struct group *group,
                   struct properties *observed);
void observe_first_enqueues(struct result_builder *builder, const struct group *group,
                            struct properties *observed);
