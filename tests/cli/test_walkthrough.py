"""The commands of docs/walkthrough.md, run as they stand."""
import json
import re
import shutil
import subprocess
import sys
import unittest

import harness
from harness import findings

DOCS = harness.SOURCE / "docs"


@unittest.skipUnless(sys.platform == "linux", "tracing needs Linux")
@unittest.skipIf(harness.build_option("b_sanitize") != "none", "the example has no sanitizer")
class Walkthrough(harness.Case):
    def test_it_leads_from_the_slow_program_to_the_fix_and_a_reproducer(self):
        self.use_real_drivers("pocl")
        self.environment["PATH"] = f"{harness.PROGRAM.parent}:{self.environment['PATH']}"
        shutil.copy(DOCS / "examples/solver.c", self.folder)
        page = (DOCS / "walkthrough.md").read_text(encoding="utf-8")

        output = ""
        for commands in re.findall(r"```sh\n(.*?)```", page, re.S):
            done = subprocess.run(["sh", "-ec", commands], cwd=self.folder, env=self.environment,
                                  capture_output=True, encoding="utf-8", timeout=500, check=False)
            self.assertEqual(done.returncode, 0, commands + done.stdout + done.stderr)
            output += done.stdout

        lines = (DOCS / "examples/solver.c").read_text().splitlines()
        read = 1 + next(i for i, line in enumerate(lines) if "clEnqueueReadBuffer" in line)
        trace = json.loads((self.folder / "slow.json").read_text(encoding="utf-8"))
        self.assertIn(f"solver.c:{read}", json.dumps(findings(trace)["sync_dominates"]))
        self.assertIn(f"solver.c:{read}", page)
        self.assertRegex(output, r"trace\.counts\.waits .* improved")
        self.assertIn("One iteration: median", output)
