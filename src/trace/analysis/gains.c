#include "trace/analysis/gains.h"

#include <math.h>

#include "findings/findings.h"

enum { UNTRACED, TRACED, FIRST_PROPOSAL };

/* The played loop may differ from the program by this factor. */
#define LIKE_RATIO 1.25

/* The loop of one process can speak for the steady part if it has this share of it. */
#define MOST_OF_THE_TIME 0.9

/* From this share of the steady part on, a finding is shown even if its remedy does not help. */
#define LARGE_SHARE 0.2

static bool add_variant(struct gains *gains, const struct loop *loop,
                        const struct loop_steps *steps)
{
    struct workload workload;
    if (!loop_workload(gains->scratch, loop, steps, &workload, &(struct error){0}))
        return false;

    LIST_PUSH(gains->scratch, &gains->variants, workload);
    return true;
}

static const char *why_not_believed(const struct gains *gains)
{
    const struct timeline *timeline = gains->loop.timeline;
    if (gains->device->timestamps.trust == TRUST_UNUSABLE)
        return "without usable stamps, the kernels' durations are not known";
    if (timeline->stream->host.uses_several_devices)
        return "the program uses several devices";
    if ((double)(timeline->steady.end_ns - timeline->steady.begin_ns) <
        MOST_OF_THE_TIME * gains->steady_ns)
        return "several processes use the device";
    return NULL;
}

static void add_first_variants(struct gains *gains, bool is_light)
{
    const struct loop *loop = &gains->loop;
    const struct loop_steps untraced = loop_mend(gains->scratch, loop, MEND_NOTHING, NULL, NULL);
    const struct loop traced = loop_as_traced(gains->scratch, loop, !is_light);
    if (!add_variant(gains, loop, &untraced) || !add_variant(gains, &traced, &traced.steps))
        gains->why_not = "the program's loop is too long to be played";
}

void gains_prepare(struct gains *gains)
{
    const struct trace_player *player = gains->player;
    if (player)
        gains->why_not =
            player->prepare(player->user, &gains->device->identity, &gains->empty_run_ns);
}

void gains_begin(struct gains *gains, const struct account *account, bool is_light)
{
    struct arena *arena = gains->arena;
    struct device_report *device = gains->device;
    gains->steady_ns = account->steady_ns;
    gains->loop = loop_find(arena, gains->scratch, account, gains->empty_run_ns);
    if (gains->why_not)
        loop_note(arena, &gains->loop,
                  "It was not played, so each delay includes what an empty kernel takes: %s.",
                  gains->why_not);

    struct error error;
    if (!loop_workload(arena, &gains->loop, &gains->loop.steps, &device->workload, &error)) {
        device->workload = (struct workload){0};
        gains->why_not =
            arena_format(arena, "the program's loop makes no workload (%s)", error.message);
    }

    gains->why_not = string_or(why_not_believed(gains), gains->why_not);
    if (!gains->why_not)
        add_first_variants(gains, is_light);
}

void gains_propose(struct gains *gains, struct proposal proposal, enum mend mend,
                   call_filter *is_to_change, const void *context)
{
    if (gains->why_not || gains->variants.count == 0 || mend == MEND_NOTHING)
        return;

    const struct loop_steps steps =
        loop_mend(gains->scratch, &gains->loop, mend, is_to_change, context);
    if (steps.count > 0 && add_variant(gains, &gains->loop, &steps))
        LIST_PUSH(gains->scratch, &gains->proposals, proposal);
}

static void complete_finding(const struct gains *gains, const struct proposal *proposal,
                             const struct played *played)
{
    const struct finder finder = {gains->arena};
    const double untraced_ns = gains->untraced_ns;
    struct finding *finding = &gains->device->findings.items[proposal->finding];
    if (played->outcome == PLAYED_UNSETTLED) {
        finding->summary = say(&finder, "%s %s, the loop was not clearly faster or slower.",
                               finding->summary, proposal->if_mended);
        return;
    }

    finding->predicted_gain_ns = round(untraced_ns * (1 - played->ratio));
    finding->predicted_gain_low_ns = round(untraced_ns * (1 - played->ratio_high));
    finding->predicted_gain_high_ns = round(untraced_ns * (1 - played->ratio_low));
    const char *change = change_text(&finder, untraced_ns, untraced_ns * played->ratio);

    /* The gain replaces the finding's share, which would pass for a second estimate of it.
     * "100% less" would be untrue beside the time that is left. */
    if (played->outcome == PLAYED_FASTER) {
        finding->summary =
            say(&finder, "%s %s, the steady part would take about %s less: %s.", proposal->fact,
                proposal->if_mended, number_percent(fmin(1 - played->ratio, 0.99)).text, change);
        return;
    }

    finding->summary = say(&finder, "%s %s, it would be no faster on this driver: %s.",
                           finding->summary, proposal->if_mended, change);
    finding->advice = "No change is advised.";
    finding->minor |= !(finding->time_lost_ns >= LARGE_SHARE * gains->steady_ns);
}

void gains_measure(struct gains *gains)
{
    struct arena *arena = gains->arena;
    struct played *played = arena_alloc(gains->scratch, gains->variants.count + 1, sizeof *played);
    if (gains->why_not || !played || gains->scratch->failed)
        return;

    const double program_ns = loop_iteration_ns(&gains->loop);
    const double iterations = (double)loop_iterations_in_a_variant(&gains->loop);
    gains->why_not =
        gains->player->play(gains->player->user, &gains->variants, iterations * program_ns, played);
    if (gains->why_not)
        return;

    const double played_ns = played[TRACED].median_ns / iterations;
    const bool is_like = fabs(log(played_ns / program_ns)) <= log(LIKE_RATIO);
    const char *figures =
        arena_format(arena, "an iteration took %s, against the program's %s",
                     number_duration(played_ns).text, number_duration(program_ns).text);
    LIST_PUSH(arena, &gains->device->workload.notes,
              arena_format(arena, "%sIn a replay just after the trace, %s.",
                           is_like ? "" : "IT IS NOT LIKE THE PROGRAM. ", figures));
    if (!is_like) {
        gains->why_not =
            arena_format(arena, "the replayed loop is not like the program (%s)", figures);
        return;
    }

    /* Noise alone can make tracing look like a gain. */
    if (isnan(gains->untraced_ns))
        gains->untraced_ns = gains->steady_ns / fmax(played[TRACED].ratio, 1);
    for (size_t i = 0; i < gains->proposals.count; i++)
        complete_finding(gains, &gains->proposals.items[i], &played[FIRST_PROPOSAL + i]);
}
