#!/usr/bin/env python3
"""How long does each format take, in how much memory, and how large is the page?"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import benchlib
from benchlib import print_figure

FORMATS = ["text", "markdown", "json", "html", "csv", "samples-csv", "events-csv", "trace",
           "gbench"]
DEFAULT_SAMPLES = 1000
GPU_REPORT = benchlib.ROOT / "tests/data/h200-1.1.0.json"


def write_four_devices(path):
    report = json.loads(GPU_REPORT.read_text())
    device = report["devices"][0]
    # The saved report is kept small, so it is grown back to the size of a default run.
    times = max(1, DEFAULT_SAMPLES // report["plan"]["samples"])
    for result in device["results"]:
        result["samples"] = [process * times for process in result.get("samples", [])]
    device["events"] = [{**table, "process": process} for process in range(len(device["processes"]))
                        for table in device["events"] if table["process"] == 0] * times
    report["devices"] = [{**device, "id": f"gpu-{number}"} for number in range(4)]
    path.write_text(json.dumps(report))


def write_many_events(path, count):
    """The GPU's launch experiment, with its launches drawn again and again. Not a measurement."""
    report = json.loads(GPU_REPORT.read_text())
    device = report["devices"][0]
    device["simulated"] = True
    launches = next(table for table in device["events"] if table["experiment"] == "launch")
    tables = [{**launches, "process": process} for process in range(len(device["processes"]))]
    picks = random.Random(0).choices(range(len(tables[0]["start"])), k=count // len(tables))
    device["events"] = tables
    for table in tables:
        for columns in (["queued", "submit", "start", "end"],
                        ["host_begin", "host_enqueued", "host_done"]):
            firsts = table[columns[0]]
            for column in (name for name in columns if name in table):
                table[column] = [turn * 500_000 + table[column][pick] - firsts[pick]
                                 for turn, pick in enumerate(picks)]
        table.update({name: [0] * len(picks) for name in ("name", "queue") if name in table})
    for result in device["results"]:
        if result["experiment"] == "launch":
            result["samples"] = [[process[pick] for pick in picks] for process in result["samples"]]
            result["count"] = len(picks) * len(result["samples"])
    path.write_text(json.dumps(report, separators=(",", ":")))


def write_apart(writer, *arguments):
    """In another process: a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(writer, *arguments).result()


def render(program, report, form):
    """Seconds, peak MiB, and the output's size in MB."""
    output = report.with_suffix(".out")
    begin = time.perf_counter()
    with subprocess.Popen([program, "report", report, "--format", form, "-o", output]) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - begin
    if child.returncode != 0:
        sys.exit(f"cllatency report --format {form} exited with {child.returncode}")
    size = output.stat().st_size
    output.unlink()
    return seconds, usage.ru_maxrss / 1024, size / 1e6


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--events", type=benchlib.positive, default=1_000_000)
    options = parser.parse_args()
    program = benchlib.Programs(options.build).cllatency
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        print("\nA default report of four devices: the GPU's, four times over")
        write_apart(write_four_devices, report)
        seconds, _, size = sorted(render(program, report, "html") for _ in range(5))[2]
        print_figure("html, median of five", f"{seconds:.2f} s", "1 s", seconds < 1)
        print_figure("the page", f"{size:.2f} MB", "2 MB", size < 2)

        write_apart(write_many_events, report, options.events)
        size = report.stat().st_size / 1e6
        print(f"\n{options.events} events with seven samples each, in a report of {size:.0f} MB")
        for form in FORMATS:
            seconds, peak, size = render(program, report, form)
            print_figure(form, f"{seconds:.1f} s, {peak:.0f} MiB, writes {size:.2f} MB",
                         "15 s, 2 GiB" + (", 5 MB" if form == "html" else ""),
                         seconds < 15 and peak < 2048 and (form != "html" or size < 5))


if __name__ == "__main__":
    main()
