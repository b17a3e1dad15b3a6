/* Gives every moment of the steady part its owner: first by the commands, and then, where those
 * leave it to the host, by the calls. */
#include "trace/analysis/account.h"

#include <math.h>

/* Time in which no command runs. The host owns it from `host_ns` until `driver_ns`. */
struct gap {
    struct timed_command *previous;
    struct timed_command *next; /* The last command again, at the end of the steady part. */
    double begin_ns;
    double host_ns;
    double driver_ns;
    double ready_ns;
    double doubt_ns;         /* A wait that lasts longer shows that an estimate was wrong. */
    uint32_t next_of_thread; /* Counted from 1, and 0 is none. */
    uint16_t thread;
};

LIST_TYPE(gaps, struct gap);

struct ledger {
    struct account *account;
    const struct timeline *timeline;
    double end_ns;
    struct gaps gaps;
    double brief_ns; /* In calls without a record. */
};

static double overlap_ns(double begin_ns, double end_ns, double from_ns, double until_ns)
{
    return fmax(fmin(end_ns, until_ns) - fmax(begin_ns, from_ns), 0);
}

static void book(struct ledger *ledger, enum part part, struct timed_command *timed, double time_ns)
{
    ledger->account->ns[part] += time_ns;
    if (part < COMMAND_PART_COUNT) {
        ledger->account->types.items[timed->entry.type].ns[part] += time_ns;
        timed->entry.ns[part] += (float)time_ns;
    }
}

/* Books the time from `*reached_ns` on, and moves that forward. */
static void book_until(struct ledger *ledger, enum part part, struct timed_command *timed,
                       double *reached_ns, double until_ns)
{
    book(ledger, part, timed, overlap_ns(*reached_ns, until_ns, 0, ledger->end_ns));
    *reached_ns = fmax(*reached_ns, until_ns);
}

/* The program has rested until a callback if it goes on soon after it. Else this is `begin_ns`. */
static double awaited_callback_ns(const struct ledger *ledger, const struct gap *gap)
{
    const double callback_ns =
        steady_time_ns(ledger->timeline, gap->previous->command->callback_ns);
    const double pause_ns = gap->ready_ns - callback_ns;
    const bool has_rested = gap->previous->command->callback_ns && pause_ns >= 0 &&
                            pause_ns < callback_ns - gap->begin_ns;
    return has_rested ? callback_ns : gap->begin_ns;
}

/* After a command whose end is estimated, a gap may be twice as long as a usual round trip. */
static double doubt_after_ns(const struct account *account, const struct gap *gap)
{
    if (!gap->previous->entry.is_estimated)
        return INFINITY;

    const struct command_type *type = account_type(account, gap->previous);
    const double trip_ns = fmax(fmax(type->wake_ns, account->quickest_start_ns), 0);
    return gap->begin_ns + 2 * (trip_ns + fmax(account->quickest_call_ns, 0));
}

/* A command's own enqueue call is the host's, unless it blocks. */
static double driver_from_ns(const struct ledger *ledger, const struct placed *placed)
{
    const struct traced_command *command = placed->timed->command;
    if (!placed->is_awaited)
        return placed->start_ns;
    if (command->blocking)
        return placed->ready_ns;
    return fmax(placed->ready_ns, steady_time_ns(ledger->timeline, command->row.host_enqueued));
}

static void book_gap(struct ledger *ledger, struct gap gap, double unknown_until_ns, double end_ns)
{
    double reached_ns = gap.begin_ns;
    book_until(ledger, PART_UNKNOWN, NULL, &reached_ns, fmin(unknown_until_ns, end_ns));
    book_until(ledger, PART_CALLBACK, gap.previous, &reached_ns, awaited_callback_ns(ledger, &gap));

    gap.doubt_ns = doubt_after_ns(ledger->account, &gap);
    gap.host_ns = reached_ns;
    gap.driver_ns = reached_ns = fmax(fmin(gap.driver_ns, end_ns), reached_ns);
    if (end_ns > gap.begin_ns)
        ledger->gaps.items[ledger->gaps.count++] = gap;

    /* A command that was enqueued in time may have waited for one that ran longer than estimated,
     * or that was not recorded. */
    double sure_until_ns =
        gap.ready_ns < gap.begin_ns && !gap.next->entry.is_estimated ? gap.doubt_ns : end_ns;
    if (gap.next->kind == COMMAND_OTHER || ledger->timeline->stream->host.unseen_function)
        sure_until_ns = reached_ns;
    book_until(ledger, PART_DRIVER, gap.next, &reached_ns, fmin(sure_until_ns, end_ns));
    book_until(ledger, PART_UNKNOWN, NULL, &reached_ns, end_ns);
}

static void book_commands(struct ledger *ledger, const struct placement *placement)
{
    struct timed_command *previous = placement->items[0].timed;
    double reached_ns = 0;
    double unknown_until_ns = 0;

    FOR_EACH (const struct placed, placed, placement) {
        const struct gap gap = {previous,
                                placed->timed,
                                reached_ns,
                                .driver_ns = driver_from_ns(ledger, placed),
                                .ready_ns = placed->ready_ns,
                                .thread = placed->timed->command->caller.thread};
        book_gap(ledger, gap, unknown_until_ns, placed->start_ns);
        reached_ns = fmax(reached_ns, placed->start_ns);

        if (placed->end_ns >= reached_ns)
            previous = placed->timed;
        book_until(ledger, PART_RUNNING, placed->timed, &reached_ns, placed->end_ns);
        unknown_until_ns = fmax(unknown_until_ns, placed->latest_ns);
    }

    const struct gap last = {previous,
                             previous,
                             reached_ns,
                             .driver_ns = ledger->end_ns,
                             .ready_ns = ledger->end_ns,
                             .thread = ledger->timeline->steady.thread};
    book_gap(ledger, last, unknown_until_ns, ledger->end_ns);
}

/* A stretch of one thread's time. `step` is NULL between its recorded calls. */
struct stint {
    enum host_activity activity;
    const struct step *step;
    double begin_ns;
    double end_ns;
};

/* Time that the host may have spent on another device, or on a command that was not recorded. */
static bool may_be_elsewhere(const struct traced_host *host, enum host_activity activity)
{
    if (activity == HOST_WAITS)
        return host->uses_several_devices || host->unseen_function;
    return activity == HOST_OWN_WORK && host->uses_several_devices;
}

static void book_wait(struct ledger *ledger, struct gap *gap, const struct step *step,
                      double begin_ns, double end_ns)
{
    /* A blocking command that is next has not been enqueued yet. */
    if (step->command == gap->next && gap->next != gap->previous) {
        book(ledger, PART_ENQUEUE, gap->next, end_ns - begin_ns);
        return;
    }

    book_until(ledger, PART_RETURN, gap->previous, &begin_ns, fmin(gap->doubt_ns, end_ns));
    book_until(ledger, PART_UNKNOWN, NULL, &begin_ns, end_ns);
}

static void book_stint_in_gap(struct ledger *ledger, const struct stint *stint, struct gap *gap)
{
    const struct step *step = stint->step;
    const double begin_ns = fmax(stint->begin_ns, gap->host_ns);
    const double time_ns = overlap_ns(begin_ns, stint->end_ns, gap->host_ns, gap->driver_ns);
    if (stint->activity == HOST_WAITS && step->command != gap->next &&
        gap->ready_ns >= gap->begin_ns)
        gap->next->entry.follows_wait = true;
    if (time_ns == 0)
        return;

    if (may_be_elsewhere(&ledger->timeline->stream->host, stint->activity)) {
        book(ledger, PART_UNKNOWN, NULL, time_ns);
    } else if (stint->activity == HOST_RECORDER) {
        book(ledger, PART_RECORDER, NULL, time_ns);
    } else if (stint->activity == HOST_OWN_WORK) {
        book(ledger, PART_OWN_WORK, gap->next, time_ns);
    } else if (stint->activity == HOST_WAITS) {
        book_wait(ledger, gap, step, begin_ns, begin_ns + time_ns);
    } else if (!step) {
        ledger->brief_ns += time_ns;
    } else if (step->command) {
        book(ledger, PART_ENQUEUE,
             &ledger->timeline->commands.items[timeline_position(step->command)], time_ns);
    } else {
        book(ledger, PART_CALLS, NULL, time_ns);
        ledger->account->function_ns[step->function] += time_ns;
        if (activity_makes_objects(step->activity))
            ledger->account->making_ns[step->function] += time_ns;
    }
}

/* How far a thread's time has been booked. */
struct thread {
    uint16_t number;
    double reached_ns;
    uint32_t next_gap; /* Counted from 1. */
};

/* The part of the stint in which the device had nothing enqueued. */
static double starved_ns(const struct stint *stint, const struct gap *gap)
{
    if (gap->next == gap->previous ||
        timeline_position(gap->next) <= gap->next->timeline->steady.first)
        return 0;

    const double from_ns = gap->ready_ns - (double)gap->next->part_ns[SPAN_STARVED];
    return overlap_ns(stint->begin_ns, stint->end_ns, from_ns, gap->ready_ns);
}

/* Calls overlap where a driver calls the program back, so a thread's time never goes backwards. */
static void spend_until(struct ledger *ledger, struct thread *thread, enum host_activity activity,
                        const struct step *step, double until_ns)
{
    const struct stint stint = {activity, step, thread->reached_ns, fmin(until_ns, ledger->end_ns)};
    if (stint.end_ns < stint.begin_ns || (stint.end_ns == stint.begin_ns && !step))
        return;

    const bool is_main = thread->number == ledger->timeline->steady.thread;
    thread->reached_ns = stint.end_ns;
    if (is_main)
        ledger->account->activity_ns[activity] += stint.end_ns - stint.begin_ns;

    while (thread->next_gap > 0) {
        struct gap *gap = &ledger->gaps.items[thread->next_gap - 1];
        if (gap->begin_ns > stint.end_ns)
            return;

        book_stint_in_gap(ledger, &stint, gap);
        ledger->account->starved_ns[is_main ? activity : HOST_OTHER_THREADS] +=
            starved_ns(&stint, gap);
        if (gap->driver_ns > stint.end_ns)
            return;
        thread->next_gap = gap->next_of_thread;
    }
}

static void book_steps(struct arena *arena, struct ledger *ledger)
{
    const struct timeline *timeline = ledger->timeline;
    struct thread *threads = arena_alloc(arena, UINT16_MAX + 1, sizeof *threads);
    if (!threads)
        return;

    for (size_t i = ledger->gaps.count; i > 0; i--) {
        struct gap *gap = &ledger->gaps.items[i - 1];
        gap->next_of_thread = threads[gap->thread].next_gap;
        threads[gap->thread] = (struct thread){gap->thread, .next_gap = (uint32_t)i};
    }

    struct step step;
    for (struct steps steps = steps_of_steady_part(timeline); steps_next(&steps, &step);) {
        struct thread *thread = &threads[step.caller.thread];
        const double end_ns = steady_time_ns(timeline, step.end_ns);
        const double call_ns = end_ns - step.time_ns;
        thread->number = step.caller.thread;

        spend_until(ledger, thread, HOST_RECORDER, NULL,
                    fmin(thread->reached_ns + step.caller.recorder_ns, call_ns));
        spend_until(ledger, thread, HOST_OTHER_CALLS, NULL,
                    fmin(thread->reached_ns + step.caller.brief_ns, call_ns));
        spend_until(ledger, thread, HOST_OWN_WORK, NULL, call_ns);
        spend_until(ledger, thread, step.activity, &step, end_ns);
    }

    for (size_t i = 0; i <= UINT16_MAX; i++)
        if (threads[i].number > 0)
            spend_until(ledger, &threads[i], HOST_OWN_WORK, NULL, ledger->end_ns);
}

/* Calls without a record are shared among their functions as in the whole run. */
static void book_brief_calls(struct ledger *ledger)
{
    const struct call_total *totals = ledger->timeline->stream->host.totals;
    double all_ns = 0;
    for (size_t i = 0; i < FUNCTION_COUNT; i++)
        all_ns += (double)totals[i].brief_ns;

    book(ledger, PART_CALLS, NULL, ledger->brief_ns);
    for (size_t i = 0; all_ns > 0 && i < FUNCTION_COUNT; i++)
        ledger->account->function_ns[i] += ledger->brief_ns * (double)totals[i].brief_ns / all_ns;
}

static void book_process(struct arena *arena, struct account *account, struct timeline *timeline)
{
    struct arena scratch = {0};
    struct ledger ledger = {account, timeline, steady_time_ns(timeline, timeline->steady.end_ns)};
    const struct placement placement = place_commands(&scratch, account, timeline);

    if (placement.count > 0 && LIST_RESERVE(&scratch, &ledger.gaps, placement.count + 1)) {
        account->steady_ns += ledger.end_ns;
        book_commands(&ledger, &placement);
        book_steps(&scratch, &ledger);
        book_brief_calls(&ledger);
    }
    arena_release_scratch(&scratch, arena);
}

void account_make(struct arena *arena, struct timelines *timelines, struct stamp_quality stamps,
                  struct account *account)
{
    *account = (struct account){timelines, stamps};
    command_types_gather(arena, account);
    if (!arena_check(arena, &(struct error){0}))
        return;

    FOR_EACH (struct timeline, timeline, timelines)
        if (timeline->steady.first < timeline->steady.end)
            book_process(arena, account, timeline);
}

double account_work_ns(const struct account *account)
{
    double work_ns = 0;
    FOR_EACH (const struct command_type, type, &account->types)
        if (!account_is_brief(account, type))
            work_ns += type->ns[PART_RUNNING];
    return work_ns;
}

double account_launching_ns(const struct account *account)
{
    double sum_ns = -account_work_ns(account);
    for (enum part part = PART_RUNNING; part < PART_OWN_WORK; part++)
        sum_ns += account->ns[part];

    for (enum function function = 0; function < FUNCTION_COUNT; function++)
        if (function_activity(function) == HOST_ENQUEUES)
            sum_ns += account->function_ns[function];
    return fmax(sum_ns, 0);
}

static int compare_shares(const void *left, const void *right)
{
    const double excess_ns = ((const struct share *)left)->ns - ((const struct share *)right)->ns;
    return (excess_ns < 0) - (excess_ns > 0);
}

/* The calls that make objects always have a finding. */
struct shares account_shares(struct arena *arena, const struct account *account, enum part part,
                             bool is_unexplained)
{
    struct shares shares = {0};
    const size_t count = part == PART_CALLS ? FUNCTION_COUNT : account->types.count;
    if (part > PART_CALLS || !LIST_RESERVE(arena, &shares, count))
        return shares;

    for (size_t i = 0; i < count; i++) {
        double time_ns = 0;
        if (part == PART_CALLS)
            time_ns = account->function_ns[i] - (is_unexplained ? account->making_ns[i] : 0);
        else if (!is_unexplained)
            time_ns = account->types.items[i].ns[part];
        shares.items[shares.count++] = (struct share){part, i, time_ns};
    }

    if (is_unexplained && part != PART_CALLS)
        FOR_EACH_ENTRY (timed, account)
            if (!(timed->entry.explained & 1U << part))
                shares.items[timed->entry.type].ns += (double)timed->entry.ns[part];

    LIST_SORT(&shares, compare_shares);
    return shares;
}

const char *share_name(const struct account *account, struct share share)
{
    if (share.part == PART_CALLS)
        return function_name((enum function)share.owner);
    return account->types.items[share.owner].name;
}
