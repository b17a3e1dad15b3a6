/* Turns a text into the bytes of an OpenCL C scalar or vector. */
#include "workload/workload.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/string.h"

bool scalar_type_parse(const char *name, struct scalar_type *type)
{
    static const struct scalar_type plain[] = {
        {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"int", 4},
        {"uint", 4}, {"long", 8},  {"ulong", 8}, {"float", 4},  {"double", 8},
    };
    const size_t letters = strcspn(name, "0123456789*:");
    char *end = NULL;
    const size_t width = strtoul(name + letters, &end, 10);
    const bool is_vector = width == 2 || width == 3 || width == 4 || width == 8 || width == 16;
    if ((end != name + letters && !is_vector) || !strchr("*:", *end))
        return false;

    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        if (strlen(plain[i].name) == letters && string_starts_with(name, plain[i].name)) {
            *type = plain[i];
            type->width = is_vector ? width : 1;
            type->bytes = type->component_bytes * (type->width == 3 ? 4 : type->width);
            return true;
        }
    }
    return false;
}

static bool parse_real(const char *text, size_t size, unsigned char *bytes)
{
    double value = 0;
    if (!number_parse(text, &value) || (size == sizeof(float) && fabs(value) > (double)FLT_MAX))
        return false;

    if (size == sizeof(float))
        memcpy(bytes, &(float){(float)value}, size);
    else
        memcpy(bytes, &value, size);
    return true;
}

/* In the order of bytes that every OpenCL host has, the lowest first. */
static bool parse_integer(const char *text, size_t size, bool is_signed, unsigned char *bytes)
{
    const bool is_negative = *text == '-';
    const char *digits = text + is_negative;
    char *end = NULL;
    errno = 0;
    const uint64_t magnitude = strtoull(digits, &end, string_starts_with(digits, "0x") ? 16 : 10);
    if (*digits < '0' || *digits > '9' || *end || errno != 0)
        return false;

    const uint64_t largest = UINT64_MAX >> (64 - 8 * size + is_signed);
    if (is_negative ? !is_signed || magnitude > largest + 1 : magnitude > largest)
        return false;

    const uint64_t value = is_negative ? 0 - magnitude : magnitude;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
    return true;
}

static bool parse_component(const struct scalar_type *type, const char *text, unsigned char *bytes)
{
    if (string_list_has("float,double", ',', type->name))
        return parse_real(text, type->component_bytes, bytes);
    return parse_integer(text, type->component_bytes, type->name[0] != 'u', bytes);
}

bool scalar_parse(const char *type_name, const char *text, struct scalar *scalar,
                  struct error *error)
{
    const char *colon = strchr(text, ':');
    struct scalar_type type;
    if (!scalar_type_parse(colon ? text : type_name, &type))
        return FAIL(error, ERROR_USAGE,
                    "its type is no number or vector that cllatency knows; if it stands for one, "
                    "say which, as in float:2.5");

    *scalar = (struct scalar){.size = type.bytes};
    const char *rest = colon ? colon + 1 : text;
    size_t count = 0;
    char item[64];
    for (; count < type.width && string_next_item(&rest, ',', item, sizeof item); count++)
        if (!parse_component(&type, item, scalar->bytes + count * type.component_bytes))
            return FAIL(error, ERROR_USAGE, "'%s' is no %s", item, type.name);

    if (rest || (count != 1 && count != type.width))
        return FAIL(error, ERROR_USAGE, "it takes one number, or one for each of %zu components",
                    type.width);

    for (; count < type.width; count++)
        memcpy(scalar->bytes + count * type.component_bytes, scalar->bytes, type.component_bytes);
    return true;
}
