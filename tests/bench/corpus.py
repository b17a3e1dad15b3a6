"""Runs of whole programs, which the benchmarks `trace`, `advice` and `workload` all judge.

In each round a program runs untraced, under a light trace, under a full one and as each of its
twins, and its loop is played. They take turns so, because a host changes speed within minutes.
"""

import json
import math
import tempfile
from pathlib import Path

import benchlib
import real_programs
from benchlib import execute, results_of
from tracelib import client, loop_ns, steady_part, traced

WAITS, SHORT = "sync_dominates", "short_kernels"
CALLS, WORK, TRANSFERS = "host_calls", "host_work", "small_transfers"

# Each program of twins/ with the findings for which it has a twin.
SETS = {
    "tuning": {
        "waits": [WAITS, SHORT],
        "rebuilds": [CALLS],
        "tiny_writes": [TRANSFERS],
        "allocations": [CALLS, WAITS],
        "host_work": [WORK, WAITS],
    },
    "held_out": {
        "solver": [WAITS, SHORT],
        "particles": [WAITS, SHORT],
        "specialiser": [CALLS, WAITS],
        "scalar": [TRANSFERS, WAITS],
        "rows": [TRANSFERS, WAITS],
        "decoder": [WORK, WAITS, SHORT],
        "turns": [WORK, WAITS],
        "poller": [WAITS, SHORT],
        "server": [CALLS, WAITS],
        "layers": [WAITS, SHORT],
        **dict.fromkeys([*real_programs.SCRIPTS, *real_programs.COMPILED], []),
    },
}

# With their usual number of steps, these would take a GPU only some tens of milliseconds.
GPU_STEPS = {"openmm": 1000, "pyopencl": 2000, "clblast": 10000, "viennacl": 150}

PLAYING_PROCESSES = 3


def add_options(parser):
    parser.add_argument("--set", choices=SETS, default="held_out")
    parser.add_argument("--program", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--program-rounds", type=benchlib.positive, default=3)
    parser.add_argument("--corpus", type=Path, metavar="DIR",
                        help="keep one device's runs there, and add only the rounds that it lacks")


def play(programs, device, path):
    report = programs.report(device, "--workload", path, "--processes", PLAYING_PROCESSES,
                             "--no-raw")
    return results_of(report)["workload.iteration"]


def played_ns(programs, device, trace, commands):
    """The time that the player needs for so many commands of the trace's loop."""
    path = trace.with_suffix(".loop.json")
    execute([programs.cllatency, "report", trace, "--format", "workload", "-o", path])
    iteration = play(programs, device, path)
    return iteration["median"] * commands / iteration["observed"]["commands"]


def run_traced(programs, command, path, *flags):
    """The steady part may begin before the timed loop, so its figures are scaled to that."""
    output, report = traced(programs, command, *flags, keep=path)
    steady = steady_part(report)
    scale = loop_ns(output) / steady["median"]
    untraced_ns = (steady["observed"]["untraced_ns"] or math.nan) * scale
    first = next((finding for finding in report["findings"] if not finding.get("minor")
                  and finding["id"] not in ("noisy_host", "bad_timestamps")), {})
    gain_ns = first.get("predicted_gain_ns")

    return {"loop_ns": loop_ns(output), "stated_ns": untraced_ns,
            "commands": steady["observed"]["commands"] * scale,
            "finding": first.get("id", "none"),
            "predicted_ns": math.nan if gain_ns is None else untraced_ns - gain_ns * scale,
            "warns": any("NOT LIKE THE PROGRAM" in note for note in report["workload"]["notes"])}


def run_round(programs, device, command, mends, stem):
    def untraced(*words):
        return loop_ns(execute([*command, *words], programs.environment)[0])

    trace = stem.with_suffix(".full.json")
    before_ns = untraced()
    light = run_traced(programs, command, stem.with_suffix(".light.json"), "--light", "--budget", 0)
    twins = {mend: untraced(f"mend={mend}") for mend in mends}
    full = run_traced(programs, command, trace)
    after_ns = untraced()
    return {"untraced_ns": [before_ns, after_ns], "light": light, "full": full, "twins": twins,
            "played_ns": played_ns(programs, device, trace, full["commands"])}


def rounds_of(programs, device, options, name, folder):
    """Empty for a library that is not installed."""
    path = folder / f"{name}.json"
    rounds = json.loads(path.read_text(encoding="utf-8")) if path.exists() else []
    if len(rounds) >= options.program_rounds:
        return rounds

    mends = SETS[options.set][name]
    command = (client(programs, device, "twins", program=name) if mends
               else real_programs.command(programs, device, name))
    if not command:
        return rounds
    if device["type"] == "gpu" and name in GPU_STEPS:
        command.append(f"steps={GPU_STEPS[name]}")

    execute(command, programs.environment)  # This fills the driver's cache.
    for number in range(len(rounds), options.program_rounds):
        rounds.append(run_round(programs, device, command, mends, folder / f"{name}-{number}"))
        path.write_text(json.dumps(rounds), encoding="utf-8")
    return rounds


def runs(programs, device, options, needs_twins=False):
    """Yields the name and the rounds of each chosen program."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.corpus or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for name, mends in SETS[options.set].items():
            if name not in (options.program or [name]) or (needs_twins and not mends):
                continue

            if rounds := rounds_of(programs, device, options, name, folder):
                yield name, rounds
            else:
                benchlib.print_figure(name, "not installed")


def over_untraced(rounds, figure):
    """The ratio and its interval, from the rounds in which `figure` is known."""
    known = [run for run in rounds if not math.isnan(figure(run))]
    if not known:
        return math.nan, math.nan, math.nan
    return benchlib.with_interval(benchlib.ratio, [[figure(run)] for run in known],
                                  [run["untraced_ns"] for run in known])
