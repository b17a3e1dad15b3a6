/* Measures variants in turns, and ranks them. docs/scanning.md explains the method.
 *
 *   variants.h  what is varied
 *   fitting.h   the budget
 *   results.h   what is ranked
 *   ranking.h   the statistics
 *   settings.h  finds a driver's best setting, with two such scans */
#pragma once

#include "scan/variants.h"
#include "session/session.h"

#define DEFAULT_SCAN_THRESHOLD 0.05

struct scanning {
    struct arena *arena;
    const struct session_listener *listener;
    const char *label;
    const char *destination; /* A folder for the reports, or NULL. */
    const char *by;          /* The id of the result that decides, or NULL. */
    struct strings pairs;    /* See matching_solve. */
    double budget_ns;        /* For all variants, on each device. */
    bool is_quick;           /* No round is added to the plan's. */
    bool is_sequel;          /* It follows another scan, so it is too late to refuse it. */
};

/* Adds the devices that the first variant's plan selects to `scan`, which brings its threshold.
 * Where it `tries_settings`, a variant without the device is a problem, and else an error. */
MUST_CHECK bool scan_run(const struct scanning *scanning, const struct variants *variants,
                         struct scan *scan, struct error *error);
