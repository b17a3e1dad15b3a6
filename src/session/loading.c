#include "session/comparing.h"
#include "store/reading.h"

/* More runs than these would hardly sharpen a verdict on a result that is not primary. */
enum { WHOLE_RUNS = 50 };

bool side_load(struct arena *arena, const char *path, const char *except, struct strings *inputs,
               struct sides *sides, struct reports *side, struct error *error)
{
    const struct reading reading = {
        .arena = arena,
        .whole_runs = WHOLE_RUNS,
        .except = except,
        .inputs = inputs,
        .problems = &sides->problems,
        .notes = &sides->notes,
    };
    TRY(store_read(&reading, STRINGS(path), side, error));

    FOR_EACH (struct report, report, side)
        side_withhold_partial_traces(arena, report);
    return arena_check(arena, error);
}
