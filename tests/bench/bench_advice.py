#!/usr/bin/env python3
"""Whether a trace's first finding is the best fix, and whether its gain comes true."""

import math
import statistics
from dataclasses import dataclass

import benchlib
import corpus
from benchlib import print_figure

# Twins whose times differ by less than this share of the original's are equally good.
TIE = 0.05


@dataclass
class Verdict:
    is_best: bool
    error: float  # Of the predicted time, as a share of the original's; NaN without one.
    is_backwards: bool  # A gain was predicted, and the twin is slower.


def judge(name, rounds):
    original_ns = benchlib.middle(run["untraced_ns"] for run in rounds)
    times = {mend: statistics.median(run["twins"][mend] for run in rounds)
             for mend in rounds[0]["twins"]}

    first = statistics.mode(run["full"]["finding"] for run in rounds)
    votes = [run["full"]["predicted_ns"] for run in rounds if run["full"]["finding"] == first]
    known = [time_ns for time_ns in votes if not math.isnan(time_ns)]
    predicted_ns = statistics.median(known) if 2 * len(known) >= len(votes) else math.nan

    twin_ns = times.get(first, math.nan)
    verdict = Verdict(twin_ns <= min(times.values()) + TIE * original_ns,
                      (predicted_ns - twin_ns) / original_ns,
                      not math.isnan(predicted_ns) and twin_ns > (1 + TIE) * original_ns)

    twins = ", ".join(f"{mend} {time_ns / original_ns:.2f}" for mend, time_ns in times.items())
    print(f"  {name}: {original_ns / 1e6:.0f} ms; twins {twins}; first {first} "
          f"({len(votes)} of {len(rounds)}){'' if verdict.is_best else ', NOT THE BEST'}, "
          f"predicts {predicted_ns / original_ns:.2f}")
    return verdict


def judge_set(programs, device, options):
    verdicts = [judge(*program)
                for program in corpus.runs(programs, device, options, needs_twins=True)]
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
    corpus.add_options(parser)
    options = parser.parse_args()

    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        benchlib.print_device(device)
        judge_set(programs, device, options)


if __name__ == "__main__":
    main()
