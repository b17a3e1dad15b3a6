/* Command lines: `--name VALUE`, `--name=VALUE`, `-n VALUE` and `-nVALUE`, in any order. */
#pragma once

#include "base/list.h"
#include "base/text.h"

/* A table of them ends with a zeroed one. */
struct option {
    const char *name; /* Without its dashes. */
    char letter;
    const char *value; /* What to call its value in the help; NULL for a flag. */
    const char *help;
};

enum { MOST_OPTION_TABLES = 7 };

struct option_tables {
    const struct option *items[MOST_OPTION_TABLES];
};

struct arguments {
    struct strings names;
    struct strings values;
    struct strings operands;
    bool has_separator; /* `--` was among the words. */
};

/* With `stop_at_operand`, all from the first operand on belongs to another program. */
MUST_CHECK bool arguments_parse(struct arena *arena, const struct option_tables *tables,
                                struct strings words, bool stop_at_operand,
                                struct arguments *arguments, struct error *error);

/* The last value given, "" for a flag, or NULL. */
const char *arguments_value(const struct arguments *arguments, const char *name);
struct strings arguments_values(struct arena *arena, const struct arguments *arguments,
                                const char *name);

void arguments_describe(const struct option_tables *tables, struct text *help);
