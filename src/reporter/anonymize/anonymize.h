/* Makes a report or a comparison fit to be posted.
 *
 * Nothing here searches for what is private. Each text field has a rule, which keeps what is known
 * to be harmless: the words of cllatency, the driver and the system. A field without a rule is
 * replaced whole, so one that is added later cannot leak. What was replaced in a field is also
 * replaced in the sentences that repeat it, and a sentence ends where it begins to quote.
 *
 * A pseudonym is a hash under the user's secret. One user's reports therefore still match each
 * other, and nobody else can test a guess. */
#pragma once

#include "model/comparison.h"
#include "model/report.h"

enum { SECRET_BYTES = 16 };

struct secret {
    unsigned char bytes[SECRET_BYTES];
};

MUST_CHECK bool report_anonymize(struct arena *arena, const struct secret *secret,
                                 struct report *report, struct error *error);

/* What the user typed, and a comparison may repeat. */
struct given_words {
    struct strings files;
    struct strings variables; /* NAME=VALUE */
    struct strings patterns;  /* Of devices and results. */
};

MUST_CHECK bool comparison_anonymize(struct arena *arena, const struct secret *secret,
                                     struct comparison *comparison, const struct given_words *given,
                                     struct error *error);

bool report_is_anonymized(const struct report *report);
