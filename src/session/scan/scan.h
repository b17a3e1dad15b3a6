/* Measures the variants of a scan in turns, and has compare/ rank them. docs/scanning.md explains
 * the method. A variant is one combination of the values of the keys that are varied. */
#pragma once

#include "session/comparing.h"

struct scan_variant {
    const char *name;
    struct properties values;   /* See struct ranked_variant. */
    struct strings assignments; /* Of parameters, as for --set. */
    struct strings environment; /* As for child_start. */
    struct curve_point point;
    const char *caveat;
    struct plan plan; /* Its maker fills this in. */
};

LIST_TYPE(scan_variants, struct scan_variant);

/* Each of `axes_words` is KEY=A,B,... The first variant has the first value of each. */
MUST_CHECK bool variants_cross(struct arena *arena, const struct strings *axes_words,
                               struct scan_variants *variants, struct error *error);

/* `change` is NAME=VALUE, or NAME= to unset it. */
void variant_set_variable(struct arena *arena, struct scan_variant *variant, const char *change);

/* Those that the variant's parameters belong to, in the order of their keys. */
struct strings variant_experiments(struct arena *arena, const struct scan_variant *variant);

/* Why some of its keys may have had no effect at all, which would pass for doing no harm. */
struct strings variant_doubts(struct arena *arena, const struct scan_variant *variant);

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
MUST_CHECK bool scan_run(const struct scanning *scanning, const struct scan_variants *variants,
                         struct scan *scan, struct error *error);

/* Finds the one setting that helps a device most, if any does, with two such scans. It adds
 * each device that the plan selects to `scan`, which brings its threshold. */
MUST_CHECK bool scan_settings(const struct scanning *scanning, const struct plan *plan,
                              struct scan *scan, struct error *error);
