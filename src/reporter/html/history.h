#pragma once

#include "reporter/html/subjects.h"

/* A device's primary results from run to run, with the changes of its driver marked. */
void history_card(struct page *page, const struct subject *subject);
