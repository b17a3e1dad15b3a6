#include "compare/student.h"

#include <math.h>

/* Stirling's series, for the C library's lgamma writes to a global. */
static double log_gamma(double x)
{
    double product = 1;
    while (x < 10)
        product *= x++;
    const double inverse_square = 1 / (x * x);
    const double series =
        (1.0 / 12 -
         (1.0 / 360 - (1.0 / 1260 - inverse_square / 1680) * inverse_square) * inverse_square) /
        x;
    return (x - 0.5) * log(x) - x + 0.5 * log(2 * acos(-1)) + series - log(product);
}

static double log_beta(double a, double b)
{
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

/* The regularized incomplete beta function by its continued fraction, which converges quickly for
 * x below (a + 1) / (a + b + 2). `rest` is 1 - x, given apart to keep its digits. */
static double incomplete_beta(double x, double rest, double a, double b)
{
    double fraction = 1;
    double numerators = 1;
    double denominators = 0;
    for (int step = 1; step < 2000; step++) {
        const double m = floor(step / 2.0);
        const double term = step % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                     : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
        denominators = 1 / (1 + term * denominators);
        numerators = 1 + term / numerators;
        fraction *= numerators * denominators;
        if (fabs(numerators * denominators - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log(rest) - log_beta(a, b)) / (a * fraction);
}

double student_tail(double t, double freedom)
{
    const double x = freedom / (freedom + t * t);
    if (x == 0)
        return t > 0 ? 0 : 1;
    const double rest = t * t / (freedom + t * t);
    const double a = freedom / 2;
    const double both_tails = x < (a + 1) / (a + 2.5) ? incomplete_beta(x, rest, a, 0.5)
                                                      : 1 - incomplete_beta(rest, x, 0.5, a);
    return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

/* Newton's method. The tail is convex, so from zero it closes in without overshooting. */
double student_bound(double tail, double freedom)
{
    const double log_peak = -log_beta(freedom / 2, 0.5) - 0.5 * log(freedom);
    double t = 0;
    for (int step = 0; step < 200; step++) {
        const double density = exp(log_peak - (freedom + 1) / 2 * log1p(t * t / freedom));
        const double advance = (student_tail(t, freedom) - tail) / density;
        t += advance;
        if (fabs(advance) <= 1e-7 * t)
            break;
    }
    return t;
}
