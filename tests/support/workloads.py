"""What the tests of workloads share."""
import json

import harness

EXAMPLES = harness.SOURCE / "docs/examples/workloads"
FINISH = {"finish": True}

# Every kind of step, and every way to wait.
EVERYTHING = {
    "queues": [{"profiling": True}],
    "buffers": {"a": "4KiB", "a-2": 4096, "a_2": 3, "mapped": 64},
    "kernels": {"short": {"delay": "2us", "buffers": 3, "scalars": 5}, "plain": {}},
    "steps": [
        {"unmap": "mapped"},
        {"new": "a"}, {"new": "a_2", "host_ptr": "copy"},
        {"write": "a", "memory": "pinned", "event": "written"},
        {"launch": "short", "uses": ["a"], "after": ["read"], "event": "launched"},
        {"flush": True},
        {"copy": "a", "to": "a-2", "bytes": 8, "queue": 1, "after": ["launched", "written"]},
        {"fill": "a_2", "queue": 1},
        {"barrier": True, "queue": 1},
        {"marker": True, "queue": 1, "event": "marked"},
        {"flush": True, "queue": 1},
        {"wait": "marked", "by": "polling", "every": "1us"},
        {"wait": "marked", "by": "polling"},
        {"repeat": 2, "steps": [{"repeat": 2, "steps": [{"launch": "plain", "global": [64]}]}]},
        {"query": 0x102B}, {"host": "3us"}, {"sleep": "1us"},
        {"read": "a-2", "event": "read"},
        {"wait": "read", "by": "callback"},
        {"wait": "read"},
        {"map": "mapped", "blocking": True},
        FINISH]}


def workload(steps, **members):
    return {"format": "cllatency-workload", "format_version": 1, **members, "steps": steps}


def launches(*steps, **kernel):
    """Its kernel is `work`, by default a delay of 10 µs."""
    return workload(list(steps), buffers={"x": 4096},
                    kernels={"work": kernel or {"delay": "10us"}})


def launch(**keys):
    return {"launch": "work", **keys}


class Case(harness.Case):
    def save(self, content, name="loop.json"):
        text = content if isinstance(content, str) else json.dumps(content)
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def play(self, content, *arguments, status=0, **keys):
        """On a simulated device whose delay kernel is exact."""
        return self.sweep_device("--workload", self.save(content), "--samples", 20, *arguments,
                                 status=status, **{"clock": "globaltimer", **keys})
