#include "compare/ab.h"

#include "base/string.h"
#include "compare/counterparts.h"

struct ab_run {
    struct sweep *a;
    struct sweep *b;
    const struct strings *pairs;
};

/* Side a chooses the devices and the counts, and side b follows. */
static MUST_CHECK bool choose_devices(void *user, struct error *error)
{
    const struct ab_run *ab = user;
    TRY(sweep_select(ab->a, error));
    TRY(sweep_probe(ab->a, error));

    struct matching matching = {.is_same_host = true};
    FOR_EACH (const struct device_run, run, &ab->a->runs) {
        LIST_PUSH(ab->b->arena, &matching.base,
                  ((struct candidate){.identity = &run->found.identity}));
        LIST_PUSH(ab->b->arena, &ab->b->report.plan.devices, run->plan);
    }

    struct found_devices found = {0};
    TRY(counterparts_find(ab->b, &matching, ab->pairs, &found, error));
    if (found.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "side b has none of side a's devices; to compare different ones, say so as in "
                    "--pair %s=%s",
                    ab->a->runs.items[0].found.identity.id,
                    ab->b->inventory.devices.items[0].identity.id);

    TRY(sweep_take(ab->b, &found, error));
    return sweep_probe(ab->b, error);
}

static void add_side(struct arena *arena, const struct session_side *measured, const char *role,
                     struct side *side, struct strings *notes)
{
    side_add(arena, side, &measured->sweep.report,
             arena_format(arena, "(side %s)", measured->name));

    const char *changes = strings_join(arena, &measured->environment, " ");
    LIST_PUSH(arena, notes,
              arena_format(arena, "Side %s (%s): %s", measured->name, role,
                           string_or(changes, "the environment as it is")));
}

bool ab_run(struct session *session, struct compare_options options, struct comparison *comparison,
            struct error *error)
{
    struct ab_run ab = {&session->sides[0].sweep, &session->sides[1].sweep, &options.pairs};
    session->takes_turns = true;
    session->hooks = (struct session_hooks){.choose_devices = choose_devices, .user = &ab};
    TRY(session_run(session, error));

    struct sides sides = {0};
    add_side(session->arena, &session->sides[0], "base", &sides.base, &sides.notes);
    add_side(session->arena, &session->sides[1], "new", &sides.new, &sides.notes);

    /* The plan has applied the selectors, and positions in its reports are not those of `list`. */
    options.selectors = (struct strings){0};
    options.took_turns = true;
    return compare_sides(session->arena, &sides, &options, comparison, error);
}
