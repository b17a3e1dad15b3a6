#!/usr/bin/env python3
"""Whether a trace's first finding is the best fix, and whether its gain comes true."""

import math
import statistics
from dataclasses import dataclass
from pathlib import Path

import benchlib
from benchlib import execute, print_figure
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
    },
}

# Twins whose times differ by less than this share of the original's are equally good.
TIE = 0.05


@dataclass
class Verdict:
    is_best: bool
    error: float  # Of the predicted time, as a share of the original's; NaN without one.
    is_backwards: bool  # A gain was predicted, and the twin is slower.


def first_advice(device):
    """The first finding that concerns the program, and the time that it predicts."""
    steady = steady_part(device)
    for finding in device["findings"]:
        if finding.get("minor") or finding["id"] in ("noisy_host", "bad_timestamps"):
            continue
        if finding["predicted_gain_ns"] is None:
            return finding["id"], math.nan
        return finding["id"], steady["observed"]["untraced_ns"] - finding["predicted_gain_ns"]
    return "none", math.nan


def run_rounds(programs, command, mends, options, name):
    """The median time of the original and of each twin, and the advice of each round's trace."""
    times = {mend: [] for mend in ["", *mends]}
    advice = []

    # This fills the driver's cache.
    execute(command, programs.environment)

    for number in range(options.rounds):
        for mend, values in times.items():
            output, _ = execute([*command, f"mend={mend}"], programs.environment)
            values.append(loop_ns(output))
        if number < options.traces:
            kept = options.keep and options.keep / f"{name}-{number}.json"
            light = ["--light"] if options.light else []
            advice.append(first_advice(traced(programs, command, *light, keep=kept)[1]))

    return {mend: statistics.median(values) for mend, values in times.items()}, advice


def judge(programs, device, options, name, mends):
    command = client(programs, device, "twins", program=name)
    times, advice = run_rounds(programs, command, mends, options, name)
    original_ns = times.pop("")

    first = statistics.mode(finding for finding, _ in advice)
    votes = [time_ns for finding, time_ns in advice if finding == first]
    known = [time_ns for time_ns in votes if not math.isnan(time_ns)]
    predicted_ns = statistics.median(known) if 2 * len(known) >= len(votes) else math.nan

    twin_ns = times.get(first, math.nan)
    verdict = Verdict(twin_ns <= min(times.values()) + TIE * original_ns,
                      (predicted_ns - twin_ns) / original_ns,
                      not math.isnan(predicted_ns) and twin_ns > (1 + TIE) * original_ns)

    twins = ", ".join(f"{mend} {time_ns / original_ns:.2f}" for mend, time_ns in times.items())
    print(f"  {name}: {original_ns / 1e6:.0f} ms; twins {twins}; first {first} "
          f"({len(votes)} of {len(advice)}){'' if verdict.is_best else ', NOT THE BEST'}, "
          f"predicts {predicted_ns / original_ns:.2f}")
    return verdict


def judge_set(programs, device, options):
    chosen = {name: mends for name, mends in SETS[options.set].items()
              if not options.program or name in options.program}
    verdicts = [judge(programs, device, options, *program) for program in chosen.items()]
    counts = options.set == "held_out" and len(verdicts) >= 8

    best = sum(verdict.is_best for verdict in verdicts)
    print_figure("the first finding is the best fix", f"{best} of {len(verdicts)}", "all but one",
                 best >= len(verdicts) - 1 if counts else None)

    errors = [abs(verdict.error) for verdict in verdicts if not math.isnan(verdict.error)]
    near = sum(error <= 0.1 for error in errors)
    print_figure("its predicted time is within a tenth of the original's",
                 f"{near} of {len(verdicts)}, the worst off by {max(errors, default=math.nan):.2f}",
                 "four in five", near >= 0.8 * len(verdicts) if counts else None)

    backwards = sum(verdict.is_backwards for verdict in verdicts)
    print_figure("a gain was predicted, and the twin is slower", backwards, "never",
                 backwards == 0 if counts else None)


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--set", choices=SETS, default="held_out")
    parser.add_argument("--program", action="append", metavar="NAME", help="may be repeated")
    parser.add_argument("--rounds", type=benchlib.positive, default=7,
                        help="runs of each program and twin")
    parser.add_argument("--traces", type=benchlib.positive, default=3,
                        help="rounds that also trace the program")
    parser.add_argument("--light", action="store_true", help="trace with --light")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save the traces there")
    options = parser.parse_args()
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)

    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        benchlib.print_device(device)
        judge_set(programs, device, options)


if __name__ == "__main__":
    main()
