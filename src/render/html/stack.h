/* A whole and the parts that add up to it, each beginning where the one before ends. */
#pragma once

#include "render/html/bars.h"

/* From zero, as far as any part reaches. */
struct extent stack_extent(struct arena *arena, const struct results *results,
                           const struct result_group *parts);

const char *stack_colour(size_t position);

/* `beside` are drawn under the parts, from zero. */
void stack_figure(struct page *page, const struct results *results, const struct result *whole,
                  const struct result_group *beside);

/* Parts that form a series are steps in time, with idle time between them. */
bool stack_is_timeline(const struct result_group *parts);
void stack_timeline(struct page *page, const struct result_group *parts, struct extent extent);
