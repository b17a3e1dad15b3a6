/* Numbers as text, the same in every locale. */
#pragma once

#include <stdbool.h>

/* Returned by value, so `number_exact(x).text` can be passed straight to a call. */
struct number_text {
    char text[40];
};

/* Text that reads back as the very same finite double. */
struct number_text number_exact(double value);
struct number_text number_fixed(double value, int decimals);

/* Any blank between the two belongs to `unit`. */
struct number_text number_with_unit(struct number_text digits, const char *unit);

/* For people: three significant digits, or "-" for NaN. */
struct number_text number_rounded(double value);
struct number_text number_duration(double nanoseconds);
struct number_text number_size(double bytes);
struct number_text number_percent(double ratio);

struct unit {
    const char *name;
    double factor;
};

/* The unit in which number_duration shows a value: its name after a blank, and its nanoseconds. */
struct unit number_duration_unit(double nanoseconds);
struct unit number_size_unit(double bytes);

/* Reads a plain decimal number and moves the cursor past it. */
bool number_scan(const char **cursor, double *value);

/* Each takes the whole string: "1000"; "0.1 ms" or "100µs"; "4KiB". */
bool number_parse(const char *string, double *value);
bool number_parse_duration(const char *string, double *nanoseconds);
bool number_parse_size(const char *string, double *bytes);
