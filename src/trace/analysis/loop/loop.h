/* The loop of a traced program: one iteration of its steady part, as a workload.
 *
 * Each thread's calls become workload steps (translate.c), and each step a number that is the same
 * for calls that do the same. The period of those numbers is the length of the loop (period.c).
 * Every iteration that repeats the pattern then adds to its means: of each kernel's run, each size,
 * and the host's pause before each step (loop.c). Means, unlike medians, keep the total.
 *
 * A call that cannot be played becomes part of a pause, and a note says so.
 *
 * Each step remembers some of the calls that it stands for. So the filter with which a finding
 * picks its calls also picks the steps to change, when its gain is measured (mend.c). */
#pragma once

#include "trace/analysis/account.h"
#include "workload/workload.h"

enum { LOOP_EXAMPLES = 5 };

struct loop_step {
    struct workload_step step;
    double pause_ns;    /* Before it, untraced. */
    double recorder_ns; /* What the recorder added to that. */
    struct step examples[LOOP_EXAMPLES];
    size_t example_count;
};

LIST_TYPE(loop_steps, struct loop_step);

struct loop {
    const struct timeline *timeline;
    struct workload frame; /* All but the steps. */
    struct loop_steps steps;
    double iterations; /* So many have as many commands as the steady part. */
};

/* The loop of the process with the most commands. Each kernel becomes a delay kernel that spins for
 * its run less `empty_run_ns`. The loop's texts are in `arena`, and its steps in `scratch`. */
struct loop loop_find(struct arena *arena, struct arena *scratch, const struct account *account,
                      double empty_run_ns);

/* It fails if the steps are past a limit of workloads, or have no command. */
MUST_CHECK bool loop_workload(struct arena *arena, const struct loop *loop,
                              const struct loop_steps *steps, struct workload *workload,
                              struct error *error);

/* The changes that findings propose, to the calls that their filters pick. */
enum mend {
    MEND_NOTHING,
    MEND_WAITS,         /* The waits go, and transfers no longer block. Reads get pinned memory. */
    MEND_SHORT_KERNELS, /* The launches are merged in pairs. */
    MEND_SMALL_TRANSFERS, /* Each goes with the next one, or becomes a kernel's argument. */
    MEND_HOST_CALLS,      /* The calls go. */
    MEND_OWN_WORK,        /* The pauses before the calls go. */
    MEND_FLUSHES,         /* A flush follows each command. */
    MEND_CROSSINGS,       /* All commands go into one queue. */
};

/* What the program took for one iteration, as traced. */
double loop_iteration_ns(const struct loop *loop);

/* A change may span iterations, so every variant of a loop has so many: two, or more of short ones.
 */
size_t loop_iterations_in_a_variant(const struct loop *loop);

/* No steps if the filter picks none. MEND_NOTHING needs no filter. */
struct loop_steps loop_mend(struct arena *scratch, const struct loop *loop, enum mend mend,
                            call_filter *is_to_change, const void *context);

/* As it ran under the recorder: with longer pauses, and perhaps with profiling and events. */
struct loop loop_as_traced(struct arena *scratch, const struct loop *loop, bool has_events);

/* The rest is what the files of this folder offer each other. */

/* A call as a step, before it has names. */
struct move {
    struct step call;
    enum step_kind kind; /* STEP_HOST for a call that only takes its time. */
    uint32_t key;        /* Equal for moves that do the same. */
    uint16_t queue;
    enum step_wait by;
    enum step_host_ptr host_ptr;
    uint32_t awaited[2]; /* Commands, from 1. */
    double pause_ns;
    double recorder_ns;
    double amount; /* Its nanoseconds, its bytes or its count; NaN if not known. */
};

/* An iterator over one thread's moves in the steady part. */
struct moves {
    struct steps steps;
    int64_t reached_ns;
    bool follows_callback;
    double *unplayed_ns; /* By function, the time of calls that are no moves. May be NULL. */
};

struct moves moves_of(const struct timeline *timeline, uint16_t thread);
bool moves_next(struct moves *moves, struct move *move);

LIST_TYPE(keys, uint32_t);

/* Where the iterations of a sequence of moves begin. With no clear loop it is one stretch. */
struct repetition {
    size_t length;
    struct positions starts;
    bool is_loop;
};

/* The key of a move that waits for the device has this bit. An iteration ends with such a move. */
#define KEY_WAITS 1U
struct repetition repetition_find(struct arena *scratch, const struct keys *keys);

/* One place in the iteration, summed over all iterations. */
struct slot {
    struct move first;
    size_t awaited[2]; /* Slots, from 1. */
    size_t amounts;    /* How many were known. */
    double amount;
    struct loop_step made;
};

LIST_TYPE(slots, struct slot);

/* Gives the slots of one thread their steps, and the loop their buffers, kernels and queues. */
struct naming {
    struct arena *arena;
    const struct account *account;
    double empty_run_ns;
    struct loop *loop;
    uint16_t queues[WORKLOAD_MOST_QUEUES];
};

void slots_name(struct naming *naming, struct slots *slots);

/* Says it once, however often it is called. */
void loop_note(struct arena *arena, struct loop *loop, const char *format, ...) PRINTF_LIKE(3, 4);
