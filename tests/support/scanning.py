"""What the tests of `cllatency scan` share: a simulated driver that obeys variables."""
import json
import shlex
import shutil
import subprocess
import sys
import unittest

import harness
from comparing import Measuring

SMALL = ("--processes", 5, "--samples", 100, "--no-raw")


def ranking(scan, stage="rankings", index=0):
    """The rows of the first device's deciding result, by name and with the best first."""
    return {row["name"]: {**row, **row["change"]}
            for row in scan["devices"][0][stage][index]["variants"]}


def column(scan, key, **where):
    return {name: row[key] for name, row in ranking(scan, **where).items()}


@unittest.skipIf(sys.platform == "win32", "a shell script stands in for the worker")
class Case(Measuring):
    program = harness.PROGRAM

    def obey(self, usual, cases):
        """`cases` maps a shell's test to the device that a worker then has. A copy of the program
        finds the worker that lies beside it first, and that one chooses the driver."""
        self.simulate(usual)
        folder = self.folder / "bin"
        folder.mkdir(exist_ok=True)
        self.program = shutil.copy(harness.PROGRAM, folder)

        lines = ["#!/bin/sh"]
        lines += [f"{test} && OCL_ICD_VENDORS={shlex.quote(self.vendors(configuration))}"
                  for test, configuration in cases.items()]
        lines += [f"exec {shlex.quote(str(harness.BUILD / 'src/worker/cllatency-worker'))}"]
        (folder / "cllatency-worker").write_text("\n".join(lines) + "\n")
        (folder / "cllatency-worker").chmod(0o755)

    def run_scan(self, *arguments, status=0):
        done = subprocess.run([self.program, "scan", *map(str, (*SMALL, *arguments))],
                              cwd=self.folder, env=self.environment, capture_output=True,
                              encoding="utf-8", timeout=300, check=False)
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr[-3000:])
        return done

    def scan(self, *arguments, status=0):
        """Its JSON. What it printed is in self.text, without line breaks."""
        done = self.run_scan(*arguments, "-o", "scan.json", status=status)
        self.printed = done.stdout
        self.text = " ".join(done.stdout.split())
        return json.loads((self.folder / "scan.json").read_bytes())
