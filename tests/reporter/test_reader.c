#include "support.h"

#include "reporter/json/report_file.h"
#include "reporter/json/write.h"

/* These use ' for ", to stay legible. */
#define HEAD "{'format':'cllatency-report','format_version':1,'complete':true,"
#define DEVICE(members)                                                                            \
    HEAD "'devices':[{'id':'d','name':'n','status':'ok','timestamps':{'trust':'ok'}," members "}]" \
         "}"
#define RESULT(members) "{'id':'r','clock':'host','unit':'ns','status':'ok'," members "}"
#define WITH_RESULT(members) DEVICE("'results':[" RESULT(members) "]")

static bool parse(void **state, const char *json, struct report *report)
{
    struct text bytes = {0};
    for (; *json; json++)
        text_add_bytes(&bytes, *json == '\'' ? "\"" : json, 1);
    return report_parse(arena_of(state), &bytes, report, error_of(state));
}

static const struct result *only_result(void **state, const char *json)
{
    struct report report;
    require(parse(state, json, &report) && report.devices.count == 1);
    return report.devices.items[0].results.items;
}

static void numbers_are_read_in_any_spelling(void **state)
{
    const struct result *result =
        only_result(state, WITH_RESULT("'median':1.0e3,'count':2.0,'samples':[[1E+3,null]]"));
    assert_exactly(result->median, 1000);
    assert_int_equal(result->count, 2);
    assert_exactly(result->samples.items[0].items[1], NAN);
    assert_exactly(result->mean, NAN);
}

static void unknown_keys_are_ignored_and_case_counts(void **state)
{
    assert_exactly(only_result(state, WITH_RESULT("'Median':2,'median':1,'new':{'a':[]}"))->median,
                   1);
}

static void a_refusal_gives_the_place_and_the_cause(void **state)
{
    static const char *const cases[][2] = {
        {" \n", "empty"},
        {"[1]", "line 1, column 1: not a cllatency report"},
        {"{'name':'package'}", "format: not a cllatency report"},
        {"{'format':'cllatency-report','format_version':2}", "format_version: 2 is newer"},
        {"{'format':'cllatency-report','format_version':'1'}", "format_version: expected"},
        {HEAD "\n'devices':[", "line 2, column 12: the JSON ends too early"},
        {HEAD "\n'devices':[,]}", "line 2, column 12: not valid JSON"},
        {HEAD "'devices':[]}\n{}", "line 2, column 1: more text"},
        {HEAD "\n'label':'\xB5s','devices':[]}", "line 2, column 10: not UTF-8"},
        {HEAD "'label':''}", "devices: missing"},
        {HEAD "'devices':['@{id=d}']}", "devices[0]: expected an object"},
        {WITH_RESULT("'median':'1'"), "devices[0].results[0].median: expected a number"},
        {WITH_RESULT("'median':NaN"), "write null"},
        {WITH_RESULT("'median':1e999"), "median: the number is too large"},
        {WITH_RESULT("'median':1,'median':2"), "median: the key is given twice"},
        {WITH_RESULT("'median':1,'count':-1"), "count: expected a whole number"},
        {WITH_RESULT("'median':1,'role':'x'"), "role: expected one of secondary, primary, info"},
        {WITH_RESULT("'median':1,'samples':[[1,true]]"), "samples[0][1]: expected a number"},
        {WITH_RESULT("'median':null"), "results[0]: its status is ok, but it has no median"},
        {WITH_RESULT("'median':1,'part_of':'r'"), "circle"},
        {DEVICE("'results':[" RESULT("'median':1") "," RESULT("'median':2") "]"), "used twice"},
        {DEVICE("'results':[],'events':[{'start':[1],'end':[1,2]}]"), "start has 1 rows"},
        {DEVICE("'results':[],'events':[{'names':['a'],'name':[1]}]"), "name[0] is no index"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct report report;
        if (parse(state, cases[i][0], &report))
            fail_msg("accepted: %s", cases[i][0]);
        assert_int_equal(error_of(state)->kind, ERROR_FILE);
        assert_contains(error_of(state)->message, cases[i][1]);
    }
}

static bool parse_nested(void **state, size_t depth)
{
    struct text json = {0};
    text_add(&json, HEAD "'devices':[],'label':'[[\\'[[','new':");
    text_repeat(&json, "[", depth - 1);
    text_repeat(&json, "]", depth - 1);
    text_add(&json, "}");
    struct report report;
    return parse(state, text_move_to_arena(&json, arena_of(state)), &report);
}

static void nesting_is_limited_to_64(void **state)
{
    assert_true(parse_nested(state, 64));
    assert_false(parse_nested(state, 65));
    assert_contains(error_of(state)->message, "limit of 64");
}

static void text_is_written_as_ascii_and_read_back(void **state)
{
    struct report report;
    report_begin(arena_of(state), &report);
    report.label = "\"\\\n\x01 µ \xF0\x9F\x9A\x80";
    struct text json = {0};
    json_write(&json, &report_shape, &report);
    assert_contains(text_string(&json), "\\u00b5 \\ud83d\\ude80");
    struct report again;
    require(report_parse(arena_of(state), &json, &again, error_of(state)));
    assert_string_equal(again.label, report.label);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(numbers_are_read_in_any_spelling),
        TEST(unknown_keys_are_ignored_and_case_counts),
        TEST(a_refusal_gives_the_place_and_the_cause),
        TEST(nesting_is_limited_to_64),
        TEST(text_is_written_as_ascii_and_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
