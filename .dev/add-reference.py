#!/usr/bin/env python3
"""Makes a reference of a default sweep, in data/references/. Without one, it measures first."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FEWEST_PROCESSES = 5

# What the judge and the findings read of a result, and what makes it readable.
KEPT = ("id", "experiment", "method_version", "label", "parameters", "observed", "clock", "unit",
        "role", "leads", "part_of", "split_varies", "confined", "series", "x", "x_unit",
        "status", "count", "median", "median_low", "median_high", "p99", "process_medians")


def rounded(value: Any) -> Any:
    """To four significant digits, which is far below what any two runs share."""
    if isinstance(value, list):
        return [rounded(item) for item in value]
    if not isinstance(value, float):
        return value
    short = float(f"{value:.4g}")
    return int(short) if short.is_integer() else short


def trimmed(result: dict[str, Any]) -> dict[str, Any]:
    return {key: result[key] if key == "x" else rounded(result[key]) for key in KEPT
            if result.get(key) not in (None, {}, [])}


def why_unfit(device: dict[str, Any]) -> str:
    if device.get("simulated"):
        return "it is simulated"
    if device["status"] != "ok":
        return f"its status is {device['status']}"
    if len(device["processes"]) < FEWEST_PROCESSES:
        return f"it has fewer than {FEWEST_PROCESSES} processes"
    if any(finding["id"] == "noisy_host" for finding in device["findings"]):
        return "its host was noisy"
    return ""


def write_reference(report: dict[str, Any], device: dict[str, Any], folder: Path) -> Path:
    """Each gets a host name of its own, since rented machines share theirs."""
    name = device["name"]
    if device["type"] == "cpu":
        name = f"{report['host']['cpu']} {device['platform'].replace('(R)', '')}"
    stem = re.sub(r"\W+", "-", name.lower()).strip("-")
    number = 1
    while (path := folder / f"{stem}-{number}.json").exists():
        number += 1

    cited = {each for finding in device["findings"] for each in finding["evidence"]}
    results = [trimmed(result) for result in device["results"]
               if result["status"] == "ok" and (result["role"] != "info" or result["id"] in cited)]
    device = {key: value for key, value in device.items() if key not in ("events", "calls")}
    reference = {**report, "label": "", "host": {**report["host"], "name": path.stem},
                 "devices": [{**device, "results": results}]}

    # One line for each result.
    text = json.dumps(reference, separators=(",", ":")).replace('{"id":', '\n{"id":')
    path.write_text(text + "\n", encoding="utf-8")
    return path


def list_for_meson(folder: Path) -> None:
    names = "".join(f"  '{path.name}',\n" for path in sorted(folder.glob("*.json")))
    recipe = folder / "meson.build"
    if recipe.exists():
        recipe.write_text(re.sub(r"(?s)= \[\n.*?\]", f"= [\n{names}]", recipe.read_text(), count=1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", nargs="?", type=Path)
    parser.add_argument("--program", type=Path, default=ROOT / "build/cllatency")
    parser.add_argument("--folder", type=Path, default=ROOT / "data/references")
    options = parser.parse_args()

    def cllatency(*words: str, given: bytes = b"") -> bytes:
        done = subprocess.run([options.program, *words], input=given, stdout=subprocess.PIPE)
        if done.returncode != 0:
            sys.exit(done.returncode)
        return done.stdout

    measured = b"" if options.report else cllatency("run", "--no-raw", "-o", "-")
    report = json.loads(cllatency("report", "--anonymize", "-f", "json",
                                  str(options.report or "-"), given=measured))
    unfit = [f"{device['name']} is no reference: {why_unfit(device)}"
             for device in report["devices"] if why_unfit(device)]
    for device in report["devices"]:
        if not why_unfit(device):
            print(write_reference(report, device, options.folder))
    list_for_meson(options.folder)
    if unfit:
        sys.exit("\n".join(unfit))


if __name__ == "__main__":
    main()
