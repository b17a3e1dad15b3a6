/* Some of a device's results, which are drawn together. */
#pragma once

#include "model/result.h"

LIST_TYPE(result_group, const struct result *);

static inline void result_group_add(struct arena *arena, struct result_group *group,
                                    const struct result *result)
{
    if (list_reserve(arena, group, sizeof(const struct result *), 1))
        group->items[group->count++] = result;
}
