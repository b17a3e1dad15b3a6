#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/string.h"

void error_set(struct error *error, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    string_vformat(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->kind = kind;
}

void error_prefix(struct error *error, const char *format, ...)
{
    char context[1024];
    va_list arguments;
    va_start(arguments, format);
    string_vformat(context, sizeof context, format, arguments);
    va_end(arguments);

    const struct error cause = *error;
    error_set(error, cause.kind, "%s: %s", context, cause.message);
}
