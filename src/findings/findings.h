/* Findings turn a device's results into advice, such as "waiting after each launch costs 4 times as
 * much as waiting once". A rule is a function that gets a finder, looks up some results, holds them
 * against thresholds, and may call add_finding. Experiments and the trace bring their own rules.
 * This module has what all rules share, and the rules that belong to no one experiment.
 *
 * A figure that is missing, or that has a caveat, reads as NaN. Every comparison with NaN is false,
 * so a rule needs no separate check for it. docs/findings.md lists the thresholds. */
#pragma once

#include "base/number.h"
#include "base/string.h"
#include "model/report.h"

struct finder {
    struct arena *arena;
    const struct machine *host;
    struct device_report *device;
};

/* Findings are ranked by what they would cost a program of this many launches. */
#define RANKING_LAUNCHES 1000.0

#define DURATION(nanoseconds) number_duration(nanoseconds).text
#define TIMES(ratio) number_fixed(ratio, 1).text

/* Formats a text in the finder's arena. */
const char *say(const struct finder *finder, const char *format, ...) PRINTF_LIKE(2, 3);

/* These give NULL and NaN unless the result has figures without a caveat. */
const struct result *result_of(const struct finder *finder, const char *id);
double median_of(const struct finder *finder, const char *id);

/* Whether the result belongs to the series, and has figures without a caveat. */
bool is_in_series(const struct result *result, const char *series);

/* The one with the larger median. The first may be NULL, and wins a tie. */
const struct result *slower_of(const struct result *first, const struct result *second);

/* Whether a time is above the usual both by a ratio and by an amount. */
bool exceeds(double time_ns, double usual_ns, double ratio, double margin_ns);

/* The same for two results, either of which may be NULL. At least half of the excess must also show
 * within four processes in five, because on a CPU device the placement of threads alone can move
 * one process's figures that much. */
bool exceeds_steadily(const struct result *result, const struct result *usual, double ratio,
                      double margin_ns);

/* The first and last points of a curve. Its results are declared in ascending order of x. */
struct rise {
    const struct result *first;
    const struct result *last;
};
struct rise ends_of(const struct finder *finder, const char *series);

/* A remedy is recommended only if it saved a tenth. */
bool helped(double before_ns, double after_ns);

/* As in "10.5 µs → 5.00 µs". */
const char *change_text(const struct finder *finder, double before_ns, double after_ns);

/* A note tells of something that calls for no advice. */
void finder_note(const struct finder *finder, const char *note);

/* `evidence` holds ids between commas; those that this device lacks are left out. In a sweep, a
 * second finding with one id joins the first: where both advise the same, the costlier is told. */
void add_finding(const struct finder *finder, struct finding finding, const char *evidence);

/* One way of doing a thing. */
struct way {
    const char *id;        /* Of its result, or of its series where the siblings are sized. */
    const char *how;       /* As in "with a callback". */
    const char *advice;    /* NULL for a way that is never advised. */
    const char *elsewhere; /* A result of another experiment that makes the same call, or NULL. */
};

enum { MOST_WAYS = 4 };

/* Results that are ways of doing one thing. */
struct siblings {
    const char *finding; /* Its id. */
    const char *what;    /* As in "A launch". */

    /* The most convenient first: a later way is the best only if it saves a tenth. */
    struct way ways[MOST_WAYS + 1];

    double ratio; /* A way is far worse if it steadily exceeds another by both of these. */
    double margin_ns;
    double share;       /* Of a program's launches that are assumed to pay for it. */
    bool are_sized;     /* Each way is a curve over bytes, and points of one size are siblings. */
    bool is_fault;      /* No sound driver shows such a difference. */
    const char *remark; /* Follows the advice. It may be NULL. */
};

/* The ratio and the share for ways that a sound driver makes about equally fast. */
#define ALIKE_WHEN_SOUND .ratio = 8, .share = 1, .is_fault = true

/* Names the way that loses most, and says whether there is one. */
bool find_worst_way(const struct finder *finder, const struct siblings *siblings);

/* Rules about what limits the worth of the other figures. */
void find_bad_timestamps(const struct finder *finder);
void find_noisy_host(const struct finder *finder);

/* A rule for a result whose samples may fall into a fast and a slow group. */
void find_two_modes(const struct finder *finder, const struct result *result);

/* A rule for all results of a sweep. It does not suit traces, where a long enqueue call only means
 * that the queue was full. */
void find_stalls(const struct finder *finder);

/* A sample that takes longer than this is a stall. */
double stall_threshold_ns(double usual_ns);

/* By the time lost. */
void findings_rank(struct findings *findings);

/* Runs `find` and the rules about validity on every device, and ranks the findings.
 * It needs the samples, so call it before report_drop_raw. */
MUST_CHECK bool findings_add(struct arena *arena, struct report *report,
                             void (*find)(const struct finder *), struct error *error);
