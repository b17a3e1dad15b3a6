#pragma once

#include "base/list.h"
#include "base/text.h"

#define ACCENTED "caf\xc3\xa9 \xe6\x97\xa5\xe6\x9c\xac \xf0\x9f\x95\x92"

/* Counts and prints a failure, and gives the condition back. */
bool expect_at(bool holds, const char *condition, const char *file, int line);
#define EXPECT(condition) expect_at(condition, #condition, __FILE__, __LINE__)

void test_adapter(void);
void test_child(struct arena *arena);
void test_file(struct arena *arena);
void test_machine(struct arena *arena);

/* What this program does when test_child has started it. */
int act_as_child(struct arena *arena, const char *role);
