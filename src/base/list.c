#include "base/list.h"

#include <stdlib.h>
#include <string.h>

#include "base/string.h"
#include "base/text.h"

struct any_list list_view(const void *list)
{
    struct any_list view;
    memcpy(&view, list, sizeof view);
    return view;
}

bool list_reserve(struct arena *arena, void *list, size_t item_size, size_t extra)
{
    struct any_list view = list_view(list);
    if (view.capacity >= view.count + extra)
        return true;
    view.capacity = view.count + (extra > view.count ? extra : view.count);
    void *items = arena_alloc(arena, view.capacity, item_size);
    if (!items)
        return false;
    if (view.count > 0)
        memcpy(items, view.items, view.count * item_size);
    view.items = items;
    memcpy(list, &view, sizeof view);
    return true;
}

void *list_add(struct arena *arena, void *list, size_t item_size)
{
    if (!list_reserve(arena, list, item_size, 1))
        return NULL;
    struct any_list view = list_view(list);
    void *item = (char *)view.items + view.count++ * item_size;
    memcpy(list, &view, sizeof view);
    return memset(item, 0, item_size);
}

void list_sort(void *list, size_t item_size, int (*compare)(const void *, const void *))
{
    const struct any_list view = list_view(list);
    if (view.count > 1)
        qsort(view.items, view.count, item_size, compare);
}

bool strings_has(const struct strings *list, const char *string)
{
    FOR_EACH (const char *, item, list)
        if (string_equal(*item, string))
            return true;
    return false;
}

size_t strings_intern(struct arena *arena, struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++)
        if (string_equal(list->items[i], string))
            return i;

    const size_t position = list->count;
    LIST_PUSH(arena, list, string);
    return position;
}

const char *strings_join(struct arena *arena, const struct strings *list, const char *separator)
{
    struct text joined = {0};
    for (size_t i = 0; i < list->count; i++)
        text_format(&joined, "%s%s", i ? separator : "", list->items[i]);
    return text_move_to_arena(&joined, arena);
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(struct strings *list)
{
    LIST_SORT(list, compare_strings);
}

struct strings strings_known(struct arena *arena, struct strings list)
{
    struct strings known = {arena_alloc(arena, list.count, sizeof *known.items)};
    FOR_EACH (const char *, string, &list)
        if (known.items && *string && **string)
            known.items[known.count++] = *string;
    return known;
}

const char *strings_join_known(struct arena *arena, struct strings list, const char *separator)
{
    const struct strings known = strings_known(arena, list);
    return strings_join(arena, &known, separator);
}
