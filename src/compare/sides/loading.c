#include "compare/sides/loading.h"

#include "base/string.h"
#include "store/reading.h"

struct loading {
    struct arena *arena;
    struct strings *inputs;
    struct sides *sides;
    struct side *side;
};

static void add_to_side(void *user, const struct report *report, const char *file)
{
    const struct loading *loading = user;
    side_add(loading->arena, loading->side, report, file);
}

static MUST_CHECK bool load(struct loading loading, const char *path, const char *except,
                            struct error *error)
{
    const struct reading reading = {
        .arena = loading.arena,
        .take = add_to_side,
        .user = &loading,
        .except = except,
        .inputs = loading.inputs,
        .problems = &loading.sides->problems,
        .notes = &loading.sides->notes,
    };
    return store_read(&reading, path, error);
}

static const struct source *find_copy(const struct side *side, const struct source *source)
{
    FOR_EACH (const struct source, other, &side->sources)
        if (other->fingerprint == source->fingerprint)
            return other;
    return NULL;
}

static bool has_own_report_of(const struct side *side, const struct side *other, const char *host)
{
    FOR_EACH (const struct source, source, &side->sources)
        if (string_equal(source->host, host) && !find_copy(other, source))
            return true;
    return false;
}

static void remove_source(struct sources *sources, const struct source *source)
{
    sources->count--;
    for (size_t i = (size_t)(source - sources->items); i < sources->count; i++)
        sources->items[i] = sources->items[i + 1];
}

static void separate(struct arena *arena, struct side *base, struct side *new,
                     struct strings *notes)
{
    struct strings left_out = {0};
    struct strings on_both = {0};

    /* Backwards, so that a removal moves only what has been seen. */
    for (size_t i = new->sources.count; i > 0; i--) {
        const struct source *in_new = &new->sources.items[i - 1];
        const struct source *in_base = find_copy(base, in_new);
        if (!in_base)
            continue;

        if (has_own_report_of(new, base, in_new->host)) {
            LIST_PUSH(arena, &left_out, in_new->file);
            remove_source(&new->sources, in_new);
        } else if (has_own_report_of(base, new, in_new->host)) {
            LIST_PUSH(arena, &left_out, in_base->file);
            remove_source(&base->sources, in_base);
        } else {
            LIST_PUSH(arena, &on_both, in_new->file);
        }
    }

    if (left_out.count > 0)
        LIST_PUSH(arena, notes,
                  arena_format(arena, "Passed over (the other side has the same report): %s",
                               strings_join(arena, &left_out, ", ")));
    if (on_both.count > 0)
        LIST_PUSH(arena, notes,
                  arena_format(arena, "Compared with itself, which can show no change: %s",
                               strings_join(arena, &on_both, ", ")));
}

bool sides_load_base(struct arena *arena, const char *path, struct strings *inputs,
                     struct sides *sides, struct error *error)
{
    return load((struct loading){arena, inputs, sides, &sides->base}, path, NULL, error);
}

bool sides_load(struct arena *arena, const char *base_path, const char *new_path,
                struct strings *inputs, struct sides *sides, struct error *error)
{
    TRY(load((struct loading){arena, inputs, sides, &sides->base}, base_path, new_path, error));
    TRY(load((struct loading){arena, inputs, sides, &sides->new}, new_path, base_path, error));

    separate(arena, &sides->base, &sides->new, &sides->notes);
    return true;
}
