/* Holds new reports against a baseline. It is a pure function of reports: it reads no file and
 * starts no worker. docs/comparison-method.md explains the method.
 *
 * sides.c sorts each side by host and device, and pairing.c says which device is which. For each
 * pair, results.c goes through the results: comparable.c says whether two measure the same thing,
 * and judge/ gives the verdict. phases.c and fleet.c look across results and across hosts, and
 * outcome.c adds it all up. ranking.c asks the same judge about the variants of a scan, and
 * collection/ about what `report` shows. */
#pragma once

#include "model/collection.h"
#include "model/scan.h"

#define DEFAULT_THRESHOLD 0.1
#define DEFAULT_SCAN_THRESHOLD 0.05

/* With fewer processes a side there is no verdict. */
enum { FEWEST_REPLICATES = 5 };

/* How often `check`, `ab` and `scan` may judge a measurement as it grows. Each interim analysis
 * gets an equal share of the chance of a false alarm. */
enum { MOST_ANALYSES = 4 };

struct compare_options {
    double threshold;         /* The smallest change that counts: 0.1 is 10%. */
    struct strings selectors; /* Devices of the baseline; none is all. */
    struct strings only;      /* Patterns of result ids; none is all. */
    struct strings pairs;     /* See matching_solve. */
    bool judges_counts;       /* The counts of traces may fail it too. */
    bool may_measure_more;    /* The new side may grow, and be judged again. */
    const char *advice;       /* What would help, should the comparison be inconclusive. */
};

struct sides {
    struct reports base;
    struct reports new;
    struct strings problems; /* Found while they were read. */
    struct strings notes;
};

/* A part of a program is other work than the whole of it. Every report of a side needs this. */
void side_withhold_partial_traces(struct arena *arena, struct report *report);

/* Adds a copy without raw data, after that step. Check the arena afterwards. */
void side_add(struct arena *arena, struct reports *side, const struct report *report,
              const char *file);

/* A report on both sides would pull them together. It is left out of one that has others of its
 * host, and a note says so. */
void sides_separate(struct arena *arena, struct sides *sides);

struct host {
    const char *name;
    struct reports reports;   /* A view into the side, oldest first. */
    struct subjects subjects; /* Its devices, in the order of their ids. */
};

LIST_TYPE(hosts, struct host);

/* Sorts the side. Refuses one in which a device has several drivers or settings. */
MUST_CHECK bool hosts_gather(struct arena *arena, struct reports *side, const char *side_name,
                             struct hosts *hosts, struct error *error);
struct host *hosts_find(const struct hosts *hosts, const char *name);

/* Refuses a selector that matches no device of the baseline. */
MUST_CHECK bool hosts_check_selectors(struct arena *arena, const struct hosts *base,
                                      const struct strings *selectors, struct error *error);

/* Whether one of the selectors names the device of its latest run. None names all. */
bool subject_is_selected(const struct subject *subject, const struct strings *selectors);

/* Sorts the sides, to which the comparison then points: it must not outlive them. */
MUST_CHECK bool compare_sides(struct arena *arena, struct sides *sides,
                              const struct compare_options *options, struct comparison *comparison,
                              struct error *error);

enum strictness {
    STRICTNESS_DEFAULT,
    STRICTNESS_STRICT, /* A pass must be conclusive. */
    STRICTNESS_BISECT, /* That too; and what is only missing or has failed is no regression. */
};

enum outcome { OUTCOME_PASS, OUTCOME_REGRESSION, OUTCOME_UNDECIDED };

enum outcome comparison_outcome(const struct comparison *comparison, enum strictness strictness);

/* The variants of a scan on one device, which were measured in turns. */
struct scanned_runs {
    struct ranked_variants variants; /* With their names, values and points, and no figures yet. */
    const struct run *runs;          /* One for each. It may lack figures. */
    double threshold;
    size_t devices; /* That share the chance of a false difference. */
};

/* One ranking for each of `ids`. The first of them decides. */
struct rankings variants_rank(struct arena *arena, const struct scanned_runs *scanned,
                              const struct strings *ids);
