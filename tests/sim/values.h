/* Parsers of the values in the configuration file. Each says whether the value was well formed. */
#ifndef SIM_VALUES_H
#define SIM_VALUES_H

#include "config.h"

bool parse_flag(const char *value, void *flag);                  /* bool */
bool parse_integer(const char *value, void *integer);            /* int64_t, not negative */
bool parse_fraction(const char *value, void *fraction);          /* double, not negative */
bool parse_positive_fraction(const char *value, void *fraction); /* double */
bool parse_text(const char *value, void *text);                  /* struct text */
bool parse_uuid(const char *value, void *uuid);                  /* struct uuid */
bool parse_pci_address(const char *value, void *address);        /* struct pci_address */

/* Cuts the value into words in place. */
bool parse_fault(char *value, struct fault *fault);

/* The index of a word in a list that ends with NULL, or -1. */
int find_word(const char *const *words, const char *word);

#endif
