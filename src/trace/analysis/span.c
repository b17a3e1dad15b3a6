/* The results for the span and its parts: of the whole run, and of its steady part. */
#include "trace/analysis/builder.h"

#include <math.h>

#include "analysis/results.h"

#define MOST_UNSPLIT_SHARE 0.05
#define NO_STAMPS "no command was seen to complete"

static const struct {
    const char *name;
    const char *steady_name; /* "steady.driver_wait" is the id for a kernel named "steady". */
    const char *label;
    const char *unsure_label; /* For a hand-over, whose gaps may hold unseen commands. */
    const char *description;
    enum result_role role;
} parts[SPAN_PART_COUNT] = {
    {"busy", "steady.busy", "busy", "busy", "Time in which a command of the program ran",
     ROLE_SECONDARY},
    {"starved", "steady.starved", "starved by the host", "before the next enqueue",
     "Idle time before the host had enqueued the next command", ROLE_INFO},
    {"driver_wait", "steady.on_driver", "waiting on the driver", "after the next enqueue",
     "Idle time after the host had enqueued the next command", ROLE_SECONDARY},
    {"unexplained", "steady.unexplained", "unexplained", "unexplained",
     "Time around commands without sound stamps", ROLE_INFO},
};

struct span {
    double part_ns[SPAN_PART_COUNT];
    size_t rows;
    size_t untimed; /* Commands without a sound duration. */
    size_t unsplit; /* Commands whose faulty stamps left time unexplained. */
    bool has_wrapped;
    bool is_steady;
};

static double length_ns(const struct span *span)
{
    double sum_ns = 0;
    for (size_t i = 0; i < SPAN_PART_COUNT; i++)
        sum_ns += span->part_ns[i];
    return sum_ns;
}

static void count_command(struct span *span, const struct timed_command *timed)
{
    enum stamp_fault fault = FAULT_NONE;
    timeline_phase(timed, STAMP_START, STAMP_END, &fault);

    span->rows += timed->row != NO_ROW;
    span->untimed += fault != FAULT_NONE;
    span->unsplit += timed->fault != FAULT_NONE;
    span->has_wrapped |= timeline_has_wrapped(timed->timeline);
}

static struct result *add_figure(struct result_builder *builder, const struct span *span,
                                 double value, struct result spec)
{
    spec.clock = ON_EVENT_CLOCK;
    struct result result = builder_open(builder, spec);
    if (span->has_wrapped)
        builder_sample(builder, &result, NAN, FAULT_WRAPPED);
    else if (span->rows > 0)
        builder_sample(builder, &result, value, FAULT_NONE);
    return builder_close(builder, &result, NO_STAMPS);
}

/* Many faulty stamps make a part untrusted, but not the span. Busy time needs only sound durations,
 * whereas the other parts also need sound gaps. */
static void add_part(struct result_builder *builder, const struct span *span, size_t part,
                     double value, struct result spec)
{
    spec.label = builder->trace->saw_calls ? parts[part].label : parts[part].unsure_label;
    spec.description = parts[part].description;
    struct result *result = add_figure(builder, span, value, spec);
    if (!result || result->status != RESULT_OK)
        return;

    const size_t faulty = part == SPAN_BUSY ? span->untimed : span->unsplit;
    if ((double)faulty > MOST_UNSPLIT_SHARE * (double)span->rows)
        summary_withhold(result, RESULT_UNTRUSTED,
                         arena_format(builder->arena, "%zu of %zu commands have faulty stamps",
                                      faulty, span->rows));
}

static size_t count_parts(const struct span *span)
{
    return span->part_ns[SPAN_UNEXPLAINED] == 0 ? SPAN_UNEXPLAINED : SPAN_PART_COUNT;
}

static void add_shares(struct result_builder *builder, const struct span *span)
{
    for (size_t i = 0; i < count_parts(span); i++)
        add_part(
            builder, span, i, span->part_ns[i] / fmax(length_ns(span), 1),
            (struct result){
                .id = arena_format(&builder->scratch, "%s_share",
                                   span->is_steady ? parts[i].steady_name : parts[i].name),
                .unit = UNIT_RATIO,
                .role = ROLE_INFO,
                .series = span->is_steady ? TRACE_SERIES("steady_share") : TRACE_SERIES("share"),
            });
}

void add_span_results(struct result_builder *builder)
{
    const struct result whole = {
        .id = "span",
        .label = "span",
        .description = "From the first command's QUEUED to the last command's END",
        .clock = ON_EVENT_CLOCK,
        .role = ROLE_PRIMARY,
    };
    if (builder->trace->is_light) {
        struct result result = builder_open(builder, whole);
        builder_close(builder, &result, "a light trace has the stamps of only some commands");
        return;
    }

    struct span span = {0};
    FOR_EACH (const struct timeline, timeline, &builder->timelines) {
        for (size_t i = 0; i < SPAN_PART_COUNT; i++)
            span.part_ns[i] += timeline->part_ns[i];
        FOR_EACH (const struct timed_command, timed, &timeline->commands)
            count_command(&span, timed);
    }

    add_figure(builder, &span, length_ns(&span), whole);
    for (size_t i = 0; i < count_parts(&span); i++)
        add_part(
            builder, &span, i, span.part_ns[i],
            (struct result){.id = parts[i].name, .role = parts[i].role, .part_of = TRACE_SPAN});
    add_shares(builder, &span);
}

/* The starvation before its first command belongs to the start-up. */
static struct span steady_span(const struct timelines *timelines)
{
    struct span span = {.is_steady = true};

    FOR_EACH (const struct timeline, timeline, timelines) {
        FOR_EACH_STEADY (timed, timeline) {
            count_command(&span, timed);
            for (size_t i = 0; i < SPAN_PART_COUNT; i++)
                if (i != SPAN_STARVED || timeline_position(timed) > timeline->steady.first)
                    span.part_ns[i] += (double)timed->part_ns[i];
        }
    }
    return span;
}

bool add_steady_span_results(struct result_builder *builder)
{
    const struct span span = steady_span(&builder->timelines);
    add_figure(builder, &span, length_ns(&span),
               (struct result){.id = "steady.span",
                               .label = "steady part, by stamps",
                               .description = "The span of the steady part's commands",
                               .role = ROLE_INFO});

    for (size_t i = 0; i < count_parts(&span); i++)
        add_part(builder, &span, i, span.part_ns[i],
                 (struct result){
                     .id = parts[i].steady_name, .role = ROLE_INFO, .part_of = TRACE_STEADY_SPAN});
    add_shares(builder, &span);
    return results_find_ok(&builder->device->results, TRACE_STEADY ".starved") != NULL;
}
