/* A traced program: whether it is launch-bound, and where its time went. */
#include "render/views/views.h"

enum { BAR_WIDTH = 40, COMMANDS_SHOWN = 10, CALLS_SHOWN = 4, CALLS_IN_A_TABLE = 8 };

/* A call is listed if it took this share of the longest one's time. */
#define NOTABLE_SHARE 0.02

static void add_part(struct block *table, const struct trace_total *part, double whole_ns)
{
    struct block *row = DOC_ROW(table, part->result->label, wording_median(part->result).text);
    row->depth = part->depth;
    if (part->result->status != RESULT_OK || !(whole_ns > 0))
        return;

    const double share = fmax(0, fmin(part->time_ns / whole_ns, 1));
    doc_cell(row, (struct cell){number_percent(share).text});
    if (round(share * BAR_WIDTH) > 0)
        doc_mark(row, (struct mark){MARK_BAR, 0, share,
                                    .colour = part->depth > 1 ? COLOUR_GREY : COLOUR_BLUE});
}

static void add_times(struct block *parent, const struct trace_summary *trace)
{
    static const struct column columns[] = {
        {"Time, as traced", 35, .is_left = true, .hides_heading = true},
        {"in all", 10, .hides_heading = true, .is_main = true},
        {"share", 8, .hides_heading = true},
    };

    struct block *table = doc_table(
        parent, NULL,
        (struct table){COLUMNS(columns), .scale = {0, 1, QUANTITY_SHARE}, .bar_width = BAR_WIDTH});
    if (trace->start_up)
        DOC_ROW(table, "Start-up", wording_median(trace->start_up).text);
    DOC_ROW(table, trace->whole_title, wording_median(trace->whole).text);

    FOR_EACH (const struct trace_total, part, &trace->parts)
        if (!part->is_minor || doc_medium(parent)->is_verbose)
            add_part(table, part, trace->whole->median);
}

static void add_command(struct block *table, const struct trace_total *command)
{
    const struct number_text size =
        isnan(command->bytes) ? number_fixed(command->work_items, 0) : number_size(command->bytes);

    struct block *row = DOC_ROW(
        table, command->result->label, number_fixed(command->count, 0).text,
        number_duration(command->time_ns).text, size.text, wording_median(command->result).text,
        wording_median(command->enqueue).text, wording_median(command->driver_wait).text,
        wording_median(command->idle_before).text);
    row->depth = 1;
}

static void add_commands(struct block *parent, const struct trace_totals *commands)
{
    static const struct column columns[] = {
        {"Commands, with medians", 24, .is_left = true, .overflow = OVERFLOW_CUTS_MIDDLE},
        {"count", 8},
        {"in all", 10},
        {"size", 10},
        {"runs for", 10},
        {"enqueue", 10},
        {"driver wait", 13},
        {"idle before", 13},
    };

    const size_t shown =
        doc_medium(parent)->is_verbose ? commands->count : at_most(commands->count, COMMANDS_SHOWN);
    struct block *table = doc_table(parent, NULL, (struct table){COLUMNS(columns)});
    for (size_t i = 0; i < shown; i++)
        add_command(table, &commands->items[i]);

    if (shown < commands->count)
        doc_say(doc_add(parent, (struct block){BLOCK_GROUP}), BLOCK_SENTENCE, TONE_PLAIN,
                "and %zu more with --verbose", commands->count - shown);
}

static void add_call_table(struct block *parent, const struct trace_totals *calls)
{
    static const struct column columns[] = {
        {"On the host, the longest first", .is_left = true}, {"count"}, {"in all"}};

    struct block *table = doc_table(parent, NULL, (struct table){COLUMNS(columns)});
    for (size_t i = 0; i < at_most(calls->count, CALLS_IN_A_TABLE); i++)
        DOC_ROW(table, wording_label(calls->items[i].result),
                number_fixed(calls->items[i].count, 0).text,
                number_duration(calls->items[i].time_ns).text);
}

static void add_longest_calls(struct block *parent, const char *name,
                              const struct trace_totals *calls)
{
    struct strings items = {0};
    FOR_EACH (const struct trace_total, call, calls)
        if (items.count < CALLS_SHOWN && call->time_ns >= NOTABLE_SHARE * calls->items[0].time_ns)
            LIST_PUSH(parent->arena, &items,
                      arena_format(parent->arena, "%s %s", call->result->label,
                                   number_duration(call->time_ns).text));

    if (items.count > 0)
        doc_add(parent, (struct block){BLOCK_FACT, .name = name, .items = items});
}

static void add_medians(struct block *parent, const char *name, const struct result_group *results)
{
    struct strings items = {0};
    FOR_EACH (const struct result *, result, results)
        LIST_PUSH(parent->arena, &items,
                  arena_format(parent->arena, "%s %s (%zu×)", (*result)->label,
                               wording_median(*result).text, (*result)->count));

    if (items.count > 0)
        doc_add(parent, (struct block){BLOCK_FACT, .name = name, .items = items});
}

void view_trace_answer(struct block *parent, const struct trace_summary *trace)
{
    if (!trace->answer)
        return;
    doc_break(parent);
    doc_add(parent, (struct block){BLOCK_SENTENCE, trace->answer, TONE_STRONG});
}

void view_trace(struct block *parent, const struct trace_summary *trace)
{
    const struct medium *medium = doc_medium(parent);

    if (trace->whole)
        add_times(parent, trace);
    add_commands(parent, &trace->commands);
    if (medium->has_folds && trace->calls.count > 0)
        add_call_table(parent, &trace->calls);

    if (trace->answer) {
        struct block *section = doc_section(parent, "Longest calls, in all");
        add_longest_calls(section, "start-up", &trace->start_up_calls);
        add_longest_calls(section, "steady", &trace->steady_calls);
    }

    if (!trace->answer || medium->is_verbose) {
        struct block *section = doc_section(parent, "Medians");
        add_medians(section, "idle", &trace->idle_times);
        add_medians(section, "host in", &trace->host_times);
    }
}
