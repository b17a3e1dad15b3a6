#!/usr/bin/env python3
"""Is the one slow host named, a healthy fleet left alone, and a healthy device called usual? Do
thousands of reports fit their time and memory?

Each GPU of a fleet is made of processes drawn, without replacement, from two real reports of one
machine. A slowed one is such a GPU edited by arithmetic: no slow GPU was measured.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import benchlib
from benchlib import print_figure

GPUS = 8
VARIANTS = 1000
LARGE_FLEET = 2000
LONG_HISTORY = 3650
ENQUEUE_NS = 5000


def resample(draw, machines, factor=1, experiment=None):
    """A device as JSON, with @ID@ for its id and UUID. Most summaries stay the first report's.
    The times of the experiment, or of all, are multiplied by the factor."""
    sources = draw.sample(draw.choice(machines), 2)
    places = [(side, index) for side, source in enumerate(sources)
              for index in range(len(source["processes"]))]
    chosen = draw.sample(places, len(sources[0]["processes"]))
    by_id = [{result["id"]: result for result in source["results"]} for source in sources]
    results = []
    for name, result in by_id[0].items():
        result = {key: value for key, value in result.items() if key != "samples"}
        is_slowed = result["unit"] == "ns" and experiment in (None, result["experiment"])
        scale = factor if is_slowed else 1
        for key, by in ("process_medians", scale), ("process_p99s", scale), ("process_controls", 1):
            if all(side.get(name, {}).get(key) for side in by_id):
                values = (by_id[side][name][key][index] for side, index in chosen)
                result[key] = [value and value * by for value in values]
        if any(result["process_medians"]):
            result["median"] = statistics.median(filter(None, result["process_medians"]))
        results.append(result)
    processes = [sources[side]["processes"][index] for side, index in chosen]
    return json.dumps({**sources[0], "id": "@ID@", "uuid": "@ID@", "pci": None, "events": [],
                       "processes": processes, "results": results})


def write_report(path, template, devices, host, **fields):
    head = json.dumps({**template, "host": {**template["host"], "name": host}, **fields})
    listed = ",".join(device.replace("@ID@", f"gpu-{host}-{number}")
                      for number, device in enumerate(devices))
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'{head[:-1]}, "devices": [{listed}]}}')


def measure(programs, *words):
    """The exit status, the text, the seconds of CPU and the peak megabytes."""
    # GNU time, since a child of this process would start with this one's peak.
    done = subprocess.run(["/usr/bin/time", "--format=%U %S %M", programs.cllatency, *words],
                          capture_output=True, text=True)
    if done.returncode not in (0, 1, 3):
        sys.exit(done.stderr)
    user, system, kibibytes = map(float, done.stderr.split()[-3:])
    return done.returncode, done.stdout, user + system, kibibytes * 1024 / 1e6


def print_share(what, outcomes, share):
    print_figure(what, f"{sum(outcomes)} of {len(outcomes)}", f"{share:.0%}",
                 sum(outcomes) >= share * len(outcomes))


def print_cost(what, runs, most_seconds, most_megabytes):
    seconds, megabytes = (max(run[column] for run in runs) for column in (2, 3))
    print_figure(f"{what}: CPU time", f"{seconds:.1f} s", f"{most_seconds} s",
                 seconds <= most_seconds)
    print_figure(f"{what}: memory", f"{megabytes:.0f} MB", f"{most_megabytes} MB",
                 megabytes <= most_megabytes)


class Fleets:
    def __init__(self, programs, options, template, machines):
        self.programs, self.options = programs, options
        self.template, self.machines = template, machines
        self.draw = random.Random(options.seed)
        self.variants = [resample(self.draw, machines) for _ in range(VARIANTS)]

    def write(self, folder, hosts, gpus=1):
        for host in range(hosts):
            write_report(folder / f"{host}.json", self.template,
                         self.draw.sample(self.variants, gpus), f"node{host}")

    def slow_down(self, folder, factor, experiment=None, gpus=1):
        """One GPU of node0."""
        slow = resample(self.draw, self.machines, factor, experiment)
        write_report(folder / "0.json", self.template,
                     [*self.draw.sample(self.variants, gpus - 1), slow], "node0")

    def compare(self, folder):
        quiet, slowed = [], []
        sides = folder / "base", folder / "new"
        for trial in range(self.options.trials):
            for side in sides:
                self.write(side, self.options.hosts, GPUS)
            quiet.append(measure(self.programs, "compare", *sides))
            if trial % 4 == 0:
                self.slow_down(sides[1], 2, "launch", GPUS)
                slowed.append(measure(self.programs, "compare", *sides))

        print_share(f"compare, {self.options.hosts} hosts of {GPUS}, unchanged: exit 0",
                    [status == 0 for status, *_ in quiet], 0.95)
        print_share("one slowed twofold: it alone is named",
                    [status == 1 and " 1 of " in text and "node0: regressed" in text
                     for status, text, *_ in slowed], 1)
        print_cost("compare", quiet + slowed, 30, 500)

    def report(self, folder):
        hosts = self.options.hosts

        def begins_with(words):
            return measure(self.programs, "report", folder)[1].startswith(words)

        quiet, named = [], {None: [], "launch": []}
        for _ in range(self.options.trials):
            self.write(folder, hosts)
            quiet.append(begins_with(f"None of {hosts} hosts is odd."))
            for experiment, outcomes in named.items():
                self.slow_down(folder, self.options.factor, experiment)
                outcomes.append(begins_with(f"1 of {hosts} hosts is odd: node0."))

        print_share(f"report, {hosts} healthy hosts: nobody is named", quiet, 0.95)
        print_share(f"one {self.options.factor} times as slow: named alone, in line 1",
                    named[None], 0.95)
        print_share("the same in `launch` only", named["launch"], 0.95)

    def size(self, folder):
        self.write(folder / "fleet", LARGE_FLEET)
        print_cost(f"report, {LARGE_FLEET} hosts",
                   [measure(self.programs, "report", folder / "fleet")], 15, 300)

        for day in range(LONG_HISTORY + 1):
            created = f"{datetime(2016, 1, 1) + timedelta(day):%Y-%m-%dT%H:%M:%SZ}"
            name = f"history/{created[:10]}.json" if day < LONG_HISTORY else "today.json"
            write_report(folder / name, self.template, [self.draw.choice(self.variants)], "node0",
                         created=created)
        for command in ["report"], ["compare", folder / "today.json"]:
            run = measure(self.programs, command[0], folder / "history", *command[1:])
            print_cost(f"{command[0]}, a history of {LONG_HISTORY}", [run], 60, 300)

    def usual(self, folder):
        """The reports as measured. Only a machine that gave no reference is a fair test."""
        def says(words, device):
            write_report(folder / "one.json", self.template, [json.dumps(device)], "node0")
            text = " ".join(measure(self.programs, "report", folder / "one.json")[1].split())
            return words in text

        devices = [device for machine in self.machines for device in machine]
        print_share("against the installed references: usual",
                    [says(" is usual in ", device) for device in devices], 0.9)
        print_share("edited, with 5 µs more in each enqueue: not usual",
                    [says(" is not usual", with_slow_enqueue(device)) for device in devices], 1)


def with_slow_enqueue(device):
    """Only the primary results that hold the whole of an enqueue call are changed."""
    def slowed(result):
        if result["id"] not in ("launch.round_trip", "launch.enqueue", "sync.each", "sync.once",
                                "one_core.each", "one_core.once", "one_core.enqueue"):
            return result
        return {**result, "median": result["median"] + ENQUEUE_NS,
                "process_medians": [value + ENQUEUE_NS for value in result["process_medians"]]}

    return {**device, "results": list(map(slowed, device["results"]))}


def main():
    parts = ("usual", "report", "size", "compare")
    parser = benchlib.parser(__doc__)
    parser.add_argument("--reports", type=Path, metavar="DIR", nargs="+",
                        help="default sweeps of one model, a folder for each machine; "
                             "else twelve are measured first")
    parser.add_argument("--parts", choices=parts, nargs="+", default=parts)
    parser.add_argument("--hosts", type=benchlib.positive, default=200)
    parser.add_argument("--factor", type=float, default=1.3, help="of the slow host, for report")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=benchlib.positive, default=20)
    options = parser.parse_args()
    programs = benchlib.Programs(options.build)
    if options.reports:
        folders = [[json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]
                   for folder in options.reports]
    else:
        device = programs.devices(options.device)[0]
        folders = [[programs.report(device, "--no-raw") for _ in range(12)]]
    if min(map(len, folders)) < 2:
        sys.exit("it takes two reports or more of each machine")

    machines = [[report.pop("devices")[0] for report in reports] for reports in folders]
    benchlib.print_device(machines[0][0])
    fleets = Fleets(programs, options, folders[0][0], machines)
    for part in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            getattr(fleets, part)(Path(scratch))


if __name__ == "__main__":
    main()
