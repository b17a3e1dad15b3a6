#!/usr/bin/env python3
"""How often does a comparison cry wolf, settle, and catch a slowed driver?

It collects real reports and runs of `ab` in a corpus, a folder for each device, and judges those.
"""

import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import benchlib
from benchlib import print_figure

SLOWED_RESULT = "launch.enqueue"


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
    def __init__(self, programs, device, corpus, options):
        self.programs, self.device, self.options = programs, device, options
        self.folder = corpus / device["id"]
        self.is_gpu = device["type"] == "gpu"

    def shim(self):
        # By name: LD_PRELOAD splits at blanks, which the checkout's path may have.
        library = self.programs.find("libslow-driver.so")
        folders = filter(None, [str(library.parent), os.environ.get("LD_LIBRARY_PATH")])
        return {**os.environ, "LD_PRELOAD": library.name, "LD_LIBRARY_PATH": ":".join(folders)}

    def save(self, kind, experiments="default", programs=None):
        (programs or self.programs).run(self.device, "-e", experiments, "--no-raw",
                                        "-o", f"{self.folder / kind}/")

    def save_plain(self):
        self.save("plain")
        if not self.is_gpu:
            self.save("launch", "launch")

    def save_old(self):
        benchlib.Programs(self.options.old_build).run(self.device, "--no-raw",
                                                      "-o", f"{self.folder}/old/")

    def save_slowed(self):
        """On a CPU driver, the enqueue call takes five times as long."""
        delay_ns = 500 if self.is_gpu else 4 * typical(self.folder / "plain", SLOWED_RESULT)
        slowed = benchlib.Programs(
            self.programs.build, {**self.shim(), "SLOW_DRIVER_ENQUEUE_NS": str(round(delay_ns))})
        self.save("slowed", programs=slowed)
        if not self.is_gpu:
            self.save("launch-slowed", "launch", slowed)

    def save_traces(self):
        """As the manual says: five a side, in turns. The last program does twice as much."""
        number = len(list(self.folder.glob("traces/*")))
        for _ in range(5):
            for kind, launches in ("traces", 2000), ("traces-again", 2000), ("traces-slowed", 4000):
                subprocess.run(
                    [self.programs.cllatency, "trace", "-o", f"{self.folder / kind}/{number}/",
                     self.programs.find("traced-program"), f"launches={launches}",
                     f"device={self.device['name']}"], capture_output=True, check=True)

    def save_hogged(self):
        # One hog takes half of a machine of two cores; a larger machine gets as hard a time.
        with hogs(max(1, len(os.sched_getaffinity(0)) - 1)):
            self.save("hogged")
            if not self.is_gpu:
                self.save("launch-hogged", "launch")

    def save_ab(self, kind, *arguments, environment=None):
        limits = ["--threshold", "2", "--budget", "30"] if self.is_gpu else ["--budget", "60"]
        begin = time.monotonic()
        done = subprocess.run(
            [self.programs.cllatency, "ab", "-d", self.device["id"], "-e", "launch,sync",
             "--no-raw", *limits, *arguments, "-f", "json"],
            env=environment, capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1, 3):
            sys.exit(done.stderr)
        folder = self.folder / kind
        folder.mkdir(parents=True, exist_ok=True)
        timed = {**json.loads(done.stdout), "seconds": time.monotonic() - begin}
        (folder / f"{len(files(folder))}.json").write_text(json.dumps(timed))

    def save_ab_itself(self):
        self.save_ab("ab")

    def save_ab_slowed(self):
        delay_ns = 250 if self.is_gpu else round(0.5 * typical(self.folder / "plain", "sync.once"))
        self.save_ab("ab-slowed", "--a", "SLOW_DRIVER_ENQUEUE_NS=0",
                     "--b", f"SLOW_DRIVER_ENQUEUE_NS={delay_ns}", environment=self.shim())


def collect(programs, corpus, options):
    """The kinds are spread evenly over the whole time, and the devices take turns."""
    collectors = [Collector(programs, device, corpus, options)
                  for device in programs.devices(options.device)]
    kinds = [(options.reports, Collector.save_plain), (options.hogged, Collector.save_hogged),
             (options.slowed, Collector.save_slowed), (options.ab, Collector.save_ab_itself),
             (options.traces, Collector.save_traces),
             (options.ab_slowed, Collector.save_ab_slowed),
             (options.old if options.old_build else 0, Collector.save_old)]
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


def have(verdict, comparisons):
    return [comparison["verdict"] == verdict for comparison in comparisons]


def incomplete(comparisons):
    return [comparison["verdict"] != "regressed" and not comparison["complete"]
            for comparison in comparisons]


def names_slowed_result(comparisons):
    return [comparison["verdict"] == "regressed"
            and any(row["id"] == SLOWED_RESULT and row["verdict"] == "regressed"
                    for row in comparison["devices"][0]["results"]) for comparison in comparisons]


def judge_sweeps(programs, plain, hogged, slowed, is_gpu):
    same = list(compare(programs, itertools.permutations(plain, 2)))
    print_rate("  against itself, exit 1", have("regressed", same), len(plain), at_most=0.01)
    print_rate("    exit 3", incomplete(same), len(plain))
    print_rate("    unchanged", have("unchanged", same), len(plain),
               at_least=0.8 if is_gpu else None)

    beside = list(compare(programs, [*itertools.product(plain, hogged),
                                     *itertools.product(hogged, plain)]))
    print_rate("  with a hog on one side, exit 1", have("regressed", beside), len(hogged),
               at_most=0.01)
    print_rate("    exit 3", incomplete(beside), len(hogged))

    caught = list(compare(programs, itertools.product(plain, slowed)))
    if is_gpu:
        print_rate("  0.5 µs more in each enqueue, exit 1", have("regressed", caught), len(slowed),
                   at_least=0.95)
    else:
        print_rate("  a fivefold enqueue, exit 1", have("regressed", caught), len(slowed),
                   at_least=1)
        print_rate("    with that result named", names_slowed_result(caught), len(slowed),
                   at_least=1)


def judge_reports(programs, folder, is_gpu):
    plain, hogged, slowed, old = (files(folder / kind)
                                  for kind in ("plain", "hogged", "slowed", "old"))
    print_figure("default sweeps", len(plain))
    judge_sweeps(programs, plain, hogged, slowed, is_gpu)
    for kind, new in (("itself", plain), ("a hog", hogged), ("the slowed driver", slowed)):
        compared = compare(programs, itertools.product(old, new))
        print_rate(f"  an older release's baseline against {kind}, exit 1",
                   have("regressed", compared), min(len(old), len(new)))

    if not is_gpu:
        alone = [files(folder / f"launch{kind}") for kind in ("", "-hogged", "-slowed")]
        print_figure("sweeps of -e launch", len(alone[0]))
        judge_sweeps(programs, *alone, is_gpu)


def judge_traces(programs, folder):
    plain, again, slowed = (sorted(folder.glob(f"traces{kind}/*"))
                            for kind in ("", "-again", "-slowed"))
    same = compare(programs, [*zip(plain, again), *zip(again, plain)])
    print_rate("five traces a side, against itself, exit 1", have("regressed", same), len(plain),
               at_most=0.01)
    caught = compare(programs, [*zip(plain, slowed), *zip(again, slowed)])
    print_rate("  twice the work, exit 1", have("regressed", caught), len(slowed), at_least=0.95)


def judge_ab(folder, is_gpu):
    for kind in ("ab", "ab-slowed"):
        runs = [json.loads(path.read_text()) for path in files(folder / kind)]
        if not runs:
            continue
        seconds = [run["seconds"] for run in runs]
        usual = statistics.median(seconds)
        print_figure(kind, f"usually {usual:.0f} s, at most {max(seconds):.0f}")
        if kind == "ab-slowed":
            print_rate("  exit 1", have("regressed", runs), len(runs), at_least=0.9)
        else:
            print_rate("  exit 1", have("regressed", runs), len(runs), at_most=0.05)
            print_rate("  unchanged", have("unchanged", runs), len(runs),
                       at_least=0.9 if is_gpu else 0.8)


def judge(programs, folder):
    device = json.loads(files(folder / "plain")[0].read_text())["devices"][0]
    benchlib.print_device(device)
    judge_reports(programs, folder, device["type"] == "gpu")
    judge_traces(programs, folder)
    judge_ab(folder, device["type"] == "gpu")


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="keep the reports here")
    parser.add_argument("--judge-only", action="store_true", help="collect nothing new")
    parser.add_argument("--old-build", type=Path, metavar="DIR",
                        help="an older release, whose reports are tried as baselines")
    for name, count in (("reports", 20), ("hogged", 6), ("slowed", 6), ("old", 6), ("ab", 40),
                        ("traces", 10), ("ab-slowed", 10)):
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
