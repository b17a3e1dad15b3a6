/* The keys of each kind of section, with their types and defaults. */
#ifndef SIM_KEYS_H
#define SIM_KEYS_H

#include <stdbool.h>
#include <stddef.h>

struct key {
    const char *name; /* NULL ends a table. */
    size_t offset;
    bool (*parse)(const char *value, void *field);
    const char *const *words;  /* For an enum, in place of a parser. */
    const char *default_value; /* NULL leaves zero. */
};

extern const struct key driver_keys[], platform_keys[], device_keys[];

/* Indexed by enum kernel_clock, and on past its last name. Ends with NULL. */
extern const char *const kernel_clock_words[];

void keys_set_defaults(const struct key *keys, void *section);

/* Returns what is wrong, or NULL. */
const char *keys_set(const struct key *keys, void *section, const char *name, const char *value);

#endif
