/* Measures two environments in turns, so that both meet the same host, and compares them. */
#pragma once

#include "compare/compare.h"
#include "session/session.h"

/* The session brings its plan and two named sides, of which the first is the base. */
MUST_CHECK bool ab_run(struct session *session, struct compare_options options,
                       struct comparison *comparison, struct error *error);
