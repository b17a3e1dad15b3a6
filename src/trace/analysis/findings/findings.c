/* Completes a rule's draft of a finding: adds up its time, and gives it its gain and its sites. */
#include "trace/analysis/findings/findings.h"

#include <math.h>

#define MINOR_SHARE 0.02
#define DEVICE_BOUND_SHARE 0.9

/* A name's usual launch is odd from so many plain ones on, and so much longer. */
#define ODD_RATIO 4.0
#define ODD_NS (20 * NS_PER_US)

double observed(const struct result *result, const char *key)
{
    return result ? properties_number(&result->observed, key) : (double)NAN;
}

const char *evidence_of(const struct trace_finder *trace, struct share share)
{
    const struct finder *finder = trace->finder;
    if (share.part == PART_CALLS)
        return say(finder, "trace.call.%s", function_name((enum function)share.owner));

    const struct command_type *type = &trace->builder->account.types.items[share.owner];
    if (share.part == PART_ENQUEUE)
        return say(finder, "trace.call.%s", function_name(type->function));
    if (share.part <= PART_DRIVER)
        return say(finder, "trace.%s.%s", name_in_id(finder->arena, type->name),
                   share.part == PART_DRIVER ? "driver_wait" : "start_to_end");
    return part_id(finder->arena, share.part);
}

bool is_plain_launching(const struct account *account, const struct timed_command *timed,
                        enum part part)
{
    const struct command_type *type = account_type(account, timed);
    if (part == PART_RUNNING)
        return account_is_brief(account, type);
    if (part == PART_DRIVER)
        return !exceeds(type->wake_ns, account->plain_wake_ns, ODD_RATIO, ODD_NS);
    if (part == PART_ENQUEUE)
        return !exceeds(type->call_ns, account->plain_call_ns, ODD_RATIO, ODD_NS);
    return part == PART_RETURN;
}

/* Marks what the draft explains. Gives the sum, and the share that holds most of it. */
static struct share add_up_claims(const struct trace_finder *trace, const struct draft *draft,
                                  double *sum_ns)
{
    const struct account *account = &trace->builder->account;
    struct arena scratch = {0};
    double(*claimed_ns)[COMMAND_PART_COUNT] =
        arena_alloc(&scratch, account->types.count + 1, sizeof *claimed_ns);
    struct share largest = {0};

    FOR_EACH_ENTRY (timed, account) {
        struct entry *entry = &timed->entry;
        for (enum part part = 0; claimed_ns && part < COMMAND_PART_COUNT; part++) {
            const double wanted_ns =
                entry->ns[part] > 0 ? draft->explains(timed, part, draft->context) : 0;
            if (!(wanted_ns > 0))
                continue;

            const double time_ns = fmin(wanted_ns, (double)entry->ns[part]);
            if (draft->is_fault)
                entry->ns[part] -= (float)time_ns;
            else if (isinf(wanted_ns))
                entry->explained |= (uint8_t)(1U << part);

            *sum_ns += time_ns;
            claimed_ns[entry->type][part] += time_ns;
            if (claimed_ns[entry->type][part] > largest.ns)
                largest = (struct share){part, entry->type, claimed_ns[entry->type][part]};
        }
    }

    arena_release_scratch(&scratch, trace->finder->arena);
    return largest;
}

/* Gives the finding its time, and says whether it is minor. Without stamps neither is known. */
static void weigh(const struct trace_finder *trace, struct draft *draft)
{
    const struct account *account = &trace->builder->account;
    struct finding *finding = &draft->finding;
    double in_steady_ns = draft->explains ? 0 : finding->time_lost_ns;
    if (draft->explains) {
        const struct share largest = add_up_claims(trace, draft, &in_steady_ns);
        if (largest.ns > 0)
            draft->evidence = say(trace->finder, "%s,%s", string_or(draft->evidence, ""),
                                  evidence_of(trace, largest));
    }

    if (finding->time_lost_ns == 0)
        finding->time_lost_ns = draft->saves_half ? in_steady_ns / 2 : in_steady_ns;
    if (isnan(finding->time_lost_ns))
        return;

    const double share = fmin(in_steady_ns, finding->time_lost_ns) / account->steady_ns;
    const double on_device_ns =
        account_work_ns(account) + account->ns[PART_UNKNOWN] + account->ns[PART_RECORDER];
    finding->minor |=
        !(share >= MINOR_SHARE) || on_device_ns >= DEVICE_BOUND_SHARE * account->steady_ns;

    const double cost = draft->saves_half ? 2 * share : share;
    if (share >= MINOR_SHARE)
        finding->summary = say(trace->finder, "%s %s accounts for %s, %s of the steady part.",
                               finding->summary, draft->saves_half ? "Launching them" : "That",
                               DURATION(cost * account->steady_ns), number_percent(cost).text);
}

void conclude(const struct trace_finder *trace, struct draft draft)
{
    const struct finder *finder = trace->finder;
    const char *fact = draft.finding.summary;
    if (trace->builder->trace->saw_calls)
        weigh(trace, &draft);

    if (draft.is_to_change)
        draft.finding.sites = sample_sites(trace, draft.is_to_change, draft.context);

    struct findings *findings = &finder->device->findings;
    const size_t position = findings->count;
    add_finding(finder, draft.finding, string_or(draft.evidence, ""));
    if (position < findings->count && !draft.finding.minor)
        gains_propose(trace->builder->gains, (struct proposal){position, fact, draft.if_mended},
                      draft.mend, draft.is_to_change, draft.context);
}
