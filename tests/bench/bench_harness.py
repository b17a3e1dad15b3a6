#!/usr/bin/env python3
"""What does the harness itself cost, how does it grow, and does it keep to its time budget?"""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import benchlib
from benchlib import difference, middle, print_figure, ratio, spell, with_interval

NO_LATENCY = dict.fromkeys(("enqueue", "queued_to_submit", "submit_to_start", "start_to_end",
                            "transfer", "completion", "gap"), 0)
VERY_SLOW = {"submit_to_start": 10_000_000, "vendor_id": 0x10DE, "out_of_order": 1}


@contextlib.contextmanager
def simulated(options, settings):
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ,
                       **benchlib.simulated_driver(options.build, Path(folder), settings)}
        environment.pop("OCL_ICD_FILENAMES", None)
        programs = benchlib.Programs(options.build, environment)
        yield programs, programs.devices([], simulated=True)[0]


def own_cost(options):
    print("\nSimulated device with no latency: cllatency's median less the bare loop's")
    with simulated(options, NO_LATENCY) as (programs, device):
        results, (tool, bare) = benchlib.take_turns(
            programs, device, ["-e", "launch,sync,observer", "--processes", 3], options.rounds, 1)
    for name, result in results.items():
        if result["clock"] == "host":
            extra = with_interval(difference, tool[name], bare[name])
            print_figure(name, f"{spell(extra, '+.0f')} ns on {middle(bare[name]):.0f}",
                         "100 ns", extra[0] <= 100)


def time_and_memory(command, environment):
    """The wall time in seconds, and the peak of the largest process in MiB."""
    begin = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], env=environment,
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        complaints = child.stderr.read().decode(errors="replace")
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"cllatency exited with {child.returncode}: {complaints[-2000:]}")
    return time.perf_counter() - begin, usage.ru_maxrss / 1024


def print_growth(programs, device, samples, rounds):
    counts = (samples, 10 * samples)
    seconds, mebibytes = ({count: [] for count in counts} for _ in range(2))
    for _ in range(rounds):
        for count in counts:
            command = programs.run_command(device, "-e", "launch", "--processes", 2,
                                           "--samples", count, "-o", "-")
            elapsed, peak = time_and_memory(command, programs.environment)
            seconds[count].append([elapsed])
            mebibytes[count].append([peak])
    for what, unit, figures in (("time", "s", seconds), ("memory", "MiB", mebibytes)):
        small, large = (figures[count] for count in counts)
        factor = with_interval(ratio, large, small)
        print_figure(f"{what} for {counts[1]} samples against {counts[0]}",
                     f"{middle(large):.2f} / {middle(small):.2f} {unit} = {spell(factor, '.2f')}",
                     "11", factor[0] <= 11)
    # Linux counts a child's peak from before its exec, when it was still this process.
    if middle(mebibytes[counts[0]]) <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:
        print("  The smaller peak is hidden by this script's own: raise --samples.")
    added_seconds = middle(seconds[counts[1]]) - middle(seconds[counts[0]])
    print_figure("wall time for one more sample, analysis and JSON included",
                 f"{added_seconds / (2 * 9 * samples) * 1e6:.2f} us")


def growth(options):
    print("\nSimulated device with no latency, where the harness is all that can grow")
    with simulated(options, NO_LATENCY) as (programs, device):
        print_growth(programs, device, options.samples, min(options.rounds, 3))
    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        benchlib.print_device(device)
        print_growth(programs, device, max(1, options.samples // 20), 1)


def budget(options):
    print(f"\nSimulated device that takes {VERY_SLOW['submit_to_start'] / 1e6:.0f} ms a launch")
    with simulated(options, VERY_SLOW) as (programs, device):
        begin_ns = time.monotonic_ns()
        report = programs.report(device, *(["--budget", options.budget] if options.budget else []))
        end_ns = time.monotonic_ns()
    measured = report["devices"][0]
    # The workers read the same monotonic clock, and the first recorded launch ends the probing.
    first_ns = min(int(table["host_origin"]) for table in measured["events"])
    seconds, allowed = (end_ns - first_ns) / 1e9, options.budget or 30
    print_figure("measuring time", f"{seconds:.1f} s", f"{allowed} s", seconds <= allowed)
    print_figure("listing and probing before it", f"{(first_ns - begin_ns) / 1e9:.1f} s")
    print_figure("the report says", " ".join(measured["notes"]) or "nothing", "that it shrank",
                 report["plan"]["devices"][0]["shrunk"] and bool(measured["notes"]))


def main():
    parser = benchlib.parser(__doc__, {"cost": own_cost, "growth": growth, "budget": budget})
    parser.add_argument("--rounds", type=benchlib.positive, default=7,
                        help="growth takes three at most, and one on a real device")
    parser.add_argument("--samples", type=benchlib.positive, default=40000,
                        help="the smaller count of growth on the simulated device; "
                             "a real one gets a twentieth")
    parser.add_argument("--budget", type=benchlib.positive, metavar="SECONDS",
                        help="instead of cllatency's default")
    options = parser.parse_args()
    for part in options.parts:
        part(options)


if __name__ == "__main__":
    main()
