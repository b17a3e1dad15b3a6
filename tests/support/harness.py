"""What the end-to-end tests share. Run one file with: meson test -C build FOLDER/NAME"""
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLLATENCY_BUILD", SOURCE / "build")).resolve()
PROGRAM = BUILD / "cllatency"
SYSTEM_VENDORS = Path("/etc/OpenCL/vendors")

slow = unittest.skipUnless(os.environ.get("CLLATENCY_TEST_ALL"), "runs with ./dev test --all")


def build_option(name):
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return next(option["value"] for option in options if option["name"] == name)


def device(**keys):
    """A device's section for the simulated driver; a list repeats its key."""
    lines = ["[device]"]
    for key, values in keys.items():
        lines += [f"{key}={value}" for value in (values if isinstance(values, list) else [values])]
    return "\n".join(lines) + "\n"


def results(report, index=0):
    return {result["id"]: result for result in report["devices"][index]["results"]}


def medians(report, index=0):
    return {name: result["median"] for name, result in results(report, index).items()}


def findings(report, index=0):
    return {finding["id"]: finding for finding in report["devices"][index]["findings"]}


class Case(unittest.TestCase):
    """Each test has a folder of its own, and sees no driver unless it asks for one."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cllatency-test-"))
        self.addCleanup(shutil.rmtree, self.folder, ignore_errors=True)
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name not in ("OCL_ICD_FILENAMES", "MALLOC_PERTURB_", "NO_COLOR")
        }
        sanitizer = os.environ.get("ASAN_OPTIONS", "")
        # A sanitizer's usual exit status, 1, would pass for a regression.
        self.environment["ASAN_OPTIONS"] = f"{sanitizer}:verify_asan_link_order=0:exitcode=99"
        self.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=99"
        self.environment["OCL_ICD_VENDORS"] = self.vendors()
        self.environment["XDG_CONFIG_HOME"] = str(self.folder / "settings")

    def vendors(self, *configurations):
        """A new value for OCL_ICD_VENDORS, with a simulated driver for each configuration."""
        folder = Path(tempfile.mkdtemp(prefix="vendors-", dir=self.folder))
        for number, configuration in enumerate(configurations):
            library = folder / f"sim{number}.so"
            shutil.copy(BUILD / "tests/sim/libcllatency-sim.so", library)
            Path(f"{library}.conf").write_text(configuration)
            (folder / f"sim{number}.icd").write_text(f"{library}\n")
        return f"{folder}/"

    def simulate(self, *configurations, virtual_time=True):
        self.environment["OCL_ICD_VENDORS"] = self.vendors(*configurations)
        self.environment.pop("LD_PRELOAD", None)
        if virtual_time:
            self.preload(BUILD / "tests/sim/libcllatency-sim-clock.so")

    def preload(self, library):
        """From a copy: LD_PRELOAD splits at blanks, which the checkout's path may have."""
        copy = self.folder / library.name
        if not copy.exists():
            shutil.copy(library, copy)
        earlier = self.environment.get("LD_PRELOAD")
        self.environment["LD_PRELOAD"] = f"{earlier}:{copy}" if earlier else str(copy)

    def use_real_drivers(self, *names):
        """Installed ones, by their entries' names: pocl, rusticl, mesa."""
        folder = self.vendors()
        for name in names:
            if not (SYSTEM_VENDORS / f"{name}.icd").exists():
                self.skipTest(f"{name} is not installed")
            shutil.copy(SYSTEM_VENDORS / f"{name}.icd", folder)
        self.environment.pop("LD_PRELOAD", None)
        self.environment.update(OCL_ICD_VENDORS=folder, RUSTICL_ENABLE="llvmpipe", LP_CL="1")

    def cllatency(self, *arguments, status=0, **options):
        """Runs it in the test's folder, and checks the exit status unless that is None."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            **{"cwd": self.folder, "env": self.environment, "capture_output": True,
               "encoding": "utf-8", "timeout": 300, **options},
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"{done.stdout}"[-3000:] + f"{done.stderr}")
        return done

    def sweep(self, *arguments, status=0):
        return json.loads(self.cllatency("run", "-o", "-", *arguments, status=status).stdout)

    def sweep_device(self, *arguments, status=0, **keys):
        """A quick sweep of one simulated device."""
        self.simulate(device(**keys))
        return self.sweep("--quick", *arguments, status=status)

    def wait_until(self, has_happened):
        """For what another process does in its own time."""
        deadline = time.monotonic() + 60
        while not has_happened():
            self.assertLess(time.monotonic(), deadline, "it did not happen within a minute")
            time.sleep(0.01)

    def assert_holds(self, mapping, expected):
        self.assertEqual({key: mapping.get(key) for key in expected}, expected)


class FindingCase(Case):
    def finding(self, report, name):
        found = findings(report)
        self.assertIn(name, found)
        self.assertTrue(found[name]["summary"] and found[name]["advice"])
        self.assertTrue(found[name]["evidence"])
        self.assertLessEqual(set(found[name]["evidence"]), set(results(report)))
        return found[name]
