#!/usr/bin/env python3
"""How often does a comparison cry wolf, and how often does it catch a slowed driver?

It collects real reports in a corpus, a folder for each device, and compares every pair of them.
"""

import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import benchlib
from benchlib import print_figure

DISPATCH = "launch.queued_to_start"
ROUND_TRIP = "launch.round_trip"


@contextmanager
def hogs(count):
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


class Collector:
    def __init__(self, programs, device, corpus):
        self.programs, self.device = programs, device
        self.folder = corpus / device["id"]
        self.is_gpu = device["type"] == "gpu"
        self.blocker_ns = None

    def slowed(self, **delays):
        # By name: LD_PRELOAD splits at blanks, which the checkout's path may have.
        library = self.programs.find("libslow-driver.so")
        folders = filter(None, [str(library.parent), os.environ.get("LD_LIBRARY_PATH")])
        shim = {"LD_PRELOAD": library.name, "LD_LIBRARY_PATH": ":".join(folders)}
        variables = {f"SLOW_DRIVER_{name}": str(round(value)) for name, value in delays.items()}
        return benchlib.Programs(self.programs.build, {**os.environ, **shim, **variables})

    def save(self, kind, programs=None):
        (programs or self.programs).run(self.device, "--no-raw", "-o", f"{self.folder / kind}/")

    def find_blocker(self):
        """Part of a blocking kernel overlaps the enqueue call, so the length is found by trial."""
        length_ns = 2 * typical(self.folder / "plain", DISPATCH)
        report = self.slowed(BLOCKER_NS=length_ns).report(self.device, "-e", "launch", "--quick")
        return length_ns - benchlib.results_of(report)[DISPATCH]["median"] + 1.2 * length_ns / 2

    def save_slowed(self):
        if not self.is_gpu:
            usual_ns = typical(self.folder / "plain", ROUND_TRIP)
            for factor in (2, 3):
                self.save(f"times{factor}", self.slowed(ENQUEUE_NS=(factor - 1) * usual_ns))
        elif "NVIDIA" in self.device["vendor"]:
            self.blocker_ns = self.blocker_ns or self.find_blocker()
            self.save("unblocked", self.slowed(BLOCKER_NS=0))
            self.save("blocked", self.slowed(BLOCKER_NS=self.blocker_ns))

    def save_hogged(self):
        # One hog takes half of a machine of two cores; a larger machine gets as hard a time.
        with hogs(max(1, len(os.sched_getaffinity(0)) - 1)):
            self.save("hogged")

    def save_duel(self):
        (self.folder / "ab").mkdir(parents=True, exist_ok=True)
        number = len(files(self.folder / "ab"))
        subprocess.run([self.programs.cllatency, "ab", "-d", self.device["id"], "--no-raw",
                        "-o", self.folder / "ab" / f"{number}.json"],
                       stderr=subprocess.DEVNULL, check=False)


def collect(programs, corpus, options):
    """The kinds are spread evenly over the whole time, and the devices take turns."""
    collectors = [Collector(programs, d, corpus) for d in programs.devices(options.device)]
    kinds = [(options.reports, lambda collector: collector.save("plain")),
             (options.hogged, Collector.save_hogged), (options.slowed, Collector.save_slowed),
             (options.duels, Collector.save_duel)]
    turns = sorted(((number + 0.5 * (kind > 0)) / count, kind)
                   for kind, (count, _) in enumerate(kinds) for number in range(count))
    for _, kind in turns:
        for collector in collectors:
            kinds[kind][1](collector)


def files(folder):
    return sorted(folder.glob("*.json"))


def typical(folder, name):
    return statistics.median(benchlib.results_of(json.loads(path.read_text()))[name]["median"]
                             for path in files(folder))


def compare(programs, pairs):
    for base, new in pairs:
        done = subprocess.run([programs.cllatency, "compare", base, new, "-f", "json"],
                              capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 3):
            sys.exit(done.stderr)
        yield json.loads(done.stdout)


def medians(comparison):
    return {result["id"]: result for result in comparison["devices"][0]["results"]
            if result["statistic"] == "median"}


def print_rate(what, hits, reports, at_most=None, at_least=None):
    """Pairs share reports, so Wilson's 95% bounds take only the reports as independent."""
    if not hits:
        return
    share, z = statistics.mean(hits), 1.96
    reach = z * math.sqrt(share * (1 - share) / reports + z * z / 4 / reports**2)
    low, high = ((share + z * z / 2 / reports + sign * reach) / (1 + z * z / reports)
                 for sign in (-1, 1))
    figure = f"{sum(hits)} of {len(hits)} = {share:.1%} ({abs(low):.0%} to {high:.0%}; n={reports})"
    if at_most is not None:
        print_figure(what, figure, f"at most {at_most:.0%}", share <= at_most)
    else:
        print_figure(what, figure, at_least and f"{at_least:.0%}", at_least and share >= at_least)


def regressed(comparisons):
    return [comparison["verdict"] == "regressed" for comparison in comparisons]


def judge_slowed(programs, folder):
    for base, kind, name, target in (("plain", "times3", ROUND_TRIP, 0.9),
                                     ("plain", "times2", ROUND_TRIP, None),
                                     ("unblocked", "blocked", DISPATCH, 0.95)):
        slowed = files(folder / kind)
        if not slowed:
            continue
        caught = list(compare(programs, itertools.product(files(folder / base), slowed)))
        factor = typical(folder / kind, name) / typical(folder / base, name)
        print_rate(f"{name} slowed {factor:.2f} times, exit 1", regressed(caught), len(slowed),
                   at_least=target)
        print_rate("  and that result itself regressed",
                   [medians(c)[name]["verdict"] == "regressed" for c in caught], len(slowed))


def judge(programs, folder):
    plain, hogged = files(folder / "plain"), files(folder / "hogged")
    device = json.loads(plain[0].read_text())["devices"][0]
    benchlib.print_device(device)
    same = list(compare(programs, itertools.permutations(plain, 2)))
    print_rate("against itself, exit 1", regressed(same), len(plain), at_most=0.02)
    print_rate("  primary medians unchanged",
               [result["verdict"] == "unchanged" for comparison in same
                for result in medians(comparison).values() if result["role"] == "primary"],
               len(plain), at_least=0.8 if device["type"] == "gpu" else None)
    for side, pairs in (("new", (plain, hogged)), ("base", (hogged, plain))):
        print_rate(f"with a hog during the {side} side, exit 1",
                   regressed(compare(programs, itertools.product(*pairs))), len(hogged),
                   at_most=0.05)
    duels = [json.loads(path.read_text()) for path in files(folder / "ab")]
    print_rate("ab against itself, exit 1", regressed(duels), len(duels), at_most=0.05)
    judge_slowed(programs, folder)


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="keep the reports here")
    parser.add_argument("--judge-only", action="store_true", help="collect nothing new")
    for name, count in (("reports", 30), ("hogged", 6), ("slowed", 5), ("duels", 20)):
        parser.add_argument(f"--{name}", type=int, default=count, metavar="N")
    options = parser.parse_args()
    programs = benchlib.Programs(options.build)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = options.corpus or Path(scratch)
        if not options.judge_only:
            collect(programs, corpus, options)
        for folder in sorted(corpus.glob("*/plain")):
            judge(programs, folder.parent)


if __name__ == "__main__":
    main()
