#!/usr/bin/env python3
"""Runs every benchmark in this folder, or the one named with its own options."""

import argparse
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main():
    scripts = {path.stem[len("bench_"):]: path for path in sorted(HERE.glob("bench_*.py"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", default=str(HERE.parents[1] / "build"), metavar="DIR")
    parser.add_argument("name", nargs="?", choices=scripts)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="see NAME --help")
    arguments = parser.parse_args()
    failed = []
    for name in [arguments.name] if arguments.name else scripts:
        print(f"== {name}", flush=True)
        begin = time.monotonic()
        command = [sys.executable, scripts[name], "--build", arguments.build, *arguments.options]
        if subprocess.run(command, check=False).returncode != 0:
            failed.append(name)
        print(f"\n== {name} took {time.monotonic() - begin:.0f} s\n", flush=True)
    if failed:
        sys.exit("could not be run to the end: " + ", ".join(failed))


if __name__ == "__main__":
    main()
