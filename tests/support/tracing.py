"""What the tests of `cllatency trace` share."""
import json
import subprocess
import sys
import unittest

import harness

CLIENTS = harness.BUILD / "tests/programs"
# A prefix for a command under each loader: the system's, and any in a folder of build-loaders/.
# .dev/loaders.sh puts CUDA's there, which ignores layers.
LOADERS = {"system": [], **{
    library.parent.name: ["env", f"LD_LIBRARY_PATH={library.parent}"]
    for library in sorted(harness.SOURCE.glob("build-loaders/*/libOpenCL.so.1"))}}


def counts(report, index=0):
    """The number of commands of each name."""
    return {result["label"]: result["observed"]["commands"]
            for result in report["devices"][index]["results"]
            if result["series"] == "trace.driver_wait"}


def advice(report):
    """The ids of the findings about the program that are shown unasked, in their order."""
    return [name for name, finding in harness.findings(report).items()
            if not finding.get("minor") and name not in ("noisy_host", "bad_timestamps")]


def notes(report):
    return " ".join(report["devices"][0]["notes"])


@unittest.skipUnless(sys.platform == "linux", "the recorder is for Linux")
class Case(harness.Case):
    # Not to play it saves seconds a trace in real time, but leaves the gains unknown.
    plays_the_loop = True

    def setUp(self):
        super().setUp()
        self.temporary = self.folder / "temporary"
        self.temporary.mkdir()
        self.environment["TMPDIR"] = str(self.temporary)
        self.done = None

    def client(self, name="traced-program", /, **options):
        """Its command line. The name of the link gives it virtual time, where that is loaded."""
        link = self.folder / f"virtual-{name}"
        if not link.exists():
            link.symlink_to(next(harness.BUILD.glob(f"tests/*/{name}")))
        # The clients, like most programs, leave their OpenCL objects to the exit.
        return ["env", "LSAN_OPTIONS=detect_leaks=0", str(link),
                *(f"{key}={value}" for key, value in options.items())]

    def run_client(self, command, **options):
        """Runs it untraced."""
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True,
                              encoding="utf-8", timeout=300, check=False, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def trace(self, command, *options, status=0):
        """The report, which the tool must be able to read. The rest is in self.done."""
        path = self.folder / "trace.json"
        path.unlink(missing_ok=True)

        # A busy machine must not cut the playing short.
        budget = "--budget", "10m" if self.plays_the_loop else "0"
        self.done = self.cllatency("trace", "-o", path, *budget, *options, "--", *command,
                                   status=status)
        self.assertEqual(list(self.temporary.glob("cllatency-*")), [])
        self.cllatency("report", path)
        return json.loads(path.read_text(encoding="utf-8"))

    def said(self):
        """The latest summary, as one line."""
        return " ".join(self.done.stderr.split())

    def trace_client(self, **options):
        return self.trace(self.client(**options))
