/* Chooses the values at which an axis is labelled, and words them. */
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/chart/chart.h"

/* As shares of the narrowest axis. A point's own label, above it, takes the second. */
#define CHARACTER_WIDTH 0.032
#define NARROWEST_LABEL 0.18

static void add_tick(const struct scale *scale, struct ticks *ticks, double value)
{
    const double place = scale_place(scale, value);
    const bool is_inside = place > 0 && place < 1;

    /* What lies beyond an end is placed on it too, so the value has to decide. */
    if (!is_inside && fabs(value - scale_value_at(scale, place)) > fabs(value) * 1e-9)
        return;

    if (ticks->count < MOST_TICKS)
        ticks->values[ticks->count++] = value;
    else
        ticks->overflowed = true;
}

static struct ticks linear_ticks(const struct scale *scale)
{
    static const double multiples[] = {1, 2, 5, 10, 20};
    const double rough = pow(10, floor(log10((scale->high - scale->low) / MOST_TICKS)));
    const double power = scale->quantity == QUANTITY_COUNT ? fmax(rough, 1) : rough;
    struct ticks ticks = {.overflowed = true};

    for (size_t choice = 0; choice < COUNT_OF(multiples) && ticks.overflowed; choice++) {
        const double step = multiples[choice] * power;

        ticks = (struct ticks){0};
        for (int i = 0; i <= MOST_TICKS + 1; i++)
            add_tick(scale, &ticks, (floor(scale->low / step) + i) * step);
    }
    return ticks;
}

/* These multiples of every power of ten whose exponent is divisible by `decades`. */
struct log_steps {
    double multiples[3];
    int decades;
};

static struct ticks log_ticks(const struct scale *scale, const struct log_steps *steps)
{
    const bool is_signed = scale->spacing == SPACING_SIGNED_LOG;
    const double smallest = is_signed ? scale->knee * 3 : scale->low;
    const double largest = fmax(fabs(scale->low), fabs(scale->high));
    struct ticks ticks = {0};

    if (is_signed)
        add_tick(scale, &ticks, 0);

    for (int exponent = (int)floor(log10(smallest)); pow(10, exponent) <= largest; exponent++) {
        for (size_t i = 0; i < COUNT_OF(steps->multiples); i++) {
            const double value = steps->multiples[i] * pow(10, exponent);
            if (exponent % steps->decades != 0 || value < smallest)
                continue;

            add_tick(scale, &ticks, value);
            if (is_signed)
                add_tick(scale, &ticks, -value);
        }
    }
    return ticks;
}

/* "×1" first, and then the roundest factors that have room beside those already chosen. */
static struct ticks factor_ticks(const struct scale *scale)
{
    static const double factors[] = {1,   10,  0.1, 2,   0.5,  100, 0.01, 5,
                                     0.2, 1.5, 1.2, 0.8, 1000, 3,   1.05, 0.95};
    struct ticks ticks = {0};

    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        const double place = scale_place(scale, factors[i]);

        bool has_room = true;
        for (size_t taken = 0; taken < ticks.count; taken++)
            has_room &= fabs(place - scale_place(scale, ticks.values[taken])) > 0.13;
        if (has_room)
            add_tick(scale, &ticks, factors[i]);
    }
    return ticks;
}

struct ticks ticks_of(const struct scale *scale)
{
    static const struct log_steps choices[] = {{{1, 2, 5}, 1}, {{1, 3}, 1}, {{1}, 1},
                                               {{1}, 2},       {{1}, 3},    {{1}, 9}};

    if (scale->quantity == QUANTITY_FACTOR)
        return factor_ticks(scale);
    if (scale->spacing == SPACING_LINEAR)
        return linear_ticks(scale);

    struct ticks ticks = {.overflowed = true};
    for (size_t i = 0; i < COUNT_OF(choices) && ticks.overflowed; i++)
        ticks = log_ticks(scale, &choices[i]);
    return ticks;
}

static double label_width(const struct scale *scale, double value)
{
    const size_t characters = utf8_width(tick_label(scale, value).text);
    return fmax((double)characters * CHARACTER_WIDTH, NARROWEST_LABEL);
}

static bool labels_touch(const struct scale *scale, double left, double right)
{
    const double distance = fabs(scale_place(scale, left) - scale_place(scale, right));
    return distance < (label_width(scale, left) + label_width(scale, right)) / 2;
}

struct ticks ticks_at(const struct scale *scale, const struct numbers *values)
{
    struct ticks ticks = {0};
    FOR_EACH (const double, value, values) {
        bool is_new = true;
        for (size_t i = 0; i < ticks.count; i++) {
            if (*value == ticks.values[i])
                is_new = false;
            else if (labels_touch(scale, *value, ticks.values[i]))
                ticks.overflowed = true;
        }

        if (is_new)
            add_tick(scale, &ticks, *value);
    }
    return ticks;
}

static struct number_text without_trailing_zeros(double value, const char *unit)
{
    struct number_text digits = number_fixed(value, 4);
    size_t length = strlen(digits.text);

    /* The zeros of an exponent count. */
    while (!strchr(digits.text, 'e') && length > 1 && digits.text[length - 1] == '0')
        length--;
    if (digits.text[length - 1] == '.')
        length--;

    digits.text[length] = '\0';
    return number_with_unit(digits, unit);
}

static struct number_text time_label(const struct scale *scale, double time_ns)
{
    /* On a linear axis all labels share the unit of the largest. */
    const double largest_ns = fmax(fabs(scale->low), fabs(scale->high));
    const struct unit unit =
        number_duration_unit(scale->spacing == SPACING_LINEAR ? largest_ns : time_ns);

    return without_trailing_zeros(time_ns / unit.factor, unit.name);
}

/* Round ticks are decimal, and sizes that were measured mostly binary. */
static struct number_text size_label(double bytes)
{
    if (fmod(bytes, 1e6) == 0)
        return without_trailing_zeros(bytes / 1e6, " MB");
    if (fmod(bytes, 1e3) == 0)
        return without_trailing_zeros(bytes / 1e3, " kB");
    if (fmod(bytes, 1024) == 0)
        return number_size(bytes);
    return without_trailing_zeros(bytes, " B");
}

static struct number_text factor_label(double factor)
{
    struct number_text label;
    string_format(label.text, sizeof label.text, "×%s", without_trailing_zeros(factor, "").text);
    return label;
}

struct number_text tick_label(const struct scale *scale, double value)
{
    if (value == 0)
        return (struct number_text){"0"};
    if (scale->quantity == QUANTITY_TIME)
        return time_label(scale, value);
    if (scale->quantity == QUANTITY_SHARE)
        return without_trailing_zeros(value * 100, "%");
    if (scale->quantity == QUANTITY_SIZE)
        return size_label(value);
    if (scale->quantity == QUANTITY_FACTOR)
        return factor_label(value);

    if (value >= 1e6 && fmod(value, 1e5) == 0)
        return without_trailing_zeros(value / 1e6, "M");
    if (value >= 1e4 && fmod(value, 1e3) == 0)
        return without_trailing_zeros(value / 1e3, "k");
    return without_trailing_zeros(value, "");
}
