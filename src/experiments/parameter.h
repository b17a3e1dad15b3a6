/* One setting of an experiment, and how its text is read. */
#pragma once

#include "model/properties.h"

enum parameter_type {
    TYPE_COUNT,
    TYPE_DURATION,
    TYPE_CHOICE,
    TYPE_COUNTS,
    TYPE_DURATIONS,
    TYPE_CHOICES,
    TYPE_STEPS
};

enum parameter_use {
    USE_DEFINES, /* Changes what a result means, so compared results must agree in it. */
    USE_SELECTS, /* Chooses which results there are, or how they are got. */
    USE_SAMPLES, /* A count that follows --samples, and shrinks on a slow device. */
    USE_LENGTH,  /* A count that only shrinks. */
};

struct parameter {
    const char *key; /* EXPERIMENT.PARAMETER */
    enum parameter_type type;
    enum parameter_use use;
    const char *default_text;
    double least;
    double most;
    const char *choices;
    const char *help;
};

/* Counts and durations become numbers, and the rest text in one spelling. */
MUST_CHECK bool parameter_parse(struct arena *arena, const struct parameter *parameter,
                                const char *text, struct property *value, struct error *error);

/* The items of a list of counts or durations that parameter_parse has accepted. */
enum { MAX_LIST_ITEMS = 32 };
struct number_set {
    double items[MAX_LIST_ITEMS];
    size_t count;
};
struct number_set parameter_items(const struct properties *values, const char *key);

/* The value of a count that parameter_parse has accepted. */
size_t parameter_count(const struct properties *values, const char *key);

/* For a command-line option or a key that is no experiment's. */
MUST_CHECK bool parse_count(const char *text, double least, double most, size_t *count,
                            struct error *error);
