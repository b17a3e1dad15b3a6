#include "cli/trace.h"
#include "compare/collection/collection.h"

#include <string.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "base/utf8.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "experiments/parameter.h"
#include "model/trace.h"
#include "trace/launch/tracing.h"

#define DEFAULT_BUDGET_NS (5 * NS_PER_S)
#define LATEST_MOMENT_NS (366 * 86400 * NS_PER_S)
enum { HIGHEST_LIMIT = 100000000 };

static MUST_CHECK bool read_moment(struct invocation *invocation, const char *option,
                                   bool *is_given, double *moment_ns)
{
    const char *text = arguments_value(&invocation->arguments, option);
    *is_given = text != NULL;
    if (text && !(number_parse_duration(text, moment_ns) && *moment_ns >= 0 &&
                  *moment_ns <= LATEST_MOMENT_NS))
        return FAIL(invocation->error, ERROR_USAGE,
                    "--%s: '%s' is no duration of up to a year, such as 2s or 500ms", option,
                    utf8_clean(invocation->arena, text));
    return true;
}

static MUST_CHECK bool read_steady_choice(struct invocation *invocation,
                                          struct steady_choice *choice)
{
    TRY(read_moment(invocation, "from", &choice->has_from, &choice->from_ns));
    TRY(read_moment(invocation, "until", &choice->has_until, &choice->until_ns));

    if (choice->has_until && choice->until_ns <= choice->from_ns)
        return FAIL(invocation->error, ERROR_USAGE, "--until must be later than %s",
                    choice->has_from ? "--from" : "0");
    return true;
}

static MUST_CHECK bool read_options(struct invocation *invocation, struct tracing *tracing)
{
    const struct arguments *arguments = &invocation->arguments;
    struct error *error = invocation->error;
    const char *destination = arguments_value(arguments, "output");
    const char *limit = arguments_value(arguments, "max-commands");
    *tracing = (struct tracing){.command_line = arguments->operands,
                                .limit = TRACE_DEFAULT_LIMIT,
                                .budget_ns = DEFAULT_BUDGET_NS,
                                .show_progress = progress_of_playing,
                                .is_light = arguments_value(arguments, "light") != NULL};

    if (arguments->operands.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "trace needs a program, as in: cllatency trace -- ./program");
    if (string_equal(destination, "-"))
        return FAIL(error, ERROR_USAGE,
                    "-o -: standard output belongs to the traced program; name a file");
    if (limit && !parse_count(limit, 1, HIGHEST_LIMIT, &tracing->limit, error))
        return FAIL_IN(error, "--max-commands");
    TRY(read_steady_choice(invocation, &tracing->steady));

    const char *budget = arguments_value(arguments, "budget");
    if (string_equal(budget, "0"))
        tracing->budget_ns = 0;
    else if (budget && !parse_seconds(budget, &tracing->budget_ns, error))
        return FAIL_IN(error, "--budget");

    /* Any word of its command line may be a file that the program needs. */
    FOR_EACH (const char *, word, &arguments->operands)
        if (file_kind(*word) == FILE_REGULAR)
            LIST_PUSH(invocation->arena, &invocation->claims.inputs, *word);
    LIST_PUSH(invocation->arena, &invocation->claims.inputs, "-");
    return claim_destination(&invocation->claims, destination, error);
}

/* The arguments stay out of it: reports get posted in public. */
static const char *label_of(struct invocation *invocation)
{
    const char *given = arguments_value(&invocation->arguments, "label");
    if (given)
        return utf8_clean(invocation->arena, given);

    const char *program = invocation->arguments.operands.items[0];
    const char *slash = strrchr(program, '/');
    return utf8_clean(invocation->arena, slash ? slash + 1 : program);
}

static MUST_CHECK bool print_summary(struct invocation *invocation, struct report *report,
                                     struct error *error)
{
    struct text summary = {0};
    const struct rendering rendering = {
        .arena = invocation->arena,
        .out = &summary,
        .verbose = arguments_value(&invocation->arguments, "verbose") != NULL,
        .colour = terminal_wants_colour(stderr)};

    const struct collection collection =
        collection_of(invocation->arena, &(struct reports){report, 1, 1}, format_text->groups_runs);
    const bool rendered =
        format_render(format_text, &rendering, (struct render_input){&collection}, error);
    if (rendered) /* Were this to fail, there would be nowhere to say so. */
        (void)fputs(text_string(&summary), stderr);
    text_release(&summary);
    return rendered;
}

/* Saved first, since printing may meet a closed pipe; printed even if saving fails. */
static MUST_CHECK bool deliver(struct invocation *invocation, const struct tracing *tracing,
                               struct report *report)
{
    report->label = label_of(invocation);
    const struct saving saving = {
        .destination = arguments_value(&invocation->arguments, "output"),
        .is_flawed = tracing->ending.was_interrupted || !report->complete,
    };
    if (output_save(invocation->arena, saving, report, invocation->error))
        return print_summary(invocation, report, invocation->error);

    IGNORE_FAILURE(print_summary(invocation, report, &(struct error){0}));
    return false;
}

bool trace_program(struct invocation *invocation)
{
    struct tracing tracing;
    struct report report;
    TRY(read_options(invocation, &tracing));

    const bool delivered = tracing_run(invocation->arena, &tracing, &report, invocation->error) &&
                           deliver(invocation, &tracing, &report);
    if (tracing.ending.status == 0)
        return delivered;

    /* The program's own failure outranks any here. */
    if (!delivered)
        output_tell("%s", invocation->error->message);
    reraise_signal(&tracing.ending);
    invocation->status = tracing.ending.status;
    return true;
}
