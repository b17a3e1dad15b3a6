/* Saves a report that has just been measured, so that neither it nor an older one is lost. */
#pragma once

#include "model/report.h"

/* Call it before measuring. `destination` is FILE, DIR/ (which is created), "-" or NULL. */
bool saving_check(struct arena *arena, const char *destination, struct error *error);

/* An interrupted run goes to FILE.partial, as does one that measured nothing if FILE exists.
 * If writing fails, the error says where a copy was put instead. */
bool saving_save(struct arena *arena, const char *destination, struct report *report,
                 bool interrupted, struct error *error);
