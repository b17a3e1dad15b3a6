/* A row for each result and a column for each entrant, with medians, ratios and tails. */
#pragma once

#include "model/collection.h"
#include "render/html/page.h"

/* A sentence for each entrant but the first. */
void lineup_standings(struct page *page, const struct ratio_table *lineup,
                      const struct strings *names);

/* With its footnotes. */
void lineup_table(struct page *page, const struct ratio_table *lineup,
                  const struct subjects *subjects);

/* "higher" or "lower" where it is clearly so, else nothing: a class for the style sheet. */
const char *ratio_class(const struct ratio *ratio);
