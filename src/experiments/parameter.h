/* A parameter is one setting of an experiment, such as sync.samples. Its description gives its line
 * in --help, checks the text of --set, and tells the planner whether its value may be scaled. */
#pragma once

#include "base/text.h"
#include "model/properties.h"

#define LONGEST_DELAY_NS (500 * NS_PER_MS) /* Windows resets a GPU after 2 s. */

/* The first three become numbers, and the first four hold one value. */
enum parameter_type {
    TYPE_COUNT,
    TYPE_DURATION,
    TYPE_SIZE,
    TYPE_CHOICE,
    TYPE_COUNTS,
    TYPE_DURATIONS,
    TYPE_SIZES,
    TYPE_CHOICES,
    TYPE_CUSTOM,
};

enum parameter_use {
    USE_DEFINES, /* Changes what a result means, so compared results must agree in it. */
    USE_SELECTS, /* Chooses which results there are, or how they are got. */
    USE_SAMPLES, /* A count that follows --samples, and shrinks on a slow device. */
    USE_LENGTH,  /* A count that only shrinks. */
    USE_DERIVED, /* The spec works it out for each device. Users cannot set it. */
};

struct parameter {
    const char *key; /* EXPERIMENT.PARAMETER */
    const char *default_text;
    const char *help;
    enum parameter_type type;
    enum parameter_use use;
    double least;
    double most;
    double soft_least; /* It shrinks below this only as a last resort, and a note tells of it. */
    const char *choices;
    /* For TYPE_CUSTOM: checks the text, and writes it in one spelling. */
    MUST_CHECK bool (*normalize)(const char *text, struct text *normal, struct error *error);
};

/* Counts and durations become numbers, and the rest text in one spelling. */
MUST_CHECK bool parameter_parse(struct arena *arena, const struct parameter *parameter,
                                const char *text, struct property *value, struct error *error);

/* Reads a count that is no experiment's parameter, such as a command-line option. */
MUST_CHECK bool parse_count(const char *text, double least, double most, size_t *count,
                            struct error *error);

/* The rest read values that parameter_parse has accepted. */
size_t parameter_count(const struct properties *values, const char *key);
size_t parameter_length(const struct properties *values, const char *key);
bool parameter_has(const struct properties *values, const char *key, const char *choice);

/* The items of a list of counts, durations or sizes. */
enum { MAX_LIST_ITEMS = 32 };
struct number_set {
    double items[MAX_LIST_ITEMS];
    size_t count;
};
struct number_set parameter_items(const struct properties *values, const char *key);

/* An experiment's parameters while they are being fitted to each other, or to a device. */
struct fitting {
    struct arena *arena;
    const struct parameter *parameters;
    struct properties *values;
    const struct strings *fixed; /* The keys that the user set. */
};

/* Keeps a count within these bounds and its own least value, unless the user set it. */
void clamp_count(const struct fitting *fitting, const char *key, double least, double most);

/* The duration under `delay_key` if the kernel under `kernel_key` is the delay kernel, else 0. */
double delay_if_chosen(const struct properties *values, const char *kernel_key,
                       const char *delay_key);

MUST_CHECK bool check_whole_groups(const struct properties *values, const char *items_key,
                                   const char *size_key, struct error *error);
