/* Typed arrays that grow in an arena. Growing moves the items: keep no pointer across it. */
#pragma once

#include "base/arena.h"

#define LIST_TYPE(name, item_type)                                 \
    struct name {                                                  \
        item_type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count;                                              \
        size_t capacity;                                           \
    }

LIST_TYPE(any_list, void);
LIST_TYPE(numbers, double); /* NaN stands for a missing value. */
LIST_TYPE(number_lists, struct numbers);
LIST_TYPE(strings, const char *);
LIST_TYPE(positions, size_t);

/* Makes room for `extra` more items, so that adding them allocates nothing. */
bool list_reserve(struct arena *arena, void *list, size_t item_size, size_t extra);

/* Appends a zeroed item and returns it, or NULL. */
void *list_add(struct arena *arena, void *list, size_t item_size);

void list_sort(void *list, size_t item_size, int (*compare)(const void *, const void *));

/* A list of any type, seen without its type. */
struct any_list list_view(const void *list);

#define LIST_RESERVE(arena, list, extra) list_reserve(arena, list, sizeof *(list)->items, extra)
#define LIST_ADD(arena, list) list_add(arena, list, sizeof *(list)->items)
#define LIST_SORT(list, compare) list_sort(list, sizeof *(list)->items, compare)

/* A failure shows in arena_check. */
#define LIST_PUSH(arena, list, value)                                      \
    (LIST_RESERVE(arena, list, 1)                                          \
         ? (void)((list)->items[(list)->count] = (value), (list)->count++) \
         : (void)0)

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH(item_type, item, list) \
    for (item_type *item = (list)->items; item && item < (list)->items + (list)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool strings_has(const struct strings *list, const char *string);

/* The position of the string, which is added unless it is there. */
size_t strings_intern(struct arena *arena, struct strings *list, const char *string);

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator);
void strings_sort(struct strings *list);

/* These leave out the strings that are NULL or empty. */
struct strings strings_known(struct arena *arena, struct strings list);
const char *strings_join_known(struct arena *arena, struct strings list, const char *separator);

/* A list of the arguments, which lasts as long as the enclosing block. */
#define STRINGS(...) \
    ((struct strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})
#define JOIN_KNOWN(arena, separator, ...) strings_join_known(arena, STRINGS(__VA_ARGS__), separator)
