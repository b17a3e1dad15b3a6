/* What every suite needs: cmocka, a fixture, and assertions that are exact about numbers. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/arena.h"

struct fixture {
    struct arena arena;
    struct error error;
};

int fixture_create(void **state);
int fixture_destroy(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, fixture_create, fixture_destroy)

static inline struct arena *arena_of(void **state)
{
    return &((struct fixture *)*state)->arena;
}

static inline struct error *error_of(void **state)
{
    return &((struct fixture *)*state)->error;
}

/* NaN matches only NaN. cmocka's own comparison narrows to float, and lets NaN pass. */
void check_near(double actual, double expected, double tolerance, const char *file, int line);
#define assert_near(actual, expected, tolerance) \
    check_near((double)(actual), (double)(expected), tolerance, __FILE__, __LINE__)
#define assert_exactly(actual, expected) assert_near(actual, expected, 0)

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* Unlike cmocka's assertions, this shows static analysis that the test goes no further. */
_Noreturn void give_up(const char *condition, const char *file, int line);
#define require(condition) ((condition) ? (void)0 : give_up(#condition, __FILE__, __LINE__))

/* A number below `bound`. The sequence depends on the seed alone. */
size_t random_below(uint64_t *seed, size_t bound);

/* With a mean of 0 and a standard deviation of 1. */
double random_normal(uint64_t *seed);
