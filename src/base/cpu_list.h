/* Lists of CPUs as people write them: "0-3,8". */
#pragma once

#include "base/arena.h"

enum { MOST_CPUS = 1024 };

struct cpu_list {
    bool has[MOST_CPUS];
};

MUST_CHECK bool cpu_list_parse(const char *text, struct cpu_list *list, struct error *error);

/* The CPUs of a list that is not empty take turns: this is the one whose turn it is. */
size_t cpu_list_rotate(const struct cpu_list *list, size_t turn);

const char *cpu_list_text(struct arena *arena, const struct cpu_list *list);
