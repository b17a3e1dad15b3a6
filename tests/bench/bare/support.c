/* Options, samples and failures. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bare.h"

static char **options;

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bare-loop: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size)
{
    char *memory = calloc(count + 1, size);
    if (!memory)
        die("out of memory");
    /* Page faults are taken now. */
    for (size_t offset = 0; offset < count * size; offset += 4096)
        ((volatile char *)memory)[offset] = 0;
    return memory;
}

double *new_samples(size_t count)
{
    return allocate(count, sizeof(double));
}

static int by_value(const void *left, const void *right)
{
    const double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

void print_median(double *samples, size_t count, const char *id_format, ...)
{
    if (count > 0) {
        qsort(samples, count, sizeof *samples, by_value);
        va_list arguments;
        va_start(arguments, id_format);
        vprintf(id_format, arguments);
        va_end(arguments);
        printf(" %.3f\n", (samples[(count - 1) / 2] + samples[count / 2]) / 2);
    }
    free(samples);
}

void sleep_ns(int64_t duration_ns)
{
    struct timespec rest = {.tv_sec = duration_ns / 1000000000,
                            .tv_nsec = duration_ns % 1000000000};
    while (nanosleep(&rest, &rest) != 0)
        if (errno != EINTR)
            die("nanosleep failed");
}

void options_keep(char **arguments)
{
    options = arguments;
    for (; *arguments; arguments++)
        if (!strchr(*arguments, '='))
            die("'%s' is not KEY=VALUE; see tests/bench/README.md", *arguments);
}

const char *option_text(const char *key, const char *usual)
{
    const size_t length = strlen(key);
    for (char **word = options; *word; word++)
        if (strncmp(*word, key, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    return usual;
}

size_t option(const char *key, size_t usual)
{
    size_t items[MOST_ITEMS];
    return option_list(key, "", items) > 0 ? items[0] : usual;
}

size_t option_list(const char *key, const char *usual, size_t items[MOST_ITEMS])
{
    size_t count = 0;
    for (const char *rest = option_text(key, usual); *rest; rest += *rest == ',') {
        char *end = NULL;
        const size_t item = strtoull(rest, &end, 10);
        if (end == rest || count == MOST_ITEMS)
            die("%s takes whole numbers, and durations in nanoseconds", key);
        items[count++] = item;
        rest = strncmp(end, "ns", 2) == 0 ? end + 2 : end;
    }
    return count;
}

size_t in_turn(size_t turn, size_t variants)
{
    return (option("process", 0) + turn) % variants;
}
