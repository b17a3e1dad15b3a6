/* Turns what a device's processes recorded into its results.
 *
 * Workers judge nothing: they send raw samples and stamps, and a declaration of each result. Here
 * the stamps are audited (audit.h), the samples that come from stamps or from a fitted line are
 * derived, and each result gets its statistics, or a status and a reason for having none. A faulty
 * sample becomes NaN and is counted. No sample is ever dropped for being large. */
#pragma once

#include "analysis/audit.h"
#include "model/recording.h"
#include "model/report.h"

/* Audits what a device's processes recorded, and fills in its timestamps, results and events. The
 * device's processes and capabilities must be there already. Results follow the order of
 * `experiments`; a recording without samples only names them. */
MUST_CHECK bool assemble_device(struct arena *arena, const struct strings *experiments,
                                const struct recordings *recordings, double stamp_scale,
                                struct device_report *device, struct error *error);

/* Appends the event-clock samples that a derivation takes from a table. A faulty one is NaN, and is
 * counted in the result. */
void derive_samples(struct arena *arena, const struct audited_table *audited,
                    const struct derivation *derivation, struct result *result,
                    struct numbers *samples);

struct line {
    double intercept;
    double slope;
    double r_squared;
    double worst_error; /* The largest distance of a point from the line, as a share of its y. */
};

/* Theil and Sen's line: the median slope between all pairs of points. */
struct line line_through(struct arena *arena, const struct numbers *x, const struct numbers *y);

/* Gives a fitted result one sample for each process, from the points of its series, and notes the
 * quality of the fit. False if no process has three points. */
bool line_fit_samples(struct arena *arena, const struct results *points,
                      const struct derivation *derivation, struct result *fitted);

/* Counts a sample that is left out. The caller puts NaN in its place. */
void summary_exclude(struct arena *arena, struct result *result, const char *fault);

/* Fills in the statistics from the samples, of which there must be one at least. A result with too
 * many left out, or on unusable stamps, becomes untrusted and gets none. */
void summary_compute(struct arena *arena, const struct timestamps *timestamps,
                     struct result *result);

/* Takes the samples and statistics away, and says why. */
void summary_withhold(struct result *result, enum result_status status, const char *reason);

/* How many values to trim at each end of `count` sorted ones, so that the rest bound their
 * population's median with 95% confidence. False for fewer than six. */
bool summary_interval_rank(size_t count, size_t *trimmed);
