#!/usr/bin/env python3
"""Does a comparison of a whole fleet stay quiet, name one slow GPU, and fit its time and memory?

Each GPU of the fleet is made of processes drawn, without replacement, from two real reports.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import benchlib
from benchlib import print_figure

GPUS = 8
VARIANTS = 500


def resample(draw, devices, factor=1):
    """A device as JSON, with @ID@ for its id and UUID. Most summaries stay the first report's."""
    sources = draw.sample(devices, 2)
    places = [(side, index) for side, source in enumerate(sources)
              for index in range(len(source["processes"]))]
    chosen = draw.sample(places, len(sources[0]["processes"]))
    by_id = [{result["id"]: result for result in source["results"]} for source in sources]
    results = []
    for name, result in by_id[0].items():
        result = {key: value for key, value in result.items() if key != "samples"}
        scale = factor if result["experiment"] == "launch" else 1
        for key, by in ("process_medians", scale), ("process_p99s", scale), ("process_controls", 1):
            if all(side[name].get(key) for side in by_id):
                values = (by_id[side][name][key][index] for side, index in chosen)
                result[key] = [value and value * by for value in values]
        if any(result["process_medians"]):
            result["median"] = statistics.median(filter(None, result["process_medians"]))
        results.append(result)
    processes = [sources[side]["processes"][index] for side, index in chosen]
    return json.dumps({**sources[0], "id": "@ID@", "uuid": "@ID@", "pci": None, "events": [],
                       "processes": processes, "results": results})


def write_fleet(folder, template, hosts, device_for):
    folder.mkdir(exist_ok=True)
    for host in range(hosts):
        devices = ",".join(device_for(host, gpu).replace("@ID@", f"gpu-{host}-{gpu}")
                           for gpu in range(GPUS))
        head = json.dumps({**template, "host": {**template["host"], "name": f"node{host}"}})
        (folder / f"{host}.json").write_text(f'{head[:-1]}, "devices": [{devices}]}}')


def compare(programs, folder):
    """The exit status, the text, the seconds and the peak megabytes."""
    begin = time.perf_counter()
    with subprocess.Popen([programs.cllatency, "compare", folder / "base", folder / "new"],
                          stdout=subprocess.PIPE, text=True) as child:
        text = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return child.returncode, text, time.perf_counter() - begin, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--reports", type=Path, metavar="DIR",
                        help="default sweeps of one device; else twelve are measured first")
    parser.add_argument("--hosts", type=benchlib.positive, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--trials", type=benchlib.positive, default=20)
    options = parser.parse_args()
    programs = benchlib.Programs(options.build)
    if options.reports:
        reports = [json.loads(path.read_text()) for path in sorted(options.reports.glob("*.json"))]
    else:
        device = programs.devices(options.device)[0]
        reports = [programs.report(device, "--no-raw") for _ in range(12)]
    if len(reports) < 2:
        sys.exit("it takes two reports or more")
    devices = [report.pop("devices")[0] for report in reports]
    benchlib.print_device(devices[0])
    draw = random.Random(options.seed)
    variants = [resample(draw, devices) for _ in range(VARIANTS)]

    quiet, slowed = [], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for trial in range(options.trials):
            for side in ("base", "new"):
                write_fleet(folder / side, reports[0], options.hosts,
                            lambda host, gpu: draw.choice(variants))
            quiet.append(compare(programs, folder))
            if trial % 4 == 0:
                write_fleet(folder / "new", reports[0], 1, lambda host, gpu: resample(
                    draw, devices, factor=2 if gpu == 3 else 1))
                slowed.append(compare(programs, folder))

    passed = sum(status == 0 for status, *_ in quiet)
    named = sum(status == 1 and " 1 of " in text and "node0: regressed" in text
                for status, text, *_ in slowed)
    seconds, megabytes = (max(run[column] for run in quiet + slowed) for column in (2, 3))
    print_figure(f"{options.hosts} hosts of {GPUS}, unchanged: exit 0", f"{passed} of {len(quiet)}",
                 "95%", passed >= 0.95 * len(quiet))
    print_figure("one slowed twofold: it alone is named", f"{named} of {len(slowed)}", "always",
                 named == len(slowed))
    print_figure("longest comparison", f"{seconds:.1f} s", "30 s", seconds <= 30)
    print_figure("most memory", f"{megabytes:.0f} MB", "500 MB", megabytes <= 500)


if __name__ == "__main__":
    main()
