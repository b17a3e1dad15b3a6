/* Measures two environments in pairs of processes, so that both meet the same host, until the
 * comparison is settled. */
#pragma once

#include "compare/compare.h"
#include "session/session.h"

/* The session brings its plan and two named sides, of which the first is the base. Pairs beyond the
 * plan's are added only within `budget_ns` for each device, counted from the start. */
MUST_CHECK bool ab_run(struct session *session, struct compare_options options, double budget_ns,
                       struct comparison *comparison, struct error *error);

/* Compares the reports that the session's two sides have now. */
MUST_CHECK bool ab_compare(const struct session *session, struct compare_options options,
                           struct comparison *comparison, struct error *error);
