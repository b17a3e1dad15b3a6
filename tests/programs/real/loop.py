"""What the Python programs here share. Their options are words such as steps=100."""
import sys
import time

WARM_UP_STEPS = 5


def option(key, usual=0):
    return int(dict(word.split("=", 1) for word in sys.argv[1:]).get(key, usual))


def timed_steps(usual_steps, finish):
    """Yields once for each step, and prints the time of those after the warm-up."""
    yield from range(WARM_UP_STEPS)
    finish()
    begin_ns = time.monotonic_ns()
    yield from range(option("steps", usual_steps))
    finish()
    print("loop_ns", time.monotonic_ns() - begin_ns)
