/* What a sweep and its workers say to each other. */
#pragma once

#include "model/shape.h"

enum message_kind {
    MESSAGE_JOB = 1,      /* struct job; the only one that goes to the worker */
    MESSAGE_STEP,         /* struct note: what the worker is about to do; also its sign of life */
    MESSAGE_REST,         /* struct note: it has ended a turn, and waits for its next */
    MESSAGE_SURROUNDINGS, /* struct surroundings */
    MESSAGE_INVENTORY,    /* struct inventory of one platform */
    MESSAGE_PROFILE,      /* struct profile; ends a probe */
    MESSAGE_RECORDING,    /* struct recording; ends an experiment */
    MESSAGE_ERROR,        /* struct note; ends the task and the worker */
    MESSAGE_NO_DEVICE,    /* The same, where the driver does not list the device. */
    MESSAGE_DONE,         /* struct note */
};

struct note {
    const char *text;
};

struct surroundings {
    struct properties controls;
    struct properties settings;
};

extern const struct shape note_shape;
extern const struct shape surroundings_shape;
