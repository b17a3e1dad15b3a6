/* Append-only records between programs of one build: a kind, a length, and an object by its shape.
 * A record that was cut short is simply never seen. Not a file format: nothing here is promised. */
#pragma once

#include "base/text.h"
#include "model/shape.h"

struct wire_record {
    uint32_t kind;
    const char *bytes;
    size_t length;
};

void wire_append(struct text *stream, uint32_t kind, const struct shape *shape, const void *object);

/* The whole record at `*offset`, which moves past it; false if there is none yet. */
bool wire_next(const struct text *stream, size_t *offset, struct wire_record *record);

MUST_CHECK bool wire_decode(struct arena *arena, const struct wire_record *record,
                            const struct shape *shape, void *object, struct error *error);
