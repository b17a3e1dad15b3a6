"""What the tests of comparisons share: simulated reports, ways to edit them, and their reading."""
import itertools
import json
import signal
import statistics
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import harness
from harness import PROGRAM, device

PLAN = ("-e", "launch", "--processes", 5, "--samples", 200, "--no-raw")
EXITS = {"regressed": 1, "improved": 0, "unchanged": 0, "inconclusive": 0, "not_compared": 3}
TRIP = "launch.round_trip"
SLOW = {"submit_to_start": 400000}


def rows(compared, statistic="median"):
    """The results of a device or a model, or those of a comparison's first device."""
    compared = compared["devices"][0] if "devices" in compared else compared
    return {row["id"]: row for row in compared["results"] if row["statistic"] == statistic}


def verdicts(compared, statistic="median"):
    return {name: row["verdict"] for name, row in rows(compared, statistic).items()}


def workers_of(program):
    """What /proc says of each of its children."""
    found = []
    for path in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            status = dict(line.split(":\t", 1) for line in path.read_text().splitlines()
                          if ":\t" in line)
            if status["PPid"] == str(program.pid):
                found.append(status)
    return found


def scaled(entry, factor, chance=None, noise=0.0):
    """Multiplies a device's figures, and those of each process by some noise too."""
    for result in entry["results"]:
        factors = [factor * (chance.lognormvariate(0, noise) if chance else 1)
                   for _ in result["process_medians"]]
        for key in ("process_medians", "process_p99s"):
            result[key] = [value * by for value, by in zip(result[key], factors)]
        if factors:
            result["median"] = statistics.median(result["process_medians"])
            result["p99"] = statistics.median(result["process_p99s"])
    return entry


class Case(harness.Case):
    measured = {}
    times = (f"{year}-01-01T00:00:00Z" for year in itertools.count(3000))

    def measure(self, *arguments, status=0, **keys):
        """A simulated device's report. Virtual time makes it the same each time, so it is kept."""
        key = repr((arguments, keys))
        if key not in self.measured:
            self.simulate(device(**keys))
            self.measured[key] = json.dumps(self.sweep(*PLAN, *arguments, status=status))
        return json.loads(self.measured[key])

    def gpu(self, number=0, factor=1, **identity):
        """One device of a report, with an identity of its own."""
        return {**scaled(self.measure()["devices"][0], factor), "id": f"gpu-{number}",
                "uuid": f"{number:032x}", "pci": f"0000:{number:02x}:00.0", **identity}

    def report(self, *devices, host="node"):
        report = self.measure()
        report["host"]["name"] = host
        report["devices"] = list(devices) or [self.gpu()]
        return report

    def write(self, name, side):
        """A report becomes a file, and a list of them a folder."""
        if isinstance(side, dict):
            (self.folder / f"{name}.json").write_text(json.dumps(side))
            return f"{name}.json"
        (self.folder / name).mkdir(exist_ok=True)
        for old in (self.folder / name).iterdir():
            old.unlink()
        for number, report in enumerate(side):
            # Simulated runs are alike, and would be taken for copies of one.
            self.write(f"{name}/{number}", {**report, "created": next(self.times)})
        return name

    def run_compare(self, base, new, *options, status):
        return self.cllatency("compare", self.write("base", base), self.write("new", new),
                              *options, status=status)

    def judge(self, *arguments, verdict, status=None):
        done = self.cllatency(*arguments, "--format", "json",
                              status=EXITS[verdict] if status is None else status)
        comparison = json.loads(done.stdout)
        self.assertEqual(comparison["verdict"], verdict, done.stdout[-3000:])
        return comparison

    def compare(self, base, new, *options, verdict, status=None):
        return self.judge("compare", self.write("base", base), self.write("new", new), *options,
                          verdict=verdict, status=status)


class Measuring(Case):
    """For the commands that measure and then compare."""

    def saved(self, pattern):
        return [json.loads(path.read_bytes()) for path in self.folder.glob(pattern)]

    def hang(self, process):
        return f"clFinish hang process={process} once={self.folder / 'struck'}"

    @contextmanager
    def hung(self, *arguments):
        """Gives the program once its driver hangs."""
        with subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder,
                              env=self.environment, stderr=subprocess.DEVNULL) as program:
            try:
                while not (self.folder / "struck").exists() and program.poll() is None:
                    time.sleep(0.01)
                yield program
            finally:
                program.kill()

    def interrupt_once_hung(self, *arguments):
        with self.hung(*arguments) as program:
            program.send_signal(signal.SIGINT)
            self.assertEqual(program.wait(60), 130)
