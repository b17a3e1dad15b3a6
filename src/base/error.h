/* A function that can fail returns false, and says why in a struct error that its caller owns. The
 * kind decides the exit status or the library's code, and the message is for the user. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

enum error_kind {
    ERROR_NONE,
    ERROR_USAGE,
    ERROR_FILE,
    ERROR_MEMORY,
    ERROR_SYSTEM,
    ERROR_DRIVER,
    ERROR_UNSUPPORTED,
    ERROR_NO_DEVICE,
    ERROR_CANCELLED,
};

struct error {
    enum error_kind kind;
    char message[4096];
};

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Puts "context: " in front of the message. */
void error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* These set the error and give false. They are macros so that static analysis sees that. */
#define FAIL(error, kind, ...) (error_set(error, kind, __VA_ARGS__), false)
#define FAIL_IN(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, ERROR_MEMORY, "out of memory")
