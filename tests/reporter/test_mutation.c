/* Damages a real report in seeded ways. The reader must refuse each with a reason, or else give a
 * report that every format can show. CLLATENCY_MUTATIONS sets the number of rounds. */
#include "support.h"

#include "base/number.h"
#include "base/os/file.h"
#include "compare/collection/collection.h"
#include "render/formats.h"
#include "reporter/json/report_file.h"

enum { DEFAULT_ROUNDS = 600 };

static const char *const formats[] = {"text",        "markdown",   "csv",
                                      "samples-csv", "events-csv", "trace",
                                      "gbench",      "prometheus", "html"};

static const char *const values[] = {"null",
                                     "true",
                                     "0",
                                     "-1",
                                     "0.5",
                                     "1e308",
                                     "-1e308",
                                     "1e-320",
                                     "1e999",
                                     "1e15",
                                     "[]",
                                     "{}",
                                     "[null]",
                                     "[[]]",
                                     "[{}]",
                                     "\"\"",
                                     "\"ok\"",
                                     "\"ratio\"",
                                     "\"%n\"",
                                     "\"event\"",
                                     "\"\\ud800\"",
                                     "\"\\u0000\"",
                                     "\"launch.round_trip\"",
                                     "18446744073709551616"};

static void splice(struct text *text, size_t begin, size_t length, const char *insertion)
{
    struct text spliced = {0};
    text_add_bytes(&spliced, text->bytes, begin);
    text_add(&spliced, insertion);
    text_add_bytes(&spliced, text->bytes + begin + length, text->length - begin - length);
    text_release(text);
    *text = spliced;
}

/* The value after a key, or the first item of an array. */
static void replace_value(struct text *text, const char *colon, const char *replacement)
{
    const char *value = colon + strlen("\": ");
    value += strspn(value, "[ \n");
    const char *closing_quote = *value == '"' ? strchr(value + 1, '"') : NULL;
    splice(text, (size_t)(value - text->bytes),
           closing_quote ? (size_t)(closing_quote + 1 - value) : strcspn(value, ",]\n"),
           replacement);
}

/* Most changes keep the syntax, or they would test only the JSON parser. */
static void mutate(struct text *text, uint64_t *seed)
{
    require(text->bytes);
    const size_t place = random_below(seed, text->length);
    const size_t kind = random_below(seed, 16);
    const char *colon = strstr(text->bytes + place, "\": ");
    if (kind == 0 || !colon)
        text->bytes[place] = (char)random_below(seed, 256);
    else if (kind == 1)
        splice(text, place, random_below(seed, text->length - place), " ");
    else if (kind < 6)
        splice(text, (size_t)(colon - text->bytes), 0, "_renamed");
    else
        replace_value(text, colon, values[random_below(seed, COUNT_OF(values))]);
}

static struct text render(struct arena *arena, const char *name, struct report *report,
                          bool verbose)
{
    const struct format *format = NULL;
    struct error error;
    struct text out = {0};
    require(format_choose(INPUT_REPORTS, name, NULL, &format, &error));
    const struct rendering rendering = {.arena = arena, .out = &out, .verbose = verbose};
    const struct collection collection =
        collection_of(arena, &(struct reports){report, 1, 1}, format->groups_runs);
    if (!format_render(format, &rendering, (struct render_input){&collection}, &error))
        fail_msg("%s: %s", name, error.message);
    return out;
}

static void check_usable(struct arena *arena, struct report *report, size_t round)
{
    struct text shown =
        render(arena, formats[round % COUNT_OF(formats)], report, round / COUNT_OF(formats) % 2);
    text_release(&shown);

    struct text json = render(arena, "json", report, false);
    const char *first = arena_copy(arena, text_string(&json));
    struct error error;
    require(report_parse(arena, &json, report, &error));
    json = render(arena, "json", report, false);
    assert_true(strcmp(text_move_to_arena(&json, arena), first) == 0);
}

static bool try_mutant(const struct text *original, size_t round)
{
    uint64_t seed = round * UINT64_C(0x9E3779B97F4A7C15);
    struct text bytes = {0};
    text_add_bytes(&bytes, original->bytes, original->length);
    for (size_t left = 1 + random_below(&seed, 4); left > 0; left--)
        mutate(&bytes, &seed);
    struct arena arena = {0};
    struct error error = {0};
    struct report report;
    const bool accepted = report_parse(&arena, &bytes, &report, &error);
    if (accepted)
        check_usable(&arena, &report, round);
    else if (error.kind != ERROR_FILE || !error.message[0])
        fail_msg("round %zu was refused without a cause", round);
    arena_release(&arena);
    return accepted;
}

static void mutants_are_refused_or_usable(void **state)
{
    const char *path = getenv("CLLATENCY_KEPT_REPORT");
    const char *wanted = getenv("CLLATENCY_MUTATIONS");
    double number = DEFAULT_ROUNDS;
    struct text original = {0};
    require(path && file_read(path, REPORT_MAX_BYTES, &original, error_of(state)));
    require(!wanted || number_parse(wanted, &number));
    const size_t rounds = (size_t)number;
    size_t accepted = 0;
    for (size_t round = 0; round < rounds; round++)
        accepted += try_mutant(&original, round);
    text_release(&original);
    assert_in_range(accepted, rounds / 10, rounds * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(mutants_are_refused_or_usable)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
