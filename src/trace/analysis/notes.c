/* The notes that say what a trace lacks, and what tracing cost. */
#include "trace/analysis/builder.h"

#include <math.h>

#include "base/number.h"
#include "trace/analysis/report.h"

#define LITTLE_PROFILING_SHARE 0.01
#define MUCH_PROFILING_SHARE 0.1

static void add_note(const struct result_builder *builder, const char *note)
{
    LIST_PUSH(builder->arena, &builder->device->notes, note);
}

static void note_what_is_missing(const struct result_builder *builder,
                                 const struct traced_device *traced)
{
    struct arena *arena = builder->arena;
    size_t states[STATE_COUNT] = {0};
    size_t past_limit = 0;

    FOR_EACH (const struct trace_stream, stream, &traced->streams) {
        FOR_EACH (const struct traced_command, command, &stream->commands)
            states[command->state]++;
        FOR_EACH (const struct traced_name, name, &stream->names)
            past_limit += name->past_limit;
    }

    const struct {
        size_t count;
        const char *why;
    } missing[] = {
        {past_limit, traced->failure ? "only counted, after the recording failed"
                                     : arena_format(arena, "only counted, past the limit of %zu",
                                                    builder->trace->limit)},
        {states[STATE_CROWDED_OUT],
         arena_format(arena, "without stamps, because %d earlier ones had not completed",
                      TRACE_MOST_HELD_EVENTS)},
        {states[STATE_UNFINISHED], "without stamps, not having been seen to complete"},
        {states[STATE_ABORTED], "without stamps, having ended with an error"},
        {states[STATE_UNPROFILED],
         "without stamps, because the recorder could not turn profiling on for their queue"},
        {states[STATE_BETWEEN_BURSTS],
         "without stamps, as a light trace asks for them only in bursts"},
    };

    for (size_t i = 0; i < COUNT_OF(missing); i++)
        if (missing[i].count > 0)
            add_note(builder,
                     arena_format(arena, "%zu command%s %s.", missing[i].count,
                                  missing[i].count == 1 ? " is" : "s are", missing[i].why));
}

static void note_what_is_unseen(const struct result_builder *builder,
                                const struct traced_device *traced)
{
    if (!builder->trace->saw_calls)
        add_note(builder, "The program handed over its events, so its time in calls is not known, "
                          "and what looks like idle time may be a command that it left out.");

    FOR_EACH (const struct trace_stream, stream, &traced->streams) {
        if (stream->host.unseen_function) {
            add_note(builder, arena_format(builder->arena,
                                           "The program looked up %s, whose commands are not "
                                           "recorded. So no idle time is put down to the driver.",
                                           stream->host.unseen_function));
            break;
        }
    }
}

static void note_cost_of_profiling(const struct result_builder *builder)
{
    const struct result *steady = results_find_ok(&builder->device->results, TRACE_STEADY);
    const double untraced_ns = builder->gains->untraced_ns;
    if (builder->trace->is_light)
        return;

    if (!steady || isnan(untraced_ns)) {
        add_note(builder,
                 "These figures include the cost of profiling, which could not be measured. "
                 "`cllatency run -e observer` measures it for one launch.");
        return;
    }

    const double cost_ns = fmax(steady->median - untraced_ns, 0);
    const double share = cost_ns / fmax(steady->median, 1);
    if (share < LITTLE_PROFILING_SHARE) {
        add_note(builder, "Under 1% of the steady part is the cost of profiling.");
        return;
    }

    add_note(builder,
             arena_format(builder->arena,
                          "About %s of the steady part (%s) is the cost of profiling.%s",
                          number_duration(cost_ns).text, number_percent(share).text,
                          share < MUCH_PROFILING_SHARE
                              ? ""
                              : " With `--light` the program runs at nearly its own speed."));
}

void add_trace_notes(const struct result_builder *builder, const struct traced_device *traced)
{
    struct arena *arena = builder->arena;
    note_what_is_missing(builder, traced);

    if (traced->streams.count > 1)
        add_note(builder,
                 arena_format(arena, "%zu processes used the device; their times are added up.",
                              traced->streams.count));

    if (!builder->keeps_samples)
        add_note(builder,
                 arena_format(arena,
                              "The statistics cover all that was recorded, but the report keeps "
                              "no samples, and the events of only the first %d commands.",
                              TRACE_MOST_RAW_COMMANDS));

    note_what_is_unseen(builder, traced);
    note_cost_of_profiling(builder);
    if (builder->caveat.note)
        add_note(builder, builder->caveat.note);
}
