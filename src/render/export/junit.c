/* JUnit XML: a suite for each device and model, and a case for each result. */
#include <math.h>
#include <string.h>

#include "render/export/export.h"

enum outcome { CASE_PASSED, CASE_FAILED, CASE_SKIPPED, CASE_ERROR, OUTCOME_COUNT };

struct suite {
    const char *name;
    struct text cases;
    size_t counts[OUTCOME_COUNT];
};

/* XML forbids U+FFFE and U+FFFF, even as references. They become U+FFFD. */
static void replace_noncharacters(struct text *out)
{
    if (!out->bytes)
        return;

    for (char *at = strstr(out->bytes, "\xEF\xBF"); at; at = strstr(at + 2, "\xEF\xBF"))
        if (at[2] == '\xBE' || at[2] == '\xBF')
            at[2] = '\xBD';
}

static void add_attribute(struct text *out, const char *name, const char *value)
{
    text_format(out, " %s=\"", name);
    escape_markup(out, value);
    text_add(out, "\"");
}

static void add_case(struct suite *suite, const char *name, enum outcome outcome,
                     const char *message)
{
    static const char *const tags[OUTCOME_COUNT] = {"system-out", "failure", "skipped", "error"};
    struct text *out = &suite->cases;
    suite->counts[outcome]++;

    text_add(out, "  <testcase");
    add_attribute(out, "classname", suite->name);
    add_attribute(out, "name", name);
    text_format(out, "><%s", tags[outcome]);
    if (outcome != CASE_PASSED)
        add_attribute(out, "message", message);
    text_add(out, ">");

    if (outcome != CASE_SKIPPED)
        escape_markup(out, message);
    text_format(out, "</%s></testcase>\n", tags[outcome]);
}

/* What was not decided is skipped. */
static enum outcome outcome_of(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return CASE_FAILED;
    if (verdict == VERDICT_UNCHANGED || verdict == VERDICT_IMPROVED)
        return CASE_PASSED;
    return CASE_SKIPPED;
}

static const char *result_message(struct arena *arena, const struct compared_result *result)
{
    const char *figures = isnan(result->delta) ? "" : comparison_result_account(arena, result);
    const char *separator = *figures && *result->reason ? "; " : "";
    return arena_format(arena, "%s: %s%s%s", comparison_result_verdict(arena, result), figures,
                        separator, result->reason);
}

static void add_results(struct arena *arena, struct suite *suite,
                        const struct compared_results *results)
{
    struct arena scratch = {0};

    FOR_EACH (const struct compared_result, result, results) {
        enum outcome outcome = outcome_of(result->verdict);
        if (outcome == CASE_FAILED && !compared_result_fails(result))
            outcome = CASE_SKIPPED;

        add_case(suite, comparison_result_name(&scratch, result), outcome,
                 result_message(&scratch, result));
    }

    arena_release_scratch(&scratch, arena);
}

static void write_suite(struct text *out, struct suite *suite, const char *account)
{
    const size_t *counts = suite->counts;

    text_add(out, " <testsuite");
    add_attribute(out, "name", suite->name);
    text_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
                counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_SKIPPED] +
                    counts[CASE_ERROR],
                counts[CASE_FAILED], counts[CASE_ERROR], counts[CASE_SKIPPED]);

    text_add(out, text_string(&suite->cases));
    text_add(out, "  <system-out>");
    escape_markup(out, account);
    text_add(out, "</system-out>\n </testsuite>\n");

    out->failed |= suite->cases.failed;
    text_release(&suite->cases);
}

void export_junit(const struct rendering *rendering, const struct comparison *comparison)
{
    struct arena *arena = rendering->arena;
    text_add(rendering->out,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cllatency\">\n");

    const char *headline = comparison_headline(arena, comparison);
    struct suite whole = {.name = "comparison"};
    add_case(&whole, "complete", comparison->complete ? CASE_PASSED : CASE_ERROR,
             strings_join(arena, &comparison->problems, "; "));
    if (comparison->is_undecided && comparison->complete)
        add_case(&whole, "settled", CASE_ERROR, headline);
    write_suite(rendering->out, &whole,
                JOIN_KNOWN(arena, " ", headline, strings_join(arena, &comparison->warnings, " ")));

    FOR_EACH (const struct compared_model, model, &comparison->models) {
        struct suite suite = {.name = comparison_model_name(arena, model)};
        add_results(arena, &suite, &model->results);
        write_suite(rendering->out, &suite, "");
    }

    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        struct suite suite = {.name = comparison_device_name(arena, device)};
        if (device->results.count == 0)
            add_case(&suite, "device", outcome_of(device->verdict),
                     arena_format(arena, "%s: %s", verdict_names[device->verdict], device->reason));
        add_results(arena, &suite, &device->results);

        const struct strings account = comparison_device_account(arena, device);
        write_suite(rendering->out, &suite, strings_join(arena, &account, ". "));
    }

    text_add(rendering->out, "</testsuites>\n");
    replace_noncharacters(rendering->out);
}
