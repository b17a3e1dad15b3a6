#include "values.h"

#include "entry_points.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int find_word(const char *const *words, const char *word)
{
    for (int i = 0; word && words[i]; i++) {
        if (strcmp(words[i], word) == 0)
            return i;
    }
    return -1;
}

static bool skip_prefix(const char **cursor, const char *prefix)
{
    if (strncmp(*cursor, prefix, strlen(prefix)) != 0)
        return false;
    *cursor += strlen(prefix);
    return true;
}

static bool take_hex(const char **cursor, int digit_count, unsigned *number)
{
    *number = 0;
    for (int i = 0; i < digit_count; i++, (*cursor)++) {
        const int digit = tolower((unsigned char)**cursor);
        if (!isxdigit(digit))
            return false;
        *number = *number * 16 + (unsigned)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

bool parse_flag(const char *value, void *flag)
{
    *(bool *)flag = strcmp(value, "1") == 0;
    return *(bool *)flag || strcmp(value, "0") == 0;
}

bool parse_integer(const char *value, void *integer)
{
    const int base = skip_prefix(&value, "0x") ? 16 : 10;
    char *end;
    errno = 0;
    const int64_t number = strtoll(value, &end, base);
    *(int64_t *)integer = number;
    return errno == 0 && end != value && *end == '\0' && number >= 0;
}

bool parse_fraction(const char *value, void *fraction)
{
    /* The host program may have chosen a locale with a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    const double number = strtod_l(value, &end, plain);
    freelocale(plain);
    *(double *)fraction = number;
    return end != value && *end == '\0' && isfinite(number) && number >= 0;
}

bool parse_positive_fraction(const char *value, void *fraction)
{
    return parse_fraction(value, fraction) && *(double *)fraction > 0;
}

bool parse_text(const char *value, void *text)
{
    struct text *out = text;
    for (out->length = 0; *value && out->length < MAX_TEXT_LENGTH; out->length++) {
        unsigned byte;
        if (!skip_prefix(&value, "\\x"))
            byte = (unsigned char)*value++;
        else if (!take_hex(&value, 2, &byte))
            return false;
        out->bytes[out->length] = (char)byte;
    }
    out->bytes[out->length] = '\0';
    return *value == '\0';
}

bool parse_uuid(const char *value, void *uuid)
{
    struct uuid *out = uuid;
    for (size_t i = 0; i < sizeof out->bytes; i++) {
        unsigned byte;
        if (!take_hex(&value, 2, &byte))
            return false;
        out->bytes[i] = (unsigned char)byte;
    }
    out->is_set = true;
    return *value == '\0';
}

bool parse_pci_address(const char *value, void *address)
{
    struct pci_address *out = address;
    out->is_set = take_hex(&value, 4, &out->domain) && skip_prefix(&value, ":") &&
                  take_hex(&value, 2, &out->bus) && skip_prefix(&value, ":") &&
                  take_hex(&value, 2, &out->device) && skip_prefix(&value, ".") &&
                  take_hex(&value, 1, &out->function);
    return out->is_set && *value == '\0';
}

static bool parse_fault_option(const char *option, struct fault *fault)
{
    if (skip_prefix(&option, "after="))
        return parse_integer(option, &fault->after);
    if (skip_prefix(&option, "process="))
        return parse_integer(option, &fault->process);
    return skip_prefix(&option, "once=") && *option && parse_text(option, &fault->once_path);
}

#define NAME_OF(call) #call,

bool parse_fault(char *value, struct fault *fault)
{
    static const char *const calls[] = {"clIcdGetPlatformIDsKHR", ENTRY_POINTS(NAME_OF) NULL};
    static const char *const actions[] = {"crash", "exit",  "exit0", "hang",
                                          "error", "print", "slow",  NULL};
    static const char blanks[] = " \t";

    char *rest;
    const int call = find_word(calls, strtok_r(value, blanks, &rest));
    const int action = find_word(actions, strtok_r(NULL, blanks, &rest));
    if (call < 0 || action < 0)
        return false;
    fault->call = calls[call];
    fault->action = (enum fault_action)action;

    for (const char *option; (option = strtok_r(NULL, blanks, &rest)) != NULL;) {
        if (!parse_fault_option(option, fault))
            return false;
    }
    return true;
}
