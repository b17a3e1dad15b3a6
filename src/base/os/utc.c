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
    if (hours > 23 || minutes > 59)
        return NAN;
    return (sign == '-' ? -60 : 60) * (60 * hours + minutes);
}

/* NaN for a date that does not exist, which timegm would carry over into another month. */
static double midnight_s(int year, int month, int day)
{
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    const time_t midnight = timegm(&date);
    if (midnight == -1 || date.tm_mon != month - 1)
        return NAN;
    return (double)midnight;
}

double utc_parse(const char *text)
{
    int year = 0;
    int month = 0;
    int day = 0;
    if (!take_digits(&text, 4, "-", &year) || !take_digits(&text, 2, "-", &month) ||
        !take_digits(&text, 2, "T ", &day))
        return NAN;

    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!take_digits(&text, 2, ":", &hour) || !take_digits(&text, 2, ":", &minute) ||
        !take_digits(&text, 2, "", &second))
        return NAN;

    /* ISO 8601 allows 24:00:00, and a leap second. */
    if (hour > 24 || minute > 59 || second > 60)
        return NAN;

    if (*text == '.' || *text == ',')
        text += 1 + strspn(text + 1, "0123456789");
    return midnight_s(year, month, day) + 3600 * hour + 60 * minute + second - offset_s(text);
}
