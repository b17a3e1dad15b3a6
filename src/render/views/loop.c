/* A loop that the user gave: the time of an iteration, and a row for each kind of command in it. */
#include <string.h>

#include "render/views/charts.h"

enum { ROWS_ON_A_SCREEN = 12, MOST_MEASURES = 8 };

static double commands_of(const struct result *result)
{
    return properties_number(&result->observed, COMMANDS_KEY);
}

const struct result *loop_iteration(const struct device_report *device)
{
    FOR_EACH (const struct result, result, &device->results)
        if (commands_of(result) > 0 && result->role == ROLE_PRIMARY)
            return result;
    return NULL;
}

static bool is_of_command(const struct result *result, const struct result *iteration)
{
    return result->series && string_equal(result->experiment, iteration->experiment);
}

static void add_iteration(struct block *parent, const struct result *iteration)
{
    struct arena *arena = parent->arena;
    const size_t commands = (size_t)commands_of(iteration);
    if (iteration->status != RESULT_OK) {
        doc_say(parent, BLOCK_WARNING, TONE_WARNING, "An iteration has no time (%s): %s",
                result_status_names[iteration->status], string_or(iteration->reason, ""));
        return;
    }

    const char *interval = wording_interval(arena, iteration);
    if (!isnan(iteration->median_low))
        interval = arena_format(arena, "95%% interval %s; ", interval);
    doc_break(parent);
    doc_say(parent, BLOCK_SENTENCE, TONE_STRONG,
            "One iteration, of %zu command%s, takes %s (%s99%% take up to %s).", commands,
            wording_plural(commands), wording_median(iteration).text,
            isnan(iteration->median_low) ? "" : interval,
            wording_value(iteration->unit, iteration->p99).text);
}

/* The results of one command lie side by side, in the same order for each. */
static struct block *add_table(struct block *parent, const struct result *iteration,
                               const struct results *results)
{
    struct arena *arena = parent->arena;
    struct columns columns = {0};
    LIST_PUSH(arena, &columns,
              ((struct column){"Medians", 22, true, .overflow = OVERFLOW_CUTS_MIDDLE}));
    LIST_PUSH(arena, &columns, ((struct column){"count", 6}));

    const char *first = NULL;
    FOR_EACH (const struct result, result, results) {
        if (!is_of_command(result, iteration) || columns.count > MOST_MEASURES)
            continue;
        first = string_or(first, result->label);

        const char *title = string_or(series_title(arena, result), "");
        const char *heading = string_or(strstr(title, ": "), ": ") + 2;
        if (string_equal(result->label, first))
            LIST_PUSH(arena, &columns,
                      ((struct column){heading, 2 + (size_t)fmax(8, (double)strlen(heading))}));
    }
    return first ? doc_table(parent, NULL, (struct table){columns}) : NULL;
}

static void add_empty_run(struct block *parent, const struct results *results)
{
    FOR_EACH (const struct result, result, results) {
        const double empty_ns = properties_number(&result->observed, EMPTY_RUN_KEY);
        if (empty_ns > 0) {
            doc_say(parent, BLOCK_NOTE, TONE_DIM,
                    "The last four need profiling, which slows launches. With it, even an empty "
                    "kernel takes %s from start to end, which is not counted as work.",
                    number_duration(empty_ns).text);
            return;
        }
    }
}

void view_loop(struct block *parent, const struct device_report *device)
{
    const struct result *iteration = loop_iteration(device);
    if (!iteration)
        return;
    add_iteration(parent, iteration);

    const struct medium *medium = doc_medium(parent);
    struct block *table = add_table(parent, iteration, &device->results);
    struct block *row = NULL;
    const char *label = NULL;
    size_t rows = 0;
    FOR_EACH (const struct result, result, &device->results) {
        if (!table || !is_of_command(result, iteration))
            continue;

        if (rows == 0 || !string_equal(result->label, label)) {
            label = result->label;
            const bool has_room = ++rows <= ROWS_ON_A_SCREEN || medium->is_verbose;
            row = has_room ? DOC_ROW(table, label, number_exact(commands_of(result)).text) : NULL;
        }
        if (row && row->cells.count < table->table->columns.count)
            doc_cell(row, (struct cell){wording_median(result).text});
    }

    if (rows > ROWS_ON_A_SCREEN && !medium->is_verbose)
        doc_say(parent, BLOCK_NOTE, TONE_DIM, "With --verbose, %zu more.", rows - ROWS_ON_A_SCREEN);
    add_empty_run(parent, &device->results);
}
