/* The records that go through a worker's pipe and into the tracer's spool. A record is a kind, a
 * length, and one object, written field by field as its shape (model/shape.h) lists them. Records
 * are only appended, so one that a crash has cut short is simply never seen.
 *
 * Both ends come from one build. This is no file format, and any release may change it. */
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

/* What a sweep and its workers say to each other, and the object that each message carries. */
enum message_kind {
    MESSAGE_JOB = 1,      /* struct job; the only one that goes to the worker */
    MESSAGE_STEP,         /* struct note: what the worker is about to do; also its heartbeat */
    MESSAGE_YIELD,        /* struct note: it has ended a turn, and waits for its next */
    MESSAGE_SURROUNDINGS, /* struct surroundings */
    MESSAGE_INVENTORY,    /* struct inventory of one platform */
    MESSAGE_PROFILE,      /* struct profile; ends a probe */
    MESSAGE_RECORDING,    /* struct recording; ends an experiment */
    MESSAGE_ERROR,        /* struct note; ends the task and the worker */
    MESSAGE_NO_DEVICE,    /* The same, where the driver does not list the device. */
    MESSAGE_MISTAKE,      /* The same, where what the user gave is at fault. */
    MESSAGE_DONE,         /* struct note */
};

struct note {
    const char *text;
};

/* What a worker finds out about the host before it measures. */
struct surroundings {
    struct properties controls;
    struct properties settings;
};

extern const struct shape note_shape;
extern const struct shape surroundings_shape;
