/* Makes a list of parameters, and one of arguments, from up to ten types. */
#pragma once

#define PARAMETERS_OF(...) (FOR_COUNT(EACH_, __VA_ARGS__)(AS_PARAMETER, __VA_ARGS__))
#define ARGUMENTS_OF(...) (FOR_COUNT(EACH_, __VA_ARGS__)(AS_ARGUMENT, __VA_ARGS__))

#define AS_PARAMETER(type, name) type name
#define AS_ARGUMENT(type, name) name

#define FOR_COUNT(prefix, ...) ELEVENTH(prefix, __VA_ARGS__, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define ELEVENTH(prefix, a, b, c, d, e, f, g, h, i, j, count, ...) prefix##count

#define EACH_1(AS, type) AS(type, last)
#define EACH_2(AS, type, ...) AS(type, b), EACH_1(AS, __VA_ARGS__)
#define EACH_3(AS, type, ...) AS(type, c), EACH_2(AS, __VA_ARGS__)
#define EACH_4(AS, type, ...) AS(type, d), EACH_3(AS, __VA_ARGS__)
#define EACH_5(AS, type, ...) AS(type, e), EACH_4(AS, __VA_ARGS__)
#define EACH_6(AS, type, ...) AS(type, f), EACH_5(AS, __VA_ARGS__)
#define EACH_7(AS, type, ...) AS(type, g), EACH_6(AS, __VA_ARGS__)
#define EACH_8(AS, type, ...) AS(type, h), EACH_7(AS, __VA_ARGS__)
#define EACH_9(AS, type, ...) AS(type, i), EACH_8(AS, __VA_ARGS__)
#define EACH_10(AS, type, ...) AS(type, j), EACH_9(AS, __VA_ARGS__)
