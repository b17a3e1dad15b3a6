#!/usr/bin/env python3
"""Whether a trace of a program on somebody else's library names lines in the program's own file."""

from pathlib import Path

import benchlib
import real_programs
from benchlib import print_figure
from tracelib import traced


def is_in_own_file(sites):
    return any(site["own"] and site["file"] and Path(site["file"]).parent == real_programs.SOURCES
               for site in sites)


def main():
    parser = benchlib.parser(__doc__)
    parser.add_argument("--steps", type=benchlib.positive, default=50)
    options = parser.parse_args()
    programs = benchlib.Programs(options.build)
    for device in programs.devices(options.device):
        benchlib.print_device(device)
        for name in *real_programs.SCRIPTS, *real_programs.COMPILED:
            command = real_programs.command(programs, device, name)
            if not command:
                print_figure(name, "not installed")
                continue

            _, report = traced(programs, [*command, f"steps={options.steps}"], "--budget", 0)
            holders = [item for item in report["findings"] + report["results"]
                       if item.get("sites") and item.get("series") != "trace.call"]
            found = sum(is_in_own_file(item["sites"]) for item in holders)
            print_figure(f"{name}: findings and commands with a site in its own file",
                         f"{found} of {len(holders)}", "all", 0 < found == len(holders))


if __name__ == "__main__":
    main()
