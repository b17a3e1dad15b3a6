#include <string.h>

#include "base/os/file.h"
#include "base/os/terminal.h"
#include "base/string.h"
#include "cli/comparing.h"
#include "cli/plan_options.h"
#include "cli/progress.h"
#include "experiments/catalog.h"
#include "reporter/json/write.h"
#include "session/scan/scan.h"

static const struct option scan_options[] = {
    {"vary", 0, "KEY=A,B,...", "a parameter or an environment variable; repeatable; or: settings"},
    {"by", 0, "ID", "the result that decides, such as launch.queued_to_start"},
    {"threshold", 0, "PERCENT", "the smallest difference that counts (5)"},
    {"pair", 0, "FIRST=OTHER", "take these two devices, by id or name, for one; repeatable"},
    {"save", 0, "DIR/", "keep a report of each variant"},
    {"output", 'o', "FILE|-", "also save the ranking as JSON; with -, print nothing else"},
    {"verbose", 'v', NULL, "rank by the other main results too"},
    {0},
};

static void add_argument(struct invocation *invocation, const char *name, const char *value)
{
    LIST_PUSH(invocation->arena, &invocation->arguments.names, name);
    LIST_PUSH(invocation->arena, &invocation->arguments.values, value);
}

/* Only what the keys can move, and what --by needs. */
static void choose_experiments(struct invocation *invocation, struct strings varied,
                               const char *fallback)
{
    struct arena *arena = invocation->arena;
    if (arguments_value(&invocation->arguments, "experiments"))
        return;

    if (invocation->workload.format)
        fallback = WORKLOAD_EXPERIMENT;
    add_argument(invocation, "experiments", string_or(strings_join(arena, &varied, ","), fallback));

    const char *by = string_or(arguments_value(&invocation->arguments, "by"), "");
    const char *owner = arena_format(arena, "%.*s", (int)strcspn(by, "."), by);
    if (catalog_find(owner))
        add_argument(invocation, "experiments", owner);
}

/* A scan of what nothing uses would pass for one that finds no difference. */
static MUST_CHECK bool check_parameters(const struct invocation *invocation,
                                        const struct scan_variant *variant)
{
    struct error *error = invocation->error;
    const struct strings assignments =
        arguments_values(invocation->arena, &invocation->arguments, "set");
    FOR_EACH (const char *, assignment, &assignments) {
        const char *key =
            arena_format(invocation->arena, "%.*s", (int)strcspn(*assignment, "="), *assignment);
        if (properties_find(&variant->values, key))
            return FAIL(error, ERROR_USAGE, "%s is given to both --set and --vary", key);
    }

    FOR_EACH (const struct property, value, &variant->values) {
        const struct parameter *parameter = catalog_find_parameter(value->key);
        const struct experiment_spec *owner = parameter ? catalog_owner(parameter) : NULL;
        if (owner && !strings_has(&variant->plan.experiments, owner->name))
            return FAIL(error, ERROR_USAGE, "%s can change only %s, which -e leaves out",
                        value->key, owner->name);
    }
    return true;
}

/* As if its parameters had been given to --set, since other defaults may follow from them. */
static MUST_CHECK bool read_plan(struct invocation invocation, struct scan_variant *variant)
{
    FOR_EACH (const char *, assignment, &variant->assignments)
        add_argument(&invocation, "set", *assignment);

    if (!plan_options_read(&invocation, &variant->plan))
        return FAIL_IN(invocation.error, "%s", variant->name);
    return true;
}

static MUST_CHECK bool read_variants(struct invocation *invocation, const struct strings *axes,
                                     struct scan_variants *variants, struct plan *plan)
{
    TRY(variants_cross(invocation->arena, axes, variants, invocation->error));
    choose_experiments(invocation, variant_experiments(invocation->arena, variants->items),
                       "launch,sync");

    FOR_EACH (struct scan_variant, variant, variants)
        TRY(read_plan(*invocation, variant));

    *plan = variants->items[0].plan;
    return check_parameters(invocation, variants->items);
}

static MUST_CHECK bool claim_outputs(struct invocation *invocation, struct scanning *scanning)
{
    const char *folder = arguments_value(&invocation->arguments, "save");
    if (folder && (!*folder || string_equal(folder, "-")))
        return FAIL(invocation->error, ERROR_USAGE, "--save takes a folder");
    if (folder)
        scanning->destination = path_join(invocation->arena, folder, "");

    const char *path = arguments_value(&invocation->arguments, "output");
    const struct format *promised = format_of_path(INPUT_REPORTS, path);
    if (promised && promised != format_json)
        return FAIL(invocation->error, ERROR_USAGE,
                    "%s: a ranking is saved as JSON. Add --save DIR/, then use: cllatency report "
                    "DIR/ -o %s",
                    path, path);

    TRY(claim_destination(&invocation->claims, scanning->destination, invocation->error));
    return claim_export(&invocation->claims, path, invocation->error);
}

static MUST_CHECK bool print_summary(struct invocation *invocation, const struct scan *scan)
{
    struct text summary = {0};
    const struct rendering rendering = {
        .arena = invocation->arena,
        .out = &summary,
        .verbose = arguments_value(&invocation->arguments, "verbose") != NULL,
        .colour = terminal_wants_colour(stdout),
    };

    bool printed = format_render(format_text, &rendering, (struct render_input){.scan = scan},
                                 invocation->error);
    if (printed && !terminal_is_closed(stdout))
        printed = output_print(&summary, invocation->error);
    text_release(&summary);
    return printed;
}

static MUST_CHECK bool write_json(const char *path, const struct scan *scan, struct error *error)
{
    struct text json = {0};
    json_write(&json, &scan_shape, scan);

    bool written = text_check(&json, error);
    if (written && string_equal(path, "-"))
        written = output_print(&json, error);
    else if (written)
        written = store_export(path, &json, false, error);
    text_release(&json);
    return written;
}

/* Each output is tried, so that the failure of one does not lose the scan. */
static MUST_CHECK bool deliver(struct invocation *invocation, struct scan *scan)
{
    scan->complete = scan->problems.count == 0;
    invocation->status = scan->complete ? EXIT_DONE : EXIT_INCOMPLETE;

    const char *path = arguments_value(&invocation->arguments, "output");
    const bool written = !path || write_json(path, scan, invocation->error);
    const bool printed = string_equal(path, "-") || print_summary(invocation, scan);
    return written && printed;
}

/* What was found before a failure is shown all the same. */
static MUST_CHECK bool try_settings(struct invocation *invocation, const struct scanning *scanning,
                                    const struct plan *plan, struct scan *scan)
{
    struct error failure;
    if (scan_settings(scanning, plan, scan, &failure))
        return deliver(invocation, scan);

    LIST_PUSH(invocation->arena, &scan->problems, failure.message);
    if (scan->devices.count > 0)
        TRY(deliver(invocation, scan));
    *invocation->error = failure;
    return false;
}

static MUST_CHECK bool scan(struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    struct error *error = invocation->error;
    const struct arguments *arguments = &invocation->arguments;
    const struct strings axes = arguments_values(arena, arguments, "vary");
    struct scan scan = {SCAN_FORMAT, SCAN_FORMAT_VERSION, DEFAULT_SCAN_THRESHOLD,
                        strings_has(&axes, "settings")};
    if (axes.count == 0)
        return FAIL(error, ERROR_USAGE,
                    "say what to vary, as in --vary launch.items=1024,65536 or --vary settings");
    if (scan.tries_settings && axes.count > 1)
        return FAIL(error, ERROR_USAGE, "--vary settings cannot be crossed with another --vary");
    TRY(comparing_read_threshold(invocation, &scan.threshold));
    TRY(workload_options_read(invocation));

    struct scan_variants variants = {0};
    struct plan plan;
    if (scan.tries_settings) {
        choose_experiments(invocation, (struct strings){0}, "sync");
        TRY(plan_options_read(invocation, &plan));
    } else {
        TRY(read_variants(invocation, &axes, &variants, &plan));
    }

    struct scanning scanning = {
        .arena = arena,
        .listener = &progress_listener,
        .label = arguments_value(arguments, "label"),
        .by = arguments_value(arguments, "by"),
        .pairs = arguments_values(arena, arguments, "pair"),
        .budget_ns = comparing_budget_ns(invocation, &plan),
        .is_quick = arguments_value(arguments, "quick") != NULL,
    };
    TRY(claim_outputs(invocation, &scanning));

    if (scan.tries_settings)
        return try_settings(invocation, &scanning, &plan, &scan);

    TRY(scan_run(&scanning, &variants, &scan, error));
    return deliver(invocation, &scan);
}

const struct command scan_command = {
    .name = "scan",
    .summary = "Try several values of a parameter or a driver's setting, and rank them.",
    .examples = {{"scan -d gpu --vary settings", "find the driver's best setting"},
                 {"scan --vary launch.items=64,4096,262144",
                  "see how latency grows with the grid"}},
    .options = {{scan_options, device_option, workload_options, plan_options}},
    .remarks = "In --vary, an empty value unsets a variable, and \\, is a comma within a value. "
               "--budget is for\n"
               "all variants together (60). Without -e, the experiments are those that the keys "
               "can change.\n",
    .run = scan,
};
