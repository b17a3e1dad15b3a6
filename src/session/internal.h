/* What the commands that measure and compare offer each other. */
#pragma once

#include "analysis/matching.h"
#include "base/os/program.h"
#include "session/comparing.h"

/* rounds.c: measures on, round by round, until a comparison is settled or its time is up. */

struct extension {
    int64_t begin_ns;
    double budget_ns;
    size_t rounds; /* Since `begin_ns`. What came before the first counts as one. */

    /* Judges all that has been measured. */
    MUST_CHECK bool (*judge)(void *user, bool *is_open, struct error *error);

    /* Clears `may_grow` if there must be no further round before the next judgement. */
    MUST_CHECK bool (*add_round)(void *user, bool *may_grow, struct error *error);
    void *user;
};

/* It leaves the last of MOST_ANALYSES to its caller. */
MUST_CHECK bool extend_until_settled(const struct extension *extension, struct error *error);

/* counterparts.c */

/* Finds the sweep's devices that stand for `matching->base`, under the same name or another. The
 * counts that the sweep's plan has for the one go to the other. The matching's `new` is filled in
 * here. */
MUST_CHECK bool counterparts_find(struct sweep *sweep, struct matching *matching,
                                  const struct strings *pairs, struct found_devices *found,
                                  struct error *error);

/* Gives an open sweep the devices that stand for those of `first`, if it has any, and lets their
 * runs follow these. */
MUST_CHECK bool counterparts_follow(struct sweep *sweep, const struct sweep *first,
                                    const struct strings *pairs, struct error *error);

/* ab.c */

/* Compares the reports that the session's two sides have now. */
MUST_CHECK bool ab_compare(const struct session *session, struct compare_options options,
                           struct comparison *comparison, struct error *error);

/* program_report.c: the timed runs of a program as a report, in which the program stands for a
 * device. So it is saved, read and compared as any other. */

/* Gives the open sweep's report that device, with the drivers and settings that the sweep sees. */
MUST_CHECK bool program_report_begin(struct sweep *sweep, bool is_shell_command,
                                     struct error *error);

void program_report_add(struct sweep *sweep, const char *started,
                        const struct program_timing *timing);

/* Computes the statistics of the runs so far. With a `failure` there are none. */
MUST_CHECK bool program_report_conclude(struct sweep *sweep, const char *failure,
                                        struct error *error);
