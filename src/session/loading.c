#include "session/comparing.h"
#include "store/reading.h"

struct loading {
    struct arena *arena;
    struct reports *side;
};

static void add_to_side(void *user, const struct report *report, const char *file)
{
    const struct loading *loading = user;
    side_add(loading->arena, loading->side, report, file);
}

bool side_load(struct arena *arena, const char *path, const char *except, struct strings *inputs,
               struct sides *sides, struct reports *side, struct error *error)
{
    const struct reading reading = {
        .arena = arena,
        .take = add_to_side,
        .user = &(struct loading){arena, side},
        .except = except,
        .inputs = inputs,
        .problems = &sides->problems,
        .notes = &sides->notes,
    };
    return store_read(&reading, path, error);
}
