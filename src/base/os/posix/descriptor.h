/* File descriptors, with interrupted calls repeated. Failures leave their cause in errno. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

/* Appends what one read gives, and returns as read does. */
ssize_t descriptor_read_some(int descriptor, struct text *content);
bool descriptor_write_all(int descriptor, const void *bytes, size_t length);

/* For descriptors whose closing can lose nothing. Sets it to -1. */
void descriptor_close(int *descriptor);
