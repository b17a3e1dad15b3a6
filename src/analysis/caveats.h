/* Drivers whose stamps pass the audit, but are known from their sources to mean something else. */
#pragma once

#include "model/identity.h"

struct stamp_caveat {
    const char *note;    /* NULL where nothing is known against the driver. */
    bool bends_dispatch; /* From QUEUED or SUBMIT to START or END. */
    bool bends_gaps;     /* From one command's stamp to another's. */
};

struct stamp_caveat stamp_caveat_of(const struct identity *identity,
                                    const struct capabilities *capabilities);
