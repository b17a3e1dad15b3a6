#!/usr/bin/env python3
"""What the recorder costs a traced program, and whether it sees all that the program launches."""

import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import benchlib
import corpus
from benchlib import execute, print_figure
from tracelib import client, figures, traced


def stamped_launches(device):
    return sum(result["count"] for result in device["results"]
               if result["id"] == "trace.all-kernels.start_to_end")


def found(device):
    return [finding["id"] for finding in device["findings"] if not finding.get("minor")]


def output_when_traced(programs, command, *flags):
    """Only the program sees the drivers, which saves measuring the device after it has ended."""
    environment = dict(programs.environment or os.environ)
    own = [f"{name}={environment.pop(name)}" for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES")
           if name in environment]

    with tempfile.TemporaryDirectory() as empty:
        return execute([programs.cllatency, "trace", *flags, "--",
                        "env", "-u", "OCL_ICD_VENDORS", *own, *command],
                       {**environment, "OCL_ICD_VENDORS": f"{empty}/"})[0]


def take_turns(sides, rounds):
    """Each side's mean time for a launch, as a list for each round."""
    return [[[figures(output)["mean_ns"]] for output in outputs]
            for outputs in benchlib.alternate(sides, rounds)]


def loops(programs, device, options):
    for every in 1, 100, 1000:
        pattern = "waiting after each" if every == 1 else f"waiting after every {every}"
        yield pattern, client(programs, device, scenario="timed", launches=options.launches,
                              every=every)


def cost(programs, device, options):
    """What the default adds to a program that asks for events and reads their stamps itself."""
    for pattern, loop in loops(programs, device, options):
        times = take_turns([lambda: output_when_traced(programs, loop),
                            lambda: execute([*loop, "profile=1"], programs.environment)[0]],
                           options.rounds)
        added = benchlib.with_interval(benchlib.difference, *times)
        print_figure(f"ns added to a launch, {pattern}, over {benchlib.middle(times[1]):.0f} with "
                     "its own events", benchlib.spell(added, ".0f"), "1000 at most",
                     added[0] <= 1000)


def light(programs, device, options):
    for pattern, loop in loops(programs, device, options):
        times = take_turns([lambda: output_when_traced(programs, loop, "--light"),
                            lambda: execute(loop, programs.environment)[0]], options.rounds)
        ratio = benchlib.with_interval(benchlib.ratio, *times)
        print_figure(f"--light over untraced ({benchlib.middle(times[1]):.0f} ns), {pattern}",
                     benchlib.spell(ratio, ".2f"), "1.10 at most",
                     benchlib.on_gpu(device, ratio[0] <= 1.10))


def judge_program(device, name, rounds):
    untraced_ms = benchlib.middle(run["untraced_ns"] for run in rounds) / 1e6
    ratio = corpus.over_untraced(rounds, lambda run: run["light"]["loop_ns"])
    print_figure(f"{name}: --light over untraced ({untraced_ms:.0f} ms)",
                 benchlib.spell(ratio, ".2f"), "1.05 at most",
                 benchlib.on_gpu(device, ratio[0] <= 1.05))

    for kind in "light", "full":
        share = corpus.over_untraced(rounds, lambda run, kind=kind: run[kind]["stated_ns"])[0]
        stated = sum(not math.isnan(run[kind]["stated_ns"]) for run in rounds)
        print_figure(f"{name}: untraced time as a {kind} trace states it, over the real one",
                     f"{share:.2f}, in {stated} of {len(rounds)} traces", "0.90 to 1.10",
                     benchlib.on_gpu(device, abs(share - 1) <= 0.1))


def whole_programs(programs, device, options):
    for name, rounds in corpus.runs(programs, device, options):
        judge_program(device, name, rounds)


def own_memory(programs, device, options):
    """The peak is that of the largest among cllatency and its children."""
    loop = client(programs, device, scenario="timed", launches=2000000, every=100)
    with tempfile.TemporaryDirectory() as folder:
        command = [programs.cllatency, "trace", "-o", Path(folder) / "trace.json", "--", *loop]
        with subprocess.Popen(command, env=programs.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as tracer:
            _, status, usage = os.wait4(tracer.pid, 0)
    if status != 0:
        sys.exit("the trace of 2,000,000 commands failed")

    peak = usage.ru_maxrss * 1024 / 1e6
    print_figure("peak memory of cllatency for 2,000,000 commands", f"{peak:.0f} MB",
                 "772 at most", peak <= 772)


def memory(programs, device, options):
    loop = client(programs, device, scenario="timed", launches=options.memory_launches, every=100)
    plain = statistics.median(
        figures(execute(loop, programs.environment)[0])["peak_bytes"] for _ in range(2))
    output, report = traced(programs, loop)
    added = (figures(output)["peak_bytes"] - plain) / 1e6
    print_figure(f"peak memory added by {stamped_launches(report)} recorded launches",
                 f"{added:.1f} MB", "under 64 for a million",
                 added < 64 if stamped_launches(report) >= 1000000 else None)


def check_count(what, report, expected):
    trust = report["timestamps"]["trust"]
    print_figure(what, f"{stamped_launches(report)} launches, stamps {trust}, findings: "
                 f"{', '.join(found(report)) or 'none'}", f"{expected} launches",
                 stamped_launches(report) == expected)


def check(programs, device, _options):
    loop = client(programs, device, launches=1000)
    libraries, _ = execute(["ldd", loop[0]], programs.environment)
    print_figure("loader", os.path.realpath(re.search(r"libOpenCL\S* => (\S+)", libraries)[1]))
    _, faulty = traced(programs, loop)
    _, mended = traced(programs, [*loop, "every=1000"])
    check_count("a wait after each launch", faulty, 1000)
    check_count("one wait", mended, 1000)
    is_right = "sync_dominates" in found(faulty) and "sync_dominates" not in found(mended)
    print_figure("the fault is found, and gone once mended", is_right, "True", is_right)
    module = [programs.find("opener"), "module", programs.find("libtraced-module.so"), *loop[1:]]
    check_count("from a module that brings the loader", traced(programs, module)[1], 1000)
    check_count("four threads", traced(programs, [*loop, "scenario=threads"])[1], 4000)
    if not shutil.which("clpeak"):
        print_figure("clpeak", "not installed")
        return
    position = programs.bare(device, {"experiments": "position"})
    output, report = traced(programs, [
        "clpeak", "--kernel-latency", "-p", int(position["platform_index"]),
        "-d", int(position["device_index"])])
    check_count("clpeak 1.1, which launches 20000 times after two to warm up", report, 20002)
    samples = next(result.get("samples", [[]])[0] for result in report["results"]
                   if result["id"] == "trace.all-kernels.queued_to_start")
    samples = [sample for sample in samples[2:] if sample is not None]
    print_figure("mean QUEUED to START", f"{sum(samples) / max(len(samples), 1) / 1e3:.2f} us; "
                 f"clpeak says {output.rsplit(':', 1)[-1].strip()}")


def own_cost(build, options):
    """A driver that takes no time has no noise to hide the recorder's own work."""
    with benchlib.simulated_device(build, 0) as (programs, device):
        print("\nA simulated device without latency")
        cost(programs, device, options)


def main():
    parser = benchlib.parser(__doc__, {"check": check, "cost": cost, "light": light,
                                       "programs": whole_programs, "memory": memory,
                                       "own_memory": own_memory})
    parser.add_argument("--loader", type=Path, metavar="DIR",
                        help="use the libOpenCL.so.1 in this folder, such as CUDA's")
    parser.add_argument("--rounds", type=benchlib.positive, default=15)
    corpus.add_options(parser)
    parser.add_argument("--launches", type=benchlib.positive, default=50000,
                        help="in each process of cost and light; 1000 at least")
    parser.add_argument("--memory-launches", type=benchlib.positive, default=1000000)
    options = parser.parse_args()
    if min(options.launches, options.memory_launches) < 1000:
        parser.error("a process needs 1000 launches at least")
    if options.loader:
        if not (options.loader / "libOpenCL.so.1").exists():
            sys.exit(f"there is no libOpenCL.so.1 in {options.loader}")
        os.environ["LD_LIBRARY_PATH"] = ":".join(
            filter(None, [str(options.loader.resolve()), os.environ.get("LD_LIBRARY_PATH")]))
    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        benchlib.print_device(device)
        for part in options.parts:
            part(programs, device, options)
    if cost in options.parts:
        own_cost(options.build, options)


if __name__ == "__main__":
    main()
