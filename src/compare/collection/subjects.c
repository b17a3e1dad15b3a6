/* Sorts runs into subjects, and those of a subject into variants. */
#include <string.h>

#include "base/number.h"
#include "base/string.h"
#include "compare/collection/internal.h"

static bool shares_an_experiment(const struct subject *subject, const struct report *report)
{
    FOR_EACH (const struct run, run, &subject->runs)
        FOR_EACH (const char *, experiment, &run->report->plan.experiments)
            if (strings_has(&report->plan.experiments, *experiment))
                return true;
    return report->plan.experiments.count == 0;
}

/* A trace and a sweep of one device, say, are two subjects. */
static void add_subjects_of(struct arena *arena, struct subjects *subjects,
                            const struct subject *device)
{
    const size_t first = subjects->count;
    FOR_EACH (const struct run, run, &device->runs) {
        size_t place = first;
        while (place < subjects->count &&
               !shares_an_experiment(&subjects->items[place], run->report))
            place++;
        if (place == subjects->count && !LIST_ADD(arena, subjects))
            return;

        subject_add_run(arena, &subjects->items[place], *run);
    }
}

static int compare_values(const char *left, const char *right)
{
    if (!left || !right)
        return (left != NULL) - (right != NULL);

    double left_number = 0;
    double right_number = 0;
    const bool is_left_number = number_parse(left, &left_number);
    const bool is_right_number = number_parse(right, &right_number);
    if (is_left_number != is_right_number)
        return is_left_number ? -1 : 1;
    if (is_left_number && left_number != right_number)
        return left_number > right_number ? 1 : -1;
    return strcmp(left, right);
}

static int compare_variants(const void *left_variant, const void *right_variant)
{
    const struct strings *left = &((const struct variant *)left_variant)->values;
    const struct strings *right = &((const struct variant *)right_variant)->values;

    int order = 0;
    for (size_t i = 0; i < left->count && i < right->count && order == 0; i++)
        order = compare_values(left->items[i], right->items[i]);
    return order;
}

static void add_to_its_variant(struct arena *arena, struct subject *subject, const struct run *run)
{
    struct variant own = {0};
    FOR_EACH (const struct factor, factor, &subject->factors)
        LIST_PUSH(arena, &own.values, factor_value(arena, factor, run));

    FOR_EACH (struct variant, known, &subject->variants) {
        if (compare_variants(known, &own) == 0) {
            LIST_PUSH(arena, &known->runs, *run);
            return;
        }
    }

    LIST_PUSH(arena, &own.runs, *run);
    LIST_PUSH(arena, &subject->variants, own);
}

static void find_variants(struct arena *arena, struct subject *subject)
{
    subject->factors = factors_that_vary(arena, &subject->runs);
    FOR_EACH (const struct run, run, &subject->runs)
        add_to_its_variant(arena, subject, run);
    LIST_SORT(&subject->variants, compare_variants);
}

static struct run first_given(const struct subject *subject)
{
    struct run first = {subject->report, subject->device};
    FOR_EACH (const struct run, run, &subject->runs)
        if (runs_compare_position(*run, first) < 0)
            first = *run;
    return first;
}

static int compare_subjects(const void *left, const void *right)
{
    return runs_compare_position(first_given(left), first_given(right));
}

struct subjects subjects_gather(struct arena *arena, const struct reports *reports)
{
    const struct subjects devices = subjects_by_device(arena, reports);
    struct subjects subjects = {0};
    FOR_EACH (const struct subject, device, &devices)
        add_subjects_of(arena, &subjects, device);
    LIST_SORT(&subjects, compare_subjects);

    FOR_EACH (struct subject, subject, &subjects) {
        subject->number = (size_t)(subject - subjects.items);
        find_variants(arena, subject);
    }
    return arena->failed ? (struct subjects){0} : subjects;
}
