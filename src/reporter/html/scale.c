#include "reporter/html/scale.h"

#include <string.h>

#include "base/string.h"

/* Far beyond any measurement, and small enough that no arithmetic here overflows. */
#define LARGEST 1e18
#define SMALLEST 1e-9

void extent_include(struct extent *extent, double value)
{
    extent->low = fmin(extent->low, value);
    extent->high = fmax(extent->high, value);
}

static double bounded(double value)
{
    return fabs(value) >= SMALLEST ? fmax(-LARGEST, fmin(value, LARGEST)) : 0;
}

static double stretch(const struct scale *scale, double value)
{
    if (scale->spacing == SPACING_LOG)
        return log(fmax(value, SMALLEST / 10));
    return scale->spacing == SPACING_SIGNED_LOG ? asinh(value / scale->knee) : value;
}

double scale_place(const struct scale *scale, double value)
{
    const double low = stretch(scale, scale->low);
    return fmin(1, fmax(0, (stretch(scale, value) - low) / (stretch(scale, scale->high) - low)));
}

double scale_value_at(const struct scale *scale, double place)
{
    const double low = stretch(scale, scale->low);
    const double stretched = low + place * (stretch(scale, scale->high) - low);
    if (scale->spacing == SPACING_LOG)
        return exp(stretched);
    return scale->spacing == SPACING_SIGNED_LOG ? sinh(stretched) * scale->knee : stretched;
}

struct scale scale_from_zero(struct extent extent, enum quantity quantity)
{
    const double low = fmin(bounded(extent.low), 0);
    const double high = fmax(bounded(extent.high), 0);
    return (struct scale){low, high > low ? high : 1, quantity};
}

struct scale scale_around(struct extent extent, double typical, enum quantity quantity)
{
    struct scale scale = {bounded(extent.low), bounded(extent.high), quantity};
    const double size = fmax(fabs(scale.low), fabs(scale.high));
    if (scale.high - scale.low <= size * 1e-3) {
        const double margin = size > 0 ? size / 10 : 1;
        return (struct scale){scale.low - margin, scale.high + margin, quantity};
    }
    const double knee = fmax(fabs(bounded(typical)) / 2, quantity == QUANTITY_SHARE ? 0.01 : 10);
    if (scale.low > 0 && scale.high > 5 * scale.low) {
        scale.spacing = SPACING_LOG;
    } else if (scale.low <= 0 && size > 40 * knee) {
        scale.spacing = SPACING_SIGNED_LOG;
        scale.knee = knee;
    }
    const double low = scale_value_at(&scale, -0.04);
    scale.high = scale_value_at(&scale, 1.04);
    scale.low = low;
    return scale;
}

const char *scale_remark(const struct scale *scale)
{
    static const char *const remarks[] = {"", ", log scale", ", log scale away from zero"};
    return remarks[scale->spacing];
}

/* False once there are too many. */
static bool add_tick(const struct scale *scale, struct ticks *ticks, double value)
{
    const double place = scale_place(scale, value);
    const bool is_inside = place > 0 && place < 1;
    if (!is_inside && fabs(value - scale_value_at(scale, place)) > fabs(value) * 1e-9)
        return true;
    TRY(ticks->count < MOST_TICKS);
    ticks->values[ticks->count++] = value;
    return true;
}

static bool try_step(const struct scale *scale, double step, struct ticks *ticks)
{
    ticks->count = 0;
    for (int i = 0; i <= MOST_TICKS + 1; i++)
        TRY(add_tick(scale, ticks, (floor(scale->low / step) + i) * step));
    return true;
}

static struct ticks linear_ticks(const struct scale *scale)
{
    static const double multiples[] = {1, 2, 5, 10, 20};
    const double rough = pow(10, floor(log10((scale->high - scale->low) / MOST_TICKS)));
    const double power = scale->quantity == QUANTITY_COUNT ? fmax(rough, 1) : rough;
    struct ticks ticks = {0};
    for (size_t i = 0; i < COUNT_OF(multiples); i++)
        if (try_step(scale, multiples[i] * power, &ticks))
            break;
    return ticks;
}

struct log_steps {
    double multiples[3];
    int decades;
};

static bool try_log_steps(const struct scale *scale, const struct log_steps *steps,
                          struct ticks *ticks)
{
    const bool is_signed = scale->spacing == SPACING_SIGNED_LOG;
    const double size = fmax(fabs(scale->low), fabs(scale->high));
    const double smallest = is_signed ? fmax(scale->knee * 3, 0) : scale->low;
    ticks->count = 0;
    TRY(!is_signed || add_tick(scale, ticks, 0));
    for (int exponent = (int)floor(log10(smallest)); pow(10, exponent) <= size; exponent++) {
        for (size_t i = 0; exponent % steps->decades == 0 && i < COUNT_OF(steps->multiples); i++) {
            const double value = steps->multiples[i] * pow(10, exponent);
            TRY(value < smallest || add_tick(scale, ticks, value));
            TRY(value < smallest || !is_signed || add_tick(scale, ticks, -value));
        }
    }
    return true;
}

struct ticks scale_ticks(const struct scale *scale)
{
    static const struct log_steps choices[] = {{{1, 2, 5}, 1}, {{1, 3}, 1}, {{1}, 1},
                                               {{1}, 2},       {{1}, 3},    {{1}, 9}};
    if (scale->spacing == SPACING_LINEAR)
        return linear_ticks(scale);
    struct ticks ticks = {0};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (try_log_steps(scale, &choices[i], &ticks))
            break;
    return ticks;
}

static struct number_text trimmed(double value, const char *unit)
{
    struct number_text digits = number_fixed(value, 4);
    size_t length = strlen(digits.text);
    while (!strchr(digits.text, 'e') && length > 1 && digits.text[length - 1] == '0')
        length--;
    length -= digits.text[length - 1] == '.';
    struct number_text label;
    string_format(label.text, sizeof label.text, "%.*s%s", (int)length, digits.text, unit);
    return label;
}

struct number_text scale_label(const struct scale *scale, double value)
{
    if (value == 0)
        return (struct number_text){"0"};
    if (scale->quantity == QUANTITY_SHARE)
        return trimmed(value * 100, "%");
    if (scale->quantity == QUANTITY_COUNT)
        return value >= 1e6   ? trimmed(value / 1e6, "M")
               : value >= 1e4 ? trimmed(value / 1e3, "k")
                              : trimmed(value, "");
    const double size =
        scale->spacing == SPACING_LINEAR ? fmax(fabs(scale->low), fabs(scale->high)) : value;
    const struct number_text sample = number_duration(size);
    const char *unit = strchr(sample.text, ' ');
    return trimmed(value / number_duration_unit(size), unit ? unit : "");
}
