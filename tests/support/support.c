#include "support.h"

int fixture_create(void **state)
{
    *state = calloc(1, sizeof(struct fixture));
    return *state ? 0 : -1;
}

int fixture_destroy(void **state)
{
    arena_release(arena_of(state));
    free(*state);
    return 0;
}

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (isnan(expected) ? isnan(actual) : fabs(actual - expected) <= tolerance)
        return;
    print_error("%.17g is not %.17g\n", actual, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" lacks \"%s\"\n", text ? text : "(null)", part);
    _fail(file, line);
}

void give_up(const char *condition, const char *file, int line)
{
    print_error("%s is false\n", condition);
    _fail(file, line);
    abort();
}

size_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + 1;
    return (size_t)((*seed >> 32) * bound >> 32);
}

static double random_uniform(uint64_t *seed)
{
    return ((double)random_below(seed, 1000000) + 0.5) / 1e6;
}

double random_normal(uint64_t *seed)
{
    const double radius = sqrt(-2 * log(random_uniform(seed)));
    return radius * cos(2 * acos(-1) * random_uniform(seed));
}
