/* The account: the steady part, split into shares that add up.
 *
 * Each command is placed on the host's clock, by its enqueue call and the spans between its own
 * stamps (placement.c). Every moment then gets the first owner of these that fits (account.c):
 *
 *   running    A command runs.
 *   unknown    A command without stamps may run.
 *   callback   A command has ended, and the program rests until its callback.
 *   driver     The next command is enqueued, and the program is going to wait for it.
 *   the host   Whatever the thread that enqueues the next command is doing: that enqueue call, a
 *              wait that has not returned yet, another call, its own work, or the recorder's.
 *
 * So a share is time in which nothing else got done. Host work beside a kernel is the kernel's, and
 * a delay in the driver that nobody waits for is the host's.
 *
 * The parts that concern one command are booked to it, in its `entry`, and are summed by its name.
 * A finding then says which entries its cause explains (findings/findings.h). */
#pragma once

#include "trace/analysis/timeline.h"

/* All commands of one name. Times are NaN where no command has shown them. */
struct command_type {
    const char *name;
    enum command_kind kind;
    enum function function;
    size_t commands; /* In the steady part. */
    double ns[COMMAND_PART_COUNT];

    double run_ns;      /* These three are medians: START to END, */
    double call_ns;     /* an enqueue call that does not block, */
    double wake_ns;     /* and the wait on the driver where the device was idle. */
    double gap_ns;      /* The mean wait on the driver behind another command. */
    double ns_per_size; /* The mean run, for each work-item or byte. */
};

LIST_TYPE(command_types, struct command_type);

struct stamp_quality {
    bool are_usable;
    double added_run_ns; /* A kernel without stamps runs for so much less. */
};

struct account {
    const struct timelines *timelines;
    struct stamp_quality stamps;
    struct command_types types;
    double steady_ns;
    double ns[PART_COUNT];
    double function_ns[FUNCTION_COUNT]; /* PART_CALLS, by function. */
    double making_ns[FUNCTION_COUNT];   /* The same for calls that make or destroy objects. */

    /* What the thread that enqueues most did: in all, and while the device starved. */
    double activity_ns[HOST_ACTIVITY_COUNT];
    double starved_ns[HOST_ACTIVITY_COUNT];

    /* The least that any command with stamps took: in its call, and from QUEUED to START. */
    double quickest_call_ns;
    double quickest_start_ns;

    /* The least of the medians of names that recur: what a plain launch takes here. */
    double plain_call_ns;
    double plain_wake_ns;
};

/* Call it once the timelines have their steady parts. Check the arena afterwards. */
void account_make(struct arena *arena, struct timelines *timelines, struct stamp_quality stamps,
                  struct account *account);

static inline const struct command_type *account_type(const struct account *account,
                                                      const struct timed_command *timed)
{
    return &account->types.items[timed->entry.type];
}

/* Stamps may put a part of the launch into the run: NVIDIA's give an empty kernel 5 µs. So a run
 * that is shorter than any enqueue call is taken for launching, and not for work. */
static inline bool account_is_brief(const struct account *account, const struct command_type *type)
{
    return type->run_ns < account->quickest_call_ns &&
           type->ns[PART_RUNNING] < 2 * account->quickest_call_ns * (double)type->commands;
}

double account_work_ns(const struct account *account);
double account_launching_ns(const struct account *account);

/* One line of the account: a part, and within it a type or, for PART_CALLS, a function. */
struct share {
    enum part part;
    size_t owner;
    double ns;
};

LIST_TYPE(shares, struct share);

/* The largest first. If `is_unexplained`, they hold only the time that no finding has explained. */
struct shares account_shares(struct arena *arena, const struct account *account, enum part part,
                             bool is_unexplained);
const char *share_name(const struct account *account, struct share share);

/* Commands before the steady part may still run in it. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_ENTRY(timed, account)                                   \
    FOR_EACH (const struct timeline, its_timeline, (account)->timelines) \
        for (struct timed_command *timed = its_timeline->commands.items; \
             timed < its_timeline->commands.items + its_timeline->steady.end; timed++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* command_types.c */
void command_types_gather(struct arena *arena, struct account *account);

/* The run of a command without stamps. It is 0 where no command of its name has shown one. */
double likely_run_ns(const struct account *account, const struct timed_command *timed);

/* placement.c. Times are the host's, counted from the beginning of the steady part. */
struct placed {
    struct timed_command *timed;
    double ready_ns; /* Enqueued, and free to run. */
    double start_ns;
    double end_ns;
    double latest_ns; /* It may have run until then. */
    bool is_awaited;  /* A delay of it delays the program. */
};

LIST_TYPE(placement, struct placed);

/* The commands up to the end of the steady part, in the order of their starts. */
struct placement place_commands(struct arena *arena, const struct account *account,
                                struct timeline *timeline);

/* pattern.c: what the size of a share's single times goes with. */
enum cause { CAUSE_LIVE_OBJECTS, CAUSE_AGE, CAUSE_DEPTH, CAUSE_PAUSE, CAUSE_NONE };

struct pattern {
    size_t count;
    double slow_fraction; /* So few of the times, */
    double slow_share;    /* which stand out, hold so much of their sum. */
    enum cause cause;
    double low_ns; /* The usual time where the cause is least, and where it is greatest. */
    double high_ns;
};

/* If `wanted` is not CAUSE_NONE, no other cause is tried. */
struct pattern pattern_find(struct arena *arena, const struct account *account, struct share share,
                            enum cause wanted);

/* A sentence, or "" where there are too few times. */
const char *pattern_describe(struct arena *arena, const struct account *account,
                             struct share share);

/* Whether the step is one whose time is in the share, or is next to it. */
bool share_has_step(const struct step *step, const void *share);
