/* Student's t distribution, by way of the incomplete beta function. */
#include "analysis/statistics/statistics.h"

#include <math.h>

/* It uses Stirling's series, because the C library's lgamma writes to a global. */
static double log_gamma(double x)
{
    /* The series needs a large argument, and gamma(x + 1) is x gamma(x). */
    double product = 1;
    while (x < 10) {
        product *= x;
        x++;
    }

    const double y = 1 / (x * x);
    const double series = (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - y / 1680) * y) * y) / x;
    return (x - 0.5) * log(x) - x + 0.5 * log(2 * acos(-1)) + series - log(product);
}

static double log_beta(double a, double b)
{
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b);
}

/* A term of the incomplete beta function's continued fraction: DLMF 8.17.23. */
static double partial_numerator(int step, double x, double a, double b)
{
    const double m = floor(step / 2.0);
    if (step % 2 == 0)
        return m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
    return -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));
}

/* The regularized incomplete beta function by Lentz's method, which converges quickly for x below
 * (a + 1) / (a + b + 2). `complement` is 1 - x, given apart to keep its digits. */
static double incomplete_beta(double x, double complement, double a, double b)
{
    double fraction = 1;
    double numerator_ratio = 1;
    double denominator_ratio = 0;
    for (int step = 1; step < 2000; step++) {
        const double term = partial_numerator(step, x, a, b);
        numerator_ratio = 1 + term / numerator_ratio;
        denominator_ratio = 1 / (1 + term * denominator_ratio);

        fraction *= numerator_ratio * denominator_ratio;
        if (fabs(numerator_ratio * denominator_ratio - 1) < 1e-14)
            break;
    }

    return exp(a * log(x) + b * log(complement) - log_beta(a, b)) / (a * fraction);
}

static double two_sided_p_value(double t, double degrees_of_freedom)
{
    const double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    if (x == 0)
        return 0;

    const double complement = t * t / (degrees_of_freedom + t * t);
    const double a = degrees_of_freedom / 2;
    if (x < (a + 1) / (a + 2.5))
        return incomplete_beta(x, complement, a, 0.5);
    return 1 - incomplete_beta(complement, x, 0.5, a);
}

double student_survival(double t, double degrees_of_freedom)
{
    const double one_tail = two_sided_p_value(t, degrees_of_freedom) / 2;
    return t > 0 ? one_tail : 1 - one_tail;
}

/* Newton's method. The tail is convex, so from zero it closes in without overshooting. */
double student_critical_value(double alpha, double degrees_of_freedom)
{
    const double log_peak = -log_beta(degrees_of_freedom / 2, 0.5) - 0.5 * log(degrees_of_freedom);

    double t = 0;
    for (int step = 0; step < 200; step++) {
        const double density =
            exp(log_peak - (degrees_of_freedom + 1) / 2 * log1p(t * t / degrees_of_freedom));
        const double correction = (student_survival(t, degrees_of_freedom) - alpha) / density;

        t += correction;
        if (fabs(correction) <= 1e-7 * t)
            break;
    }
    return t;
}
