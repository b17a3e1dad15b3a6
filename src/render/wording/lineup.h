/* Runs side by side, in words. The text is not escaped yet. */
#pragma once

#include "base/number.h"
#include "model/collection.h"

/* The median or the status, with the mark of its footnote; "-" for no result. */
struct number_text wording_marked_median(const struct result *result, enum caveat caveat);

const char *wording_caveat(enum caveat caveat);
struct strings wording_variant_names(struct arena *arena, const struct subject *subject);

/* For the caveats that `has` says there are. */
struct strings wording_footnotes(struct arena *arena, const bool has[CAVEAT_COUNT]);

/* As in "×1.52", and "×1.52 (1.40–1.66)". Both are empty where there is no ratio. */
const char *wording_ratio(struct arena *arena, struct ratio ratio);
const char *wording_ratio_with_interval(struct arena *arena, struct ratio ratio);

/* As in "round trip (launch.round_trip, host clock)". */
const char *wording_result(struct arena *arena, const struct result *result);

/* How each entrant stands to the first, as in "B against A, of 5 primary results: 3 slower". */
struct strings wording_standings(struct arena *arena, const struct ratio_table *lineup,
                                 const struct strings *names);

/* The footnotes of its table, and what the ratios and their intervals are. */
struct strings wording_lineup_notes(struct arena *arena, const struct ratio_table *lineup);

/* Of what else differs between the variants of a scan, and of those that failed. */
struct strings wording_scan_warnings(struct arena *arena, const struct subject *subject);

/* Where subjects have variants, these say which one stands for each. */
struct strings wording_stand_ins(struct arena *arena, const struct subjects *subjects);
