/* Dates and times as ISO 8601 text. */
#include "base/os/clock.h"

#include <math.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define timegm _mkgmtime
#define gmtime_r(time, parts) (gmtime_s(parts, time) == 0)
#endif

const char *utc_text(struct arena *arena, double unix_s)
{
    const time_t time = (time_t)unix_s;
    struct tm parts;
    char text[32];
    if (!gmtime_r(&time, &parts) || strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts) == 0)
        return "";
    return arena_copy(arena, text);
}

const char *utc_now(struct arena *arena)
{
    return utc_text(arena, (double)time(NULL));
}

/* Reads so many digits, and then one of the separators if it is there. */
static bool take_digits(const char **cursor, size_t count, const char *separators, int *value)
{
    if (strspn(*cursor, "0123456789") < count)
        return false;

    for (*value = 0; count > 0; count--)
        *value = 10 * *value + *(*cursor)++ - '0';
    if (**cursor && strchr(separators, **cursor))
        ++*cursor;
    return true;
}

/* NaN unless the text is "Z", nothing, or like "+02:00". */
static double offset_s(const char *zone)
{
    if (!*zone || strcmp(zone, "Z") == 0)
        return 0;

    const char sign = *zone++;
    int hours = 0;
    int minutes = 0;
    if (!strchr("+-", sign) || !take_digits(&zone, 2, ":", &hours))
        return NAN;
    if (*zone && (!take_digits(&zone, 2, "", &minutes) || *zone))
        return NAN;
    return (sign == '-' ? -60 : 60) * (60 * hours + minutes);
}

double utc_parse(const char *text)
{
    struct tm parts = {0};
    if (!take_digits(&text, 4, "-", &parts.tm_year) || !take_digits(&text, 2, "-", &parts.tm_mon) ||
        !take_digits(&text, 2, "T ", &parts.tm_mday) ||
        !take_digits(&text, 2, ":", &parts.tm_hour) || !take_digits(&text, 2, ":", &parts.tm_min) ||
        !take_digits(&text, 2, ".,", &parts.tm_sec))
        return NAN;

    parts.tm_year -= 1900;
    parts.tm_mon -= 1;
    const char *after_fraction = text + strspn(text, "0123456789");
    return (double)timegm(&parts) - offset_s(after_fraction);
}
