/* The macros and units that every file may use. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PRINTF_LIKE(pattern, first)
#endif

/* Marks a function that can fail: it returns false, having said why in a struct error or errno. */
#ifdef __GNUC__
#define MUST_CHECK __attribute__((warn_unused_result))
#else
#define MUST_CHECK
#endif

/* Passes on the failure of one such call. It is not for conditions. */
#define TRY(call)         \
    do {                  \
        if (!(call))      \
            return false; \
    } while (0)

/* For a failure that nothing can be done about. GCC overlooks a plain cast to void. */
#define IGNORE_FAILURE(call) ((void)!(call))

#define NS_PER_US 1e3
#define NS_PER_MS 1e6
#define NS_PER_S 1e9

static inline size_t at_most(size_t value, size_t most)
{
    return value < most ? value : most;
}
