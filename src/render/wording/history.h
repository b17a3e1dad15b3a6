/* A history, in words. The text is not escaped yet. */
#pragma once

#include "model/collection.h"

/* The device, and the variant where it has several. */
const char *wording_history_title(struct arena *arena, const struct subject *subject,
                                  const struct variant *variant);

/* As in "30 runs, with a lasting step at ◆2." */
const char *wording_history_verdict(struct arena *arena, const struct history *history);

/* As in "◆1". */
const char *wording_change_point_mark(struct arena *arena, const struct history *history,
                                      const struct change_point *change_point);

/* As in "Driver changed: 1.0 → 2.0". */
const char *wording_change_point_changes(struct arena *arena,
                                         const struct change_point *change_point);

/* When it was, and that run's label. */
const char *wording_change_point_time(struct arena *arena, const struct history *history,
                                      const struct change_point *change_point);

/* One for each track that steps there, as in "sync.each: 10.0 µs → 15.0 µs, ×1.50". */
struct strings wording_change_point_steps(struct arena *arena, const struct history *history,
                                          const struct change_point *change_point);
