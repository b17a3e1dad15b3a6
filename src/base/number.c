#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/string.h"

#define DIGITS "0123456789"

/* Whatever the locale put between the digits becomes a point. */
static struct number_text with_point(struct number_text number)
{
    char *separator = number.text + strspn(number.text, "-" DIGITS);
    const size_t length = strcspn(separator, "e" DIGITS);
    if (length > 0) {
        *separator = '.';
        memmove(separator + 1, separator + length, strlen(separator + length) + 1);
    }
    return number;
}

/* Reports are mostly integers, by the million, and printf is slow. */
static struct number_text integer_text(int64_t value)
{
    char reversed[24];
    size_t length = 0;
    for (int64_t rest = value < 0 ? -value : value; rest > 0 || length == 0; rest /= 10)
        reversed[length++] = DIGITS[rest % 10];

    struct number_text number = {"-"};
    char *next = number.text + (value < 0);
    while (length > 0)
        *next++ = reversed[--length];
    return number;
}

struct number_text number_exact(double value)
{
    if (fabs(value) <= 0x1p53 && value == floor(value))
        return integer_text((int64_t)value);

    /* The fewest digits that read back as the same value; 17 always do. */
    struct number_text number;
    for (int digits = 15; digits <= 17; digits++) {
        string_format(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return with_point(number);
}

struct number_text number_fixed(double value, int decimals)
{
    if (!isfinite(value))
        return (struct number_text){"-"};

    struct number_text number;
    string_format(number.text, sizeof number.text, fabs(value) < 1e18 ? "%.*f" : "%.*e", decimals,
                  value);
    return with_point(number);
}

struct number_text number_rounded(double value)
{
    const double size = fabs(value);
    if (size == 0 || size >= 99.95)
        return number_fixed(value, 0);
    if (size >= 9.995)
        return number_fixed(value, 1);
    return number_fixed(value, size >= 0.9995 ? 2 : 3);
}

struct number_text number_with_unit(struct number_text digits, const char *unit)
{
    const size_t length = strlen(digits.text);

    string_format(digits.text + length, sizeof digits.text - length, "%s", unit);
    return digits;
}

struct unit number_duration_unit(double nanoseconds)
{
    static const struct unit units[] = {
        {" ns", 1}, {" µs", NS_PER_US}, {" ms", NS_PER_MS}, {" s", NS_PER_S}};

    size_t chosen = 0;
    while (chosen + 1 < COUNT_OF(units) && fabs(nanoseconds) >= 999.5 * units[chosen].factor)
        chosen++;
    return units[chosen];
}

struct number_text number_duration(double nanoseconds)
{
    if (!isfinite(nanoseconds))
        return (struct number_text){"-"};

    const struct unit unit = number_duration_unit(nanoseconds);
    if (unit.factor == 1 && nanoseconds == floor(nanoseconds))
        return number_with_unit(number_fixed(nanoseconds, 0), unit.name);
    return number_with_unit(number_rounded(nanoseconds / unit.factor), unit.name);
}

struct unit number_size_unit(double bytes)
{
    static const struct unit units[] = {
        {" B", 1}, {" KiB", 0x1p10}, {" MiB", 0x1p20}, {" GiB", 0x1p30}};

    size_t chosen = 0;
    while (chosen + 1 < COUNT_OF(units) && fabs(bytes) >= units[chosen + 1].factor)
        chosen++;
    return units[chosen];
}

struct number_text number_size(double bytes)
{
    if (!isfinite(bytes))
        return (struct number_text){"-"};

    const struct unit unit = number_size_unit(bytes);
    const double count = bytes / unit.factor;
    if (count == floor(count))
        return number_with_unit(number_fixed(count, 0), unit.name);
    return number_with_unit(number_rounded(count), unit.name);
}

struct number_text number_percent(double ratio)
{
    if (!isfinite(ratio))
        return (struct number_text){"-"};

    const int decimals = ratio != 0 && fabs(ratio) < 0.0995 ? 1 : 0;
    return number_with_unit(number_fixed(ratio * 100, decimals), "%");
}

bool number_scan(const char **cursor, double *value)
{
    const char *whole = *cursor + (**cursor == '-' || **cursor == '+');
    const size_t whole_digits = strspn(whole, DIGITS);
    const char *fraction = whole + whole_digits + (whole[whole_digits] == '.');
    const size_t fraction_digits = strspn(fraction, DIGITS);
    const char *end = fraction + fraction_digits;
    if (whole_digits + fraction_digits == 0 || whole_digits + fraction_digits > 40)
        return false;

    long exponent = 0;
    if (*end == 'e' || *end == 'E') {
        char *exponent_end = NULL;
        exponent = strtol(end + 1, &exponent_end, 10);
        if (!strchr("+-" DIGITS, end[1]) || exponent_end == end + 1 || exponent > 400 ||
            exponent < -400)
            return false;
        end = exponent_end;
    }

    /* strtod takes its decimal point from the locale, so it is given the number without one. */
    char plain[64];
    string_format(plain, sizeof plain, "%s%.*s%.*se%ld", **cursor == '-' ? "-" : "",
                  (int)whole_digits, whole, (int)fraction_digits, fraction,
                  exponent - (long)fraction_digits);

    *value = strtod(plain, NULL);
    *cursor = end;
    return isfinite(*value);
}

bool number_parse(const char *string, double *value)
{
    return number_scan(&string, value) && *string == '\0';
}

static bool parse_with_unit(const char *string, const struct unit *units, size_t count,
                            double *value)
{
    if (!number_scan(&string, value))
        return false;

    string += strspn(string, " ");
    for (size_t i = 0; i < count; i++) {
        if (string_equal_any_case(string, units[i].name)) {
            *value = round(*value * units[i].factor);
            return true;
        }
    }

    return false;
}

bool number_parse_duration(const char *string, double *nanoseconds)
{
    /* The micro sign and the Greek letter look alike, and keyboards give either. */
    static const struct unit units[] = {{"ns", 1},
                                        {"us", NS_PER_US},
                                        {"\xC2\xB5s", NS_PER_US},
                                        {"\xCE\xBCs", NS_PER_US},
                                        {"ms", NS_PER_MS},
                                        {"s", NS_PER_S},
                                        {"m", 60 * NS_PER_S},
                                        {"min", 60 * NS_PER_S},
                                        {"h", 3600 * NS_PER_S}};
    return parse_with_unit(string, units, COUNT_OF(units), nanoseconds);
}

bool number_parse_size(const char *string, double *bytes)
{
    static const struct unit units[] = {{"", 1},         {"B", 1},        {"KiB", 0x1p10},
                                        {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"kB", 1e3},
                                        {"MB", 1e6},     {"GB", 1e9}};
    return parse_with_unit(string, units, COUNT_OF(units), bytes);
}
