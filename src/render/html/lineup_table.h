/* A row for each result and a column for each entrant, with medians, ratios and tails. */
#pragma once

#include "compare/collection/lineup.h"
#include "render/html/page.h"

/* A sentence for each entrant but the first. */
void lineup_standings(struct page *page, const struct lineup *lineup);

/* With its footnotes. */
void lineup_table(struct page *page, const struct lineup *lineup);

/* "higher" or "lower" where it is clearly so, else nothing: a class for the style sheet. */
const char *ratio_class(const struct lineup *lineup, const struct ratio *ratio);
