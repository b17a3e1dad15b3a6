/* Reads and writes lists of CPUs such as "0-3,8". */
#include "base/os/machine.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "base/text.h"

static bool is_cpu_number(double number)
{
    return number >= 0 && number < MOST_CPUS && number == floor(number);
}

/* False unless it is like "2" or "0-3". */
static bool add_range(const char *range, struct cpu_list *list)
{
    double first = 0;
    if (!number_scan(&range, &first))
        return false;

    double last = first;
    if (*range != '\0' && (*range != '-' || !number_parse(range + 1, &last)))
        return false;
    if (!is_cpu_number(first) || !is_cpu_number(last) || first > last)
        return false;

    for (size_t cpu = (size_t)first; cpu <= (size_t)last; cpu++)
        list->has[cpu] = true;
    return true;
}

bool cpu_list_parse(const char *text, struct cpu_list *list, struct error *error)
{
    *list = (struct cpu_list){0};

    char range[32];
    for (const char *cursor = text; string_next_item(&cursor, ',', range, sizeof range);)
        if (!add_range(range, list))
            return FAIL(error, ERROR_USAGE, "'%s' is not a list of CPUs such as 2 or 0-3,8", text);

    return true;
}

const char *cpu_list_text(struct arena *arena, const struct cpu_list *list)
{
    struct text text = {0};
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        const bool follows = cpu > 0 && list->has[cpu - 1];
        const bool goes_on = cpu + 1 < MOST_CPUS && list->has[cpu + 1];
        if (list->has[cpu] && !follows)
            text_format(&text, "%s%zu", text.length > 0 ? "," : "", cpu);
        else if (list->has[cpu] && !goes_on)
            text_format(&text, "-%zu", cpu);
    }

    return text_move_to_arena(&text, arena);
}

size_t cpu_list_rotate(const struct cpu_list *list, size_t turn)
{
    size_t cpus[MOST_CPUS] = {0};
    size_t count = 0;
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++)
        if (list->has[cpu])
            cpus[count++] = cpu;
    return count > 0 ? cpus[turn % count] : 0;
}
