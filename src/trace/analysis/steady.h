/* Tells a process's start-up from its steady part. */
#pragma once

#include "trace/analysis/timeline.h"

/* Fills in timeline->steady. Where the choice holds no command, `first` equals `end`. */
void steady_find(struct arena *arena, struct steady_choice choice, struct timeline *timeline);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_STEADY(timed, timeline)                            \
    for (const struct timed_command *timed =                        \
             (timeline)->commands.items + (timeline)->steady.first; \
         timed < (timeline)->commands.items + (timeline)->steady.end; timed++)
/* NOLINTEND(bugprone-macro-parentheses) */
