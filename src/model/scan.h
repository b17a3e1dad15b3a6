/* The outcome of a scan. docs/scanning.md explains it. */
#pragma once

#include "model/comparison.h"

#define SCAN_FORMAT "cllatency-scan"
enum { SCAN_FORMAT_VERSION = 1 };

/* Where a variant lies on the curve of a numeric key. */
struct curve_point {
    const char *key;    /* NULL if it is on none. */
    const char *text;   /* The key's value, as the user wrote it. */
    const char *others; /* The values of the other keys, which choose the curve. */
    double x;
};

struct ranked_variant {
    const char *name;
    struct properties values; /* Of the keys that vary. Null is unset. */
    size_t rank; /* One more than the variants that are really better; 0 without a figure. */
    bool is_reference;
    struct compared_result change; /* From the reference. */

    /* The rest is not saved. */
    size_t position; /* Among the variants. */
    struct curve_point point;
};

LIST_TYPE(ranked_variants, struct ranked_variant);

struct ranking {
    const char *id;
    const char *label;
    size_t rounds;
    double threshold; /* The scan's. Not saved. */
    bool settled;     /* No difference from the reference or from the best is left open. */
    struct ranked_variants variants; /* The best first. */
    const char *cost; /* Its name as one of a setting's usual costs, or NULL. Not saved. */
};

LIST_TYPE(rankings, struct ranking);

struct scanned_device {
    const char *id;
    const char *name;
    bool simulated;
    struct strings notes;
    struct rankings rankings; /* The first is by the result that decides. */

    /* Only where settings were tried. */
    struct strings unsafe;        /* A warning for each that failed the check of order. */
    struct rankings confirmation; /* Of the best against the present ones, measured afresh. */
    struct strings recommended;   /* Its changes to the environment, if it really helps. */
    const char *caveat;           /* What they cost that was not measured. */
};

LIST_TYPE(scanned_devices, struct scanned_device);

struct scan {
    const char *format;
    size_t format_version;
    double threshold; /* 0.05 is 5%. */
    bool tries_settings;
    bool complete; /* False if there are problems. */
    struct strings problems;
    struct strings notes;
    struct scanned_devices devices;
};

extern const struct shape scan_shape;
