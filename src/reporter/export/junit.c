/* A suite for each device and model, and a case for each result. What was not decided is skipped.
 */
#include <math.h>
#include <string.h>

#include "reporter/formats.h"
#include "reporter/wording/comparison.h"
#include "reporter/wording/escape.h"

enum outcome { CASE_PASSED, CASE_FAILED, CASE_SKIPPED, CASE_ERROR, OUTCOME_COUNT };

struct suite {
    const char *name;
    struct text cases;
    size_t counts[OUTCOME_COUNT];
};

/* XML forbids U+FFFE and U+FFFF, even as references. They become U+FFFD. */
static void replace_noncharacters(struct text *out)
{
    for (char *at = out->bytes; at && (at = strstr(at, "\xEF\xBF")) != NULL; at += 2)
        if (at[2] == '\xBE' || at[2] == '\xBF')
            at[2] = '\xBD';
}

static void attribute(struct text *out, const char *name, const char *value)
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
    attribute(out, "classname", suite->name);
    attribute(out, "name", name);
    text_format(out, "><%s", tags[outcome]);
    if (outcome != CASE_PASSED)
        attribute(out, "message", message);
    text_add(out, ">");
    escape_markup(out, outcome == CASE_SKIPPED ? "" : message);
    text_format(out, "</%s></testcase>\n", tags[outcome]);
}

static enum outcome outcome_of(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return CASE_FAILED;
    return verdict == VERDICT_UNCHANGED || verdict == VERDICT_IMPROVED ? CASE_PASSED : CASE_SKIPPED;
}

static void add_results(struct arena *arena, struct suite *suite,
                        const struct compared_results *results)
{
    struct arena scratch = {0};
    FOR_EACH (const struct compared_result, result, results) {
        const char *figures =
            isnan(result->delta) ? "" : comparison_result_figures(&scratch, result);
        const char *message =
            arena_format(&scratch, "%s: %s%s%s", comparison_result_verdict(&scratch, result),
                         figures, *figures && *result->reason ? "; " : "", result->reason);
        const bool is_excused = verdict_is_bad(result->verdict) && !compared_result_fails(result);
        add_case(suite, comparison_result_name(&scratch, result),
                 is_excused ? CASE_SKIPPED : outcome_of(result->verdict), message);
    }
    arena->failed |= scratch.failed;
    arena_release(&scratch);
}

static void write_suite(struct text *out, struct suite *suite, const char *account)
{
    const size_t *counts = suite->counts;
    text_add(out, " <testsuite");
    attribute(out, "name", suite->name);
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

void render_comparison_junit(const struct rendering *rendering, const struct comparison *comparison)
{
    struct arena *arena = rendering->arena;
    text_add(rendering->out,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cllatency\">\n");
    struct suite whole = {.name = "comparison"};
    add_case(&whole, "complete", comparison->complete ? CASE_PASSED : CASE_ERROR,
             strings_join(arena, &comparison->problems, "; "));
    write_suite(rendering->out, &whole, comparison_headline(arena, comparison));
    FOR_EACH (const struct compared_model, model, &comparison->models) {
        struct suite suite = {.name = comparison_model_name(arena, model)};
        add_results(arena, &suite, &model->results);
        write_suite(rendering->out, &suite, "");
    }
    FOR_EACH (const struct compared_device, device, &comparison->devices) {
        struct suite suite = {.name = comparison_device_name(arena, device)};
        const struct strings account = comparison_device_account(arena, device);
        if (device->results.count == 0)
            add_case(&suite, "device", outcome_of(device->verdict),
                     arena_format(arena, "%s: %s", verdict_names[device->verdict], device->reason));
        add_results(arena, &suite, &device->results);
        write_suite(rendering->out, &suite, strings_join(arena, &account, ". "));
    }
    text_add(rendering->out, "</testsuites>\n");
    replace_noncharacters(rendering->out);
}
