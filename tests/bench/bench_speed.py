#!/usr/bin/env python3
"""How soon does cllatency answer, and does the answer hold from one sweep to the next?"""

import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import benchlib
from benchlib import difference, middle, on_gpu, print_figure, ratio, spell, with_interval

STEADY_ID = "launch.queued_to_start"
WALL_TIMES = "wall-times.txt"


def alternate(commands, rounds):
    """Each command's wall times, as a list for each round, and the last command's output."""
    seconds = [[] for _ in commands]
    outputs = [None for _ in commands]
    for number in range(rounds):
        for turn in range(len(commands)):
            side = (number + turn) % len(commands)
            outputs[side], elapsed = benchlib.execute(commands[side])
            seconds[side].append([elapsed])
    return seconds, outputs[-1]


def spread(seconds):
    return f"{statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})"


def against_clinfo(programs, options):
    if not shutil.which("clinfo"):
        print_figure("list against clinfo -l", "skipped, as there is no clinfo")
        return
    (ours, theirs), _ = alternate([[programs.cllatency, "list"], ["clinfo", "-l"]],
                                  2 * options.rounds)
    extra = with_interval(difference, ours, theirs)
    print_figure("list against clinfo -l",
                 f"{middle(ours):.3f} - {middle(theirs):.3f} = {spell(extra, '+.3f')} s",
                 "0.1 s", extra[0] <= 0.1)


def quick(programs, device, options):
    seconds = [programs.run(device, "--quick")[1] for _ in range(options.rounds)]
    print_figure("run --quick", spread(seconds), "4 s on a GPU",
                 on_gpu(device, statistics.median(seconds) <= 4))


def against_clpeak(programs, device, options):
    what = "run -e launch --quick against clpeak --kernel-latency"
    if not shutil.which("clpeak"):
        print_figure(what, "skipped, as there is no clpeak")
        return
    position = programs.bare(device, {"experiments": "position"})
    clpeak = ["clpeak", "--kernel-latency", "-p", int(position["platform_index"]),
              "-d", int(position["device_index"])]
    (ours, theirs), output = alternate(
        [programs.run_command(device, "-e", "launch", "--quick"), clpeak], options.rounds)
    answers = [line.strip() for line in output.splitlines() if "launch latency" in line]
    if (device["chip"] or device["name"]) not in output or not answers:
        print_figure(what, "skipped, as clpeak did not measure this device")
        return
    share = with_interval(ratio, ours, theirs)
    print_figure(what, f"{middle(ours):.2f} / {middle(theirs):.2f} s = {spell(share, '.2f')}",
                 "0.7 on a GPU", on_gpu(device, share[0] <= 0.7))
    print_figure("clpeak says", answers[0])


def print_steadiness(device, sweeps):
    medians = [sweep[STEADY_ID]["median"] for sweep in sweeps if STEADY_ID in sweep]
    if len(medians) < len(sweeps) or min(medians) <= 0:
        print_figure(STEADY_ID, "not measured in every sweep")
        return
    centre = statistics.median(medians)
    errors = [median / centre - 1 for median in medians]
    close = sum(abs(error) <= 0.02 for error in errors)
    print_figure(f"{STEADY_ID} within 2% of the sweeps' median",
                 f"{close} of {len(errors)}; {min(errors):+.1%} to {max(errors):+.1%} of "
                 f"{centre / 1e3:.2f} us", "all on a GPU", on_gpu(device, close == len(errors)))


def print_coverage(what, names, sweeps):
    held, widths = [], []
    for name in names:
        results = [sweep[name] for sweep in sweeps]
        centre = statistics.median(result["median"] for result in results)
        for result in results:
            if result["median_low"] is not None:
                held.append(result["median_low"] <= centre <= result["median_high"])
                widths.append((result["median_high"] - result["median_low"]) / (abs(centre) or 1))
    print_figure(f"95% intervals that held the sweeps' median, {what}",
                 f"{sum(held)} of {len(held)} ({sum(held) / len(held):.0%}), typically "
                 f"{statistics.median(widths):.1%} wide" if held else "none was stated")


def judge(device, sweeps, seconds):
    """`sweeps` holds each sweep's results by id."""
    if seconds:
        print_figure("default sweep", spread(seconds), "15 s on a GPU",
                     on_gpu(device, statistics.median(seconds) <= 15))
    if len(sweeps) < 2:
        return
    print_steadiness(device, sweeps)
    names = [name for name in sweeps[0] if all(name in sweep for sweep in sweeps)]
    print_coverage(STEADY_ID, [name for name in names if name == STEADY_ID], sweeps)
    print_coverage("primary results",
                   [name for name in names if sweeps[0][name]["role"] == "primary"], sweeps)
    print_coverage("all results", names, sweeps)


def read_sweep(path):
    try:
        report = json.loads(path.read_text())
        (device,) = report["devices"]
        return device, benchlib.results_of(report)
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"{path} is not a report of one device: {error!r}")


def default_sweeps(programs, device, options):
    sweeps, seconds = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(options.sweeps):
            path = folder / f"{device['id']}-{number + 1:02}.json"
            if path.exists():
                sys.exit(f"{path} exists already; give --keep a new folder")
            seconds.append(programs.run(device, "-o", path)[1])
            with open(folder / WALL_TIMES, "a") as times:
                print(path.name, f"{seconds[-1]:.3f}", file=times)
            sweeps.append(read_sweep(path)[1])
    judge(device, sweeps, seconds)


def judge_saved(folder, selectors):
    times = folder / WALL_TIMES
    wall = dict(map(str.split, times.read_text().splitlines())) if times.exists() else {}
    saved = {}
    for path in sorted(folder.glob("*.json")):
        device, results = read_sweep(path)
        _, sweeps, seconds = saved.setdefault(device["id"], (device, [], []))
        sweeps.append(results)
        seconds += [float(wall[path.name])] if path.name in wall else []
    chosen = [entry for i, entry in enumerate(saved.values())
              if not selectors or any(benchlib.matches(entry[0], i, s) for s in selectors)]
    for device, sweeps, seconds in chosen or sys.exit(f"{folder} holds no such reports"):
        benchlib.print_device(device)
        print_figure("saved sweeps", len(sweeps))
        judge(device, sweeps, seconds)


def main():
    parser = benchlib.parser(__doc__, {"list": against_clinfo, "quick": quick,
                                       "clpeak": against_clpeak, "sweeps": default_sweeps})
    parser.add_argument("--rounds", type=benchlib.positive, default=3,
                        help="of quick and clpeak; list takes twice as many")
    parser.add_argument("--sweeps", type=benchlib.positive, default=10)
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument("--keep", type=Path, metavar="DIR",
                        help="save the default sweeps and their wall times")
    saving.add_argument("--reports", type=Path, metavar="DIR",
                        help="judge saved sweeps, and run nothing")
    options = parser.parse_args()
    if options.reports:
        judge_saved(options.reports, options.device)
        return
    programs = benchlib.Programs(options.build)
    devices = programs.devices(options.device)
    if against_clinfo in options.parts:
        print("\nAll drivers together")
        against_clinfo(programs, options)
        options.parts.remove(against_clinfo)
    for device in devices if options.parts else []:
        benchlib.print_device(device)
        for part in options.parts:
            part(programs, device, options)


if __name__ == "__main__":
    main()
