#include "support.h"

#include "base/number.h"

static double parsed(bool (*parse)(const char *, double *), const char *text)
{
    double value = 0;
    return parse(text, &value) ? value : (double)NAN;
}

static void integers_are_written_in_full(void **state)
{
    (void)state;
    assert_string_equal(number_exact(0).text, "0");
    assert_string_equal(number_exact(-27).text, "-27");
    assert_string_equal(number_exact(0x1p53 - 1).text, "9007199254740991");
}

static void exact_text_reads_back_as_the_same_double(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        const double fraction = (double)random_below(&seed, 1U << 30) / 3e8 - 1;
        const double value = ldexp(fraction, (int)random_below(&seed, 400) - 200);
        assert_exactly(parsed(number_parse, number_exact(value).text), value);
    }
    assert_string_equal(number_exact(0.1).text, "0.1");
}

static void durations_have_three_digits_and_a_unit(void **state)
{
    (void)state;
    assert_string_equal(number_duration(32).text, "32 ns");
    assert_string_equal(number_duration(-27).text, "-27 ns");
    assert_string_equal(number_duration(0.6).text, "0.600 ns");
    assert_string_equal(number_duration(21300).text, "21.3 µs");
    assert_string_equal(number_duration(9996).text, "10.0 µs");
    assert_string_equal(number_duration(999600).text, "1.00 ms");
    assert_string_equal(number_duration(120e9).text, "120 s");
    assert_string_equal(number_duration((double)NAN).text, "-");
}

static void small_percentages_keep_a_decimal(void **state)
{
    (void)state;
    assert_string_equal(number_percent(0.004).text, "0.4%");
    assert_string_equal(number_percent(0.25).text, "25%");
    assert_string_equal(number_percent(0).text, "0%");
}

static void durations_are_read_as_people_type_them(void **state)
{
    (void)state;
    static const char *const spellings[] = {"100us",  "100\xC2\xB5s", "100 \xCE\xBCs", "0.1 ms",
                                            ".0001s", "1e5ns",        "100US"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_exactly(parsed(number_parse_duration, spellings[i]), 100000);
}

static void doubtful_durations_are_refused(void **state)
{
    (void)state;
    static const char *const texts[] = {"",       "100",  "us",    "1,5ms",  "1.2.3ms",
                                        "0x10us", "nans", "1e ms", "1e999s", "5 us x"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!isnan(parsed(number_parse_duration, texts[i])))
            fail_msg("'%s' was accepted", texts[i]);
}

static void sizes_tell_binary_from_decimal(void **state)
{
    (void)state;
    assert_exactly(parsed(number_parse_size, "4KiB"), 4096);
    assert_exactly(parsed(number_parse_size, "4 kB"), 4000);
    assert_exactly(parsed(number_parse_size, "1.5MiB"), 1572864);
    assert_exactly(parsed(number_parse_size, "12"), 12);
    assert_exactly(parsed(number_parse_size, "4K"), NAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(integers_are_written_in_full),
        TEST(exact_text_reads_back_as_the_same_double),
        TEST(durations_have_three_digits_and_a_unit),
        TEST(small_percentages_keep_a_decimal),
        TEST(durations_are_read_as_people_type_them),
        TEST(doubtful_durations_are_refused),
        TEST(sizes_tell_binary_from_decimal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
