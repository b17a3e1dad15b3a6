"""Holds what the recorder reads of this script's stack against what Python says of it, at each
call within some of the standard library. Prints the number of stacks that were compared."""
import ctypes
import difflib
import fractions
import itertools
import sys
import textwrap
import threading

describe_stack = ctypes.CDLL(sys.argv[1]).describe_stack
ROOM = ctypes.c_size_t(1 << 16)
compared, wrong = itertools.count(), []

# Lines go far forwards and backwards, and names have one, two and four bytes for a character.
UNUSUAL = ("def größe(): return λ()\n" + "def λ(): return 𠀀()\n" + "\n" * 5000
           + "def 𠀀(): return [str(\n" + "\n" * 300 + "len(word)) for word in 'ab']\n"
           + "class Made:\n def __init__(self): größe()\n" + "for _ in range(30): Made()\n")


def compare(frame, *_):
    description = ctypes.create_string_buffer(ROOM.value)
    describe_stack(description, ROOM)
    expected = []
    while frame:
        if frame.f_lineno:
            code = frame.f_code
            expected.append(f":{frame.f_lineno} {code.co_name}\t{code.co_filename}")
        frame = frame.f_back

    next(compared)
    seen = description.value.decode().splitlines()[1:]
    if seen != expected:
        wrong.append((seen, expected))


def work():
    sys.setprofile(lambda frame, event, _: event == "c_call" and compare(sys._getframe()))
    exec(compile(UNUSUAL, "/größe/λ 𠀀.py", "exec"), {})
    list(difflib.ndiff(textwrap.wrap(__doc__, 30), textwrap.wrap(__doc__, 33)))
    sum(fractions.Fraction(1, number) for number in range(1, 20))
    sys.setprofile(None)


def read_for_ever(started):
    description = ctypes.create_string_buffer(ROOM.value)
    while True:
        describe_stack(description, ROOM)
        started.set()


work()
worker = threading.Thread(target=work)
worker.start()
worker.join()
if wrong:
    sys.exit(f"{len(wrong)} stacks differ, such as {wrong[0]}")
print(next(compared))

# The interpreter frees these threads' frames while they are being read.
for _ in range(3):
    event = threading.Event()
    threading.Thread(target=read_for_ever, args=[event], daemon=True).start()
    event.wait()
