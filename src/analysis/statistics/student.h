/* Student's t distribution, for any positive degrees of freedom. */
#pragma once

/* The probability of a value above `t`. */
double student_survival(double t, double degrees_of_freedom);

/* The value that is exceeded with probability `alpha`, which is at most a half. */
double student_critical_value(double alpha, double degrees_of_freedom);
