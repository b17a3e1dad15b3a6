#include <string.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "cli/comparing.h"
#include "cli/measuring.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "compare/counterparts.h"

static const struct option ab_options[] = {
    {"a", 0, "NAME=VALUE", "a variable for the base side; NAME= unsets it; repeatable"},
    {"b", 0, "NAME=VALUE", "the same for the new side"},
    {"save", 0, "DIR/", "keep the two reports, in DIR/a/ and DIR/b/"},
    {0},
};

enum { SIDES = 2 };
static const char *const side_names[SIDES] = {"a", "b"};

struct duel {
    struct invocation *invocation;
    struct compare_options options;
    struct plan plan;
    struct progress progress;
    struct strings environments[SIDES];
    const char *folders[SIDES];
    struct sweep sweeps[SIDES];
};

static MUST_CHECK bool prepare_side(struct duel *duel, size_t side)
{
    struct invocation *invocation = duel->invocation;
    const char *folder = arguments_value(&invocation->arguments, "save");
    duel->environments[side] =
        arguments_values(invocation->arena, &invocation->arguments, side_names[side]);
    FOR_EACH (const char *, change, &duel->environments[side])
        if (**change == '=' || !strchr(*change, '='))
            return FAIL(invocation->error, ERROR_USAGE,
                        "--%s %s: write NAME=VALUE, or NAME= to unset it", side_names[side],
                        *change);
    if (folder)
        duel->folders[side] = arena_format(invocation->arena, "%s/",
                                           path_join(invocation->arena, folder, side_names[side]));
    return claim_destination(&invocation->claims, duel->folders[side], invocation->error);
}

static bool open_side(struct duel *duel, size_t side)
{
    struct error *error = duel->invocation->error;
    struct sweep *sweep = &duel->sweeps[side];
    const struct sweep_options options = {&duel->plan, duel->environments[side], progress_show,
                                          &duel->progress};
    return (sweep_open(duel->invocation->arena, &options, sweep, error) &&
            discovery_require_device(sweep->arena, &sweep->inventory, error)) ||
           FAIL_IN(error, "side %s", side_names[side]);
}

/* Side a chooses the devices and the counts, and side b follows. */
static MUST_CHECK bool plan_sides(struct duel *duel)
{
    struct sweep *first = &duel->sweeps[0];
    struct sweep *second = &duel->sweeps[1];
    struct error *error = duel->invocation->error;
    struct matching matching = {.is_same_host = true};
    struct device_plans plans = {0};
    struct found_devices found = {0};
    TRY(sweep_select(first, error) && sweep_probe(first, error));
    FOR_EACH (const struct device_run, run, &first->runs) {
        LIST_PUSH(first->arena, &matching.base,
                  ((struct candidate){.identity = &run->found.identity}));
        LIST_PUSH(first->arena, &plans, run->plan);
    }
    TRY(counterparts_find(second, &matching, &duel->options.pairs, &plans, &found, error));
    if (found.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "side b has none of side a's devices; to compare different ones, say so as in "
                    "--pair %s=%s",
                    first->runs.items[0].found.identity.id,
                    second->inventory.devices.items[0].identity.id);
    return sweep_take(second, &found, error) && sweep_probe(second, error);
}

/* Rounds come in twos, one of which each side begins; a coin says which. A drift of the host, or a
 * rhythm in it, then favours neither. */
static MUST_CHECK bool take_turns(struct duel *duel)
{
    size_t leader = 0;
    for (size_t round = 0;
         !sweep_is_finished(&duel->sweeps[0]) || !sweep_is_finished(&duel->sweeps[1]); round++) {
        leader = round % 2 == 0 ? (size_t)(clock_nonce() >> 32) % SIDES : 1 - leader;
        TRY(sweep_round(&duel->sweeps[leader], duel->invocation->error) &&
            sweep_round(&duel->sweeps[1 - leader], duel->invocation->error));
    }
    return true;
}

static MUST_CHECK bool conclude_side(struct duel *duel, size_t side, bool interrupted,
                                     struct side *digest)
{
    struct invocation *invocation = duel->invocation;
    struct report *report = &duel->sweeps[side].report;
    TRY(measuring_conclude(invocation, &duel->sweeps[side]));
    side_add(invocation->arena, digest, report,
             arena_format(invocation->arena, "(side %s)", side_names[side]));
    const struct saving saving = {duel->folders[side], .is_interrupted = interrupted};
    return output_save(invocation->arena, saving, report, invocation->error);
}

static MUST_CHECK bool run_duel(struct duel *duel)
{
    struct invocation *invocation = duel->invocation;
    struct error *error = invocation->error;
    const bool began = open_side(duel, 0) && open_side(duel, 1) && plan_sides(duel);
    const bool finished = began && take_turns(duel);
    const struct error cause = *error;
    progress_end(&duel->progress);
    struct side sides[SIDES] = {0};
    bool saved = began;
    for (size_t side = 0; began && side < SIDES; side++)
        saved &= conclude_side(duel, side, !finished, &sides[side]);
    TRY(saved && (finished || FAIL(error, cause.kind, "%s", cause.message)));

    struct comparison comparison;
    TRY(compare_sides(invocation->arena, &sides[0], &sides[1], &duel->options, &comparison, error));
    for (size_t side = 0; side < SIDES; side++)
        LIST_PUSH(
            invocation->arena, &comparison.notes,
            arena_format(invocation->arena, "Side %s (%s): %s", side_names[side],
                         side == 0 ? "base" : "new",
                         string_or(strings_join(invocation->arena, &duel->environments[side], " "),
                                   "the environment as it is")));
    return comparing_deliver(invocation, &comparison);
}

static MUST_CHECK bool ab(struct invocation *invocation)
{
    struct duel duel = {.invocation = invocation};
    TRY(plan_options_read(invocation, &duel.plan) && comparing_prepare(invocation, &duel.options));
    TRY(prepare_side(&duel, 0) && prepare_side(&duel, 1) && comparing_claim_output(invocation) &&
        progress_begin(&duel.progress, invocation->error));
    duel.options.took_turns = true;
    duel.options.selectors = (struct strings){0};
    duel.progress.sweeps = SIDES;
    const bool succeeded = run_duel(&duel);
    for (size_t side = 0; side < SIDES; side++)
        sweep_close(&duel.sweeps[side]);
    return succeeded;
}

const struct command ab_command = {
    .name = "ab",
    .summary = "Compare two drivers or settings on this machine, taking turns.",
    .options = {{ab_options, device_option, plan_options, comparison_options}},
    .add_help = plan_options_add_help,
    .run = ab,
};
