"""What the benchmarks of `cllatency trace` share."""

import json
import tempfile
from pathlib import Path

from benchlib import execute


def device_words(device, **options):
    """The options by which the bare loop, and the programs like it, choose a device."""
    options = {"platform": device["platform"], "device": device["chip"] or device["name"],
               **options}
    if device["uuid"]:
        options["uuid"] = device["uuid"].replace("-", "").lower()
    return [f"{key}={value}" for key, value in options.items()]


def client(programs, device, name="traced-program", **options):
    return [programs.find(name), *device_words(device, **options)]


def traced(programs, command, *options, keep=None):
    """The program's standard output, and the report's one device."""
    with tempfile.TemporaryDirectory() as folder:
        path = keep or Path(folder) / "trace.json"
        output, _ = execute([programs.cllatency, "trace", "-o", path, *options, "--", *command],
                            programs.environment)
        return output, json.loads(path.read_text(encoding="utf-8"))["devices"][0]


def steady_part(device):
    return next(result for result in device["results"] if result["id"] == "trace.steady")


def figures(output):
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def loop_ns(output):
    return float(output.rsplit("loop_ns", 1)[1])
