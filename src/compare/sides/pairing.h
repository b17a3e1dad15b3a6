/* Pairs hosts and devices, and accounts for every one that finds no partner. */
#pragma once

#include "compare/options.h"
#include "compare/sides/hosts.h"
#include "model/comparison.h"

/* A device that worked on both sides. */
struct pair {
    const struct subject *base;
    const struct subject *new;
    bool is_paired;  /* Each of its runs was measured in pairs with one of the other side. */
    size_t position; /* Among the comparison's devices. */
};

LIST_TYPE(pairs, struct pair);

#define ADD_PROBLEM(arena, comparison, ...) \
    LIST_PUSH(arena, &(comparison)->problems, arena_format(arena, __VA_ARGS__))

/* Lists the comparison's devices, host by host. Those that get a pair have no verdict yet. */
MUST_CHECK bool pair_sides(struct arena *arena, struct sides *sides,
                           const struct compare_options *options, struct comparison *comparison,
                           struct pairs *pairs, struct error *error);
