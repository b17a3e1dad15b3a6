/* Student's t distribution, for any positive degrees of freedom. */
#pragma once

/* The chance of a value above `t`. */
double student_tail(double t, double freedom);

/* The value above which `tail` of the distribution lies, for a tail of at most a half. */
double student_bound(double tail, double freedom);
