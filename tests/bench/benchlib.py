"""What the benchmarks share: options, devices, running the programs, and printing."""

import argparse
import contextlib
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def positive(text):
    if not text.isdigit() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def parser(description, parts=None):
    """The common options. `parts` maps names to the functions that --parts chooses from."""
    def chosen_parts(text):
        if not set(text.split(",")) <= set(parts):
            raise argparse.ArgumentTypeError("choose from " + ",".join(parts))
        return [part for name, part in parts.items() if name in text.split(",")]

    sys.stdout.reconfigure(line_buffering=True)
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR")
    options.add_argument("-d", "--device", action="append", default=[], metavar="SELECTOR",
                         help="as in cllatency; may be repeated")
    if parts:
        options.add_argument("--parts", type=chosen_parts, default=",".join(parts),
                             help="default: %(default)s")
    return options


def execute(command, environment=None):
    """Returns the standard output and the wall time in seconds."""
    command = [str(word) for word in command]
    begin = time.perf_counter()
    done = subprocess.run(command, env=environment, capture_output=True, text=True,
                          errors="replace", check=False)
    seconds = time.perf_counter() - begin
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}\nexited with {done.returncode}: {done.stderr[-2000:]}")
    return done.stdout, seconds


def matches(device, position, selector):
    selector = selector.lower()
    if selector.isdigit() and len(selector) <= 2:
        return int(selector) == position
    if selector in ("gpu", "cpu"):
        return selector == device["type"]
    return any(selector in (device.get(key) or "").lower()
               for key in ("id", "name", "vendor", "platform", "uuid", "pci"))


class Programs:
    """The programs of one build, run in one environment."""

    def __init__(self, build, environment=None):
        self.build = build.resolve()
        self.environment = environment
        self.cllatency = self.find("cllatency")

    def find(self, name):
        for path in sorted(self.build.rglob(name), key=lambda path: len(path.parts)):
            if path.is_file():
                return path
        sys.exit(f"there is no {name} under {self.build}; build first, or give --build")

    def devices(self, selectors, simulated=False):
        listing, _ = execute([self.cllatency, "list", "--json"], self.environment)
        devices = json.loads(listing)["devices"]
        for selector in selectors:
            if not any(matches(device, i, selector) for i, device in enumerate(devices)):
                sys.exit(f"no device matches '{selector}'; see cllatency list")
        chosen = [device for i, device in enumerate(devices)
                  if device["simulated"] == simulated
                  and (not selectors or any(matches(device, i, s) for s in selectors))]
        return chosen or sys.exit("no real OpenCL device was found or chosen")

    def run_command(self, device, *options):
        return [self.cllatency, "run", "-d", device["id"], *options]

    def run(self, device, *options):
        return execute(self.run_command(device, *options), self.environment)

    def report(self, device, *options):
        return json.loads(self.run(device, *options, "-o", "-")[0])

    def bare(self, device, settings):
        """The medians of one process of the bare loop, by result id."""
        settings = {"platform": device["platform"], "device": device["chip"] or device["name"],
                    **settings}
        if device["uuid"]:
            settings["uuid"] = device["uuid"].replace("-", "").lower()
        experiments = settings.get("experiments", "launch").split(",")
        medians = self.bare_process(
            {**settings, "experiments": ",".join(e for e in experiments if e != "one_core")})
        if "one_core" in experiments and device["type"] == "cpu":
            one_core = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
            medians.update(self.bare_process({**settings, "experiments": "one_core"}, one_core))
        return medians

    def bare_process(self, settings, prefix=()):
        words = [f"{key}={value}" for key, value in settings.items()]
        output, _ = execute([*prefix, self.find("bare-loop"), *words], self.environment)
        return {name: float(value) for name, value in map(str.split, output.splitlines())}


def simulated_driver(build, folder, settings):
    """Installs a simulated device in `folder`. Returns the variables that make it the only one."""
    library = folder / "simulated.so"
    shutil.copy(Programs(build).find("libcllatency-sim.so"), library)
    lines = ["[device]", *(f"{key}={value}" for key, value in settings.items())]
    (folder / "simulated.so.conf").write_text("\n".join(lines) + "\n")
    (folder / "simulated.icd").write_text(f"{library}\n")
    return {"OCL_ICD_VENDORS": f"{folder}/"}


@contextlib.contextmanager
def simulated_device(build, latency_ns):
    """Gives the programs and their one device, on which each phase takes so long."""
    phases = "enqueue queued_to_submit submit_to_start start_to_end completion gap".split()
    with tempfile.TemporaryDirectory() as folder:
        variables = simulated_driver(build, Path(folder), dict.fromkeys(phases, latency_ns))
        programs = Programs(build, {**os.environ, **variables})
        yield programs, programs.devices([], simulated=True)[0]


def results_of(report):
    """The results of a report's one device that have figures, by id."""
    return {result["id"]: result for result in report["devices"][0]["results"]
            if result["status"] == "ok"}


def bare_clock(device):
    """The bare loop knows two clocks, and tries neither where cllatency found none steady."""
    if not device["delay"]["steady"]:
        return None
    if device["delay"]["clock"] == "globaltimer":
        return "globaltimer"
    return "cycle_counter" if device["type"] == "cpu" else None


def bare_settings(report):
    """Has the bare loop follow the plan that cllatency followed, so that their counts agree."""
    plan, clock = report["plan"], bare_clock(report["devices"][0])
    left_out = plan["devices"][0]["skipped"] + ([] if clock else ["gap", "pipeline", "waiting"])
    settings = {**plan["parameters"], **plan["devices"][0]["counts"], "clock": clock}
    arrival = results_of(report).get("arrival.seen")
    settings["memory"] = arrival and arrival["observed"]["host_memory"]
    if settings["memory"] not in ("fine_grain_svm", "nvidia_host_buffer"):
        left_out.append("arrival")
    settings["experiments"] = ",".join(e for e in plan["experiments"] if e not in left_out)
    pauses = [result for result in results_of(report).values() if result["series"] == "idle"]
    if pauses:
        settings["idle.counts"] = ",".join(
            str(pause["count"] // len(pause["process_medians"])) for pause in pauses)
    return settings


def take_turns(programs, device, options, rounds, bare_sides):
    """Runs cllatency and the bare loop in a rotating order.

    Returns cllatency's last results, and for cllatency and then each bare side its process
    medians by id, as a list for each round.
    """
    sides = [{} for _ in range(1 + bare_sides)]
    report = None
    for number in range(rounds):
        for turn in range(len(sides)):
            side = (number + turn) % len(sides)
            if side == 0:
                report = programs.report(device, "--no-raw", *options)
                medians = {name: [value for value in result["process_medians"] if value is not None]
                           for name, result in results_of(report).items()}
                if number == 0:  # Fills the kernel cache, as cllatency's probes have.
                    programs.bare(device, bare_settings(report))
            else:
                processes = [programs.bare(device, {**bare_settings(report), "process": process})
                             for process in range(report["plan"]["devices"][0]["processes"])]
                medians = {name: [process[name] for process in processes] for name in processes[0]}
            for name, values in medians.items():
                sides[side].setdefault(name, []).append(values)
    complete = {name: result for name, result in results_of(report).items()
                if all(len(side.get(name, ())) == rounds for side in sides)}
    return complete, sides


def alternate(sides, rounds):
    """Calls two functions in turns. Returns what each gave, as a list over the rounds."""
    times = [[], []]
    for number in range(rounds):
        for side in (number % 2, 1 - number % 2):
            times[side].append(sides[side]())
    return times


def middle(rounds):
    return statistics.median(value for values in rounds for value in values)


def ratio(top, bottom):
    return top / bottom if top > 0 and bottom > 0 else math.nan


def difference(left, right):
    return left - right


def with_interval(contrast, left, right):
    """A contrast of two sides' medians, and its 95% interval by the bootstrap.

    The sides of one round share the machine's mood, so rounds are drawn in pairs, and then the
    values within each. One round gives no interval.
    """
    draw = random.Random(0).choices
    estimates = []
    for _ in range(400):
        rounds = draw(range(len(left)), k=len(left))
        estimates.append(contrast(*(middle(draw(side[i], k=len(side[i])) for i in rounds)
                                    for side in (left, right))))
    estimate = contrast(middle(left), middle(right))
    if len(left) < 2 or any(map(math.isnan, estimates)):
        return estimate, math.nan, math.nan
    cuts = statistics.quantiles(estimates, n=40)
    return estimate, cuts[0], cuts[-1]


def spell(estimate, form=".3f"):
    value, low, high = estimate
    if math.isnan(value):
        return "-"
    return f"{value:{form}}" + ("" if math.isnan(low) else f" ({low:{form}} to {high:{form}})")


def print_device(device):
    print(f"\n{device['name']}, {device['platform']}, driver {device['driver_version']}")


def print_figure(what, figure, target=None, met=None):
    """`met` is None where the target is not meant for this device or these options."""
    verdict = "does not apply here" if met is None else "met" if met else "MISSED"
    print(f"  {what}: {figure}" + (f"  [target {target}: {verdict}]" if target else ""))


def on_gpu(device, met):
    return met if device["type"] == "gpu" else None
