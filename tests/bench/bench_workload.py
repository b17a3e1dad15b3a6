#!/usr/bin/env python3
"""How close the player comes to a bare loop, to a traced program, and to its own C file."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import benchlib
import corpus
from benchlib import ROOT, execute, print_figure
from tracelib import client

EXAMPLES = ROOT / "docs/examples/workloads"
SAMPLE_NS = 2000000


@contextlib.contextmanager
def workload_file(**workload):
    """It may use empty.cl, which has the bare loop's kernel."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "empty.cl").write_text("kernel void empty(void) {}\n")
        path = Path(folder) / "loop.json"
        path.write_text(json.dumps({"format": "cllatency-workload", "format_version": 1,
                                    **workload}))
        yield path


def empty_launches(count):
    launch = {"launch": "empty", "global": [1], "local": [1]}
    return workload_file(kernels={"empty": {"file": "empty.cl"}},
                         steps=[{"repeat": count, "steps": [launch]}, {"finish": True}])


def beside(programs, device, path, other, rounds):
    """The process medians of the player and of `other`, as a list for each round."""
    sides = [lambda: corpus.play(programs, device, path)["process_medians"],
             lambda: [other() for _ in range(corpus.PLAYING_PROCESSES)]]
    return benchlib.alternate(sides, rounds)


def quickest_ratio(top, bottom):
    """A shared host is often a third slower for a while, which the quickest processes escape."""
    return f"of the quickest processes {min(map(min, top)) / min(map(min, bottom)):.3f}"


def player(programs, device, options):
    brief = {"experiments": "sync", "sync.batches": 1, "sync.wait_samples": 1}
    for count, result in (1, "sync.each"), (10, "sync.every_10"), (100, "sync.every_100"):
        def bare(count=count, result=result):
            return programs.bare(device, brief)[result] * count

        with empty_launches(count) as path:
            played, looped = beside(programs, device, path, bare, options.rounds)
        ratio = benchlib.with_interval(benchlib.ratio, played, looped)
        step_ns = (benchlib.middle(played) - benchlib.middle(looped)) / (count + 1)
        print_figure(f"player over bare loop, a wait after {count}",
                     f"{benchlib.spell(ratio)}, {step_ns:+.0f} ns a step; "
                     f"{quickest_ratio(played, looped)}", "2% or 100 ns",
                     benchlib.on_gpu(device, abs(ratio[0] - 1) <= 0.02 or abs(step_ns) <= 100))


def c_file(programs, device, options):
    for path in sorted(EXAMPLES.glob("*.json")):
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder) / "loop"
            execute([programs.cllatency, "report", path, "-o", f"{program}.c"])
            execute(["cc", "-O2", "-pthread", "-o", program, f"{program}.c", "-lOpenCL"])

            def compiled(program=program):
                output, _ = execute([program, device["chip"] or device["name"]],
                                    programs.environment)
                return float(re.search(r"median (\S+) us", output)[1]) * 1000

            played, written = beside(programs, device, path, compiled, options.rounds)
        ratio = benchlib.with_interval(benchlib.ratio, written, played)
        print_figure(f"C file over player, {path.stem}",
                     f"{benchlib.spell(ratio)}; {quickest_ratio(written, played)}", "within 5%",
                     benchlib.on_gpu(device, abs(ratio[0] - 1) <= 0.05))


def judge_program(name, rounds):
    """The played time's error as a share of the untraced time, and whether most traces warned."""
    ratio = corpus.over_untraced(rounds, lambda run: run["played_ns"])
    warnings = sum(run["full"]["warns"] for run in rounds)
    print_figure(f"{name}: played over untraced",
                 f"{benchlib.spell(ratio, '.2f')}; {warnings} of {len(rounds)} traces warn")
    return abs(ratio[0] - 1), 2 * warnings > len(rounds)


def traces(programs, device, options):
    verdicts = [judge_program(*program) for program in corpus.runs(programs, device, options)]
    near = sum(error <= 0.1 for error, _ in verdicts)
    unsaid = sum(error > 0.25 and not warns for error, warns in verdicts)
    print_figure("played within 10% of the untraced program", f"{near} of {len(verdicts)}",
                 "four in five", benchlib.on_gpu(device, near >= 0.8 * len(verdicts)))
    print_figure("over 25% off without saying so", unsaid, "none",
                 benchlib.on_gpu(device, unsaid == 0))


def faults(programs, device, _options):
    """The slow driver delays launches alone, which a loop of transfers does not meet."""
    environment = {**os.environ, "LD_PRELOAD": str(programs.find("libslow-driver.so"))}
    transfers = workload_file(buffers={"x": "4KiB"},
                              steps=[{"write": "x"}, {"read": "x", "blocking": True}])
    for name, workload, expected in ("launches", empty_launches(1), 1), ("transfers", transfers, 0):
        with workload as path:
            status = subprocess.run(
                [programs.cllatency, "ab", "-d", device["id"], "--workload", path,
                 "--a", "SLOW_DRIVER_ENQUEUE_NS=0", "--b", "SLOW_DRIVER_ENQUEUE_NS=20000"],
                env=environment, capture_output=True, check=False).returncode
        print_figure(f"exit status of ab on {name}, with 20 us more in a launch", status,
                     str(expected), status == expected)


def search_seconds(programs, device, commands):
    """The search is a small part of a trace's analysis, so a profiler has to pick it out."""
    loop = client(programs, device, scenario="timed", launches=commands, every=100)
    with tempfile.TemporaryDirectory() as folder:
        profile = Path(folder) / "perf.data"
        execute(["perf", "record", "--no-inherit", "--event", "cpu-clock", "--count", SAMPLE_NS,
                 "--call-graph", "dwarf", "--output", profile, "--", programs.cllatency, "trace",
                 "--budget", 0, "--", *loop], programs.environment)
        stacks, _ = execute(["perf", "script", "--no-inline", "--fields", "ip,sym", "-i", profile])
    return stacks.count(" loop_find\n") * SAMPLE_NS / 1e9


def search(build):
    print("\nA simulated device")
    if not shutil.which("perf"):
        print_figure("perf", "not installed")
        return

    with benchlib.simulated_device(build, 100) as (programs, device):
        small, large = (search_seconds(programs, device, count) for count in (500000, 2000000))

    print_figure("finding the loop in 2,000,000 commands", f"{large:.2f} s", "5 at most",
                 0 < large <= 5)
    growth = benchlib.ratio(large, small)
    print_figure("that over the time for a quarter of them", f"{growth:.1f}", "5 at most",
                 growth <= 5)


def main():
    parser = benchlib.parser(__doc__, {"player": player, "c_file": c_file, "traces": traces,
                                       "faults": faults, "search": search})
    parser.add_argument("--rounds", type=benchlib.positive, default=5,
                        help="of player and c_file")
    corpus.add_options(parser)
    options = parser.parse_args()

    programs = benchlib.Programs(options.build)
    on_devices = [part for part in options.parts if part is not search]
    for device in programs.devices(options.device) if on_devices else []:
        benchlib.print_device(device)
        for part in on_devices:
            part(programs, device, options)
    if search in options.parts:
        search(options.build)


if __name__ == "__main__":
    main()
