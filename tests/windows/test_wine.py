"""cllatency.exe under Wine, on the real PoCL. .dev/windows.sh runs this."""
import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ACCENTED = "café 日本"


class WineCase(unittest.TestCase):
    program = os.environ.get("CLLATENCY_EXE")

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"cllatency {ACCENTED} "))
        self.addCleanup(shutil.rmtree, self.folder)
        vendors = self.folder / "vendors"
        vendors.mkdir()
        shutil.copy("/etc/OpenCL/vendors/pocl.icd", vendors)
        self.environment = {**os.environ, "OCL_ICD_VENDORS": f"{vendors}/"}

    def cllatency(self, *arguments, status=0, **options):
        done = subprocess.run(["wine", self.program, *arguments], cwd=self.folder, timeout=300,
                              env=self.environment, capture_output=True, **options)
        self.assertEqual(done.returncode, status,
                         (done.stdout[-2000:] + done.stderr).decode(errors="replace"))
        return done

    def report(self, name):
        return json.loads((self.folder / name).read_bytes())


class Sweeps(WineCase):
    def test_a_sweep_measures_and_records_windows(self):
        self.environment["AMD_COMGR_CACHE"] = ACCENTED
        done = self.cllatency("run", "--quick", "--label", ACCENTED, "-o", f"{ACCENTED}.json")
        self.assertIn("queued → start", done.stdout.decode())
        report = self.report(f"{ACCENTED}.json")
        self.assertTrue(report["complete"])
        self.assertEqual(report["label"], ACCENTED)
        self.assertRegex(report["host"]["system"], r"Windows 10.* \(Wine \d")
        self.assertRegex(report["host"]["kernel"], r"^Windows NT 10\.0\.\d{5}\.\d+$")
        (device,) = report["devices"]
        self.assertEqual(device["platform"], "Portable Computing Language")
        self.assertEqual(device["settings"]["gpu_scheduling"], "unknown")
        self.assertEqual(device["settings"]["AMD_COMGR_CACHE"], ACCENTED)
        results = {result["id"]: result for result in device["results"]}
        for name in ("launch.round_trip", "launch.queued_to_start", "sync.poll"):
            self.assertGreater(results[name]["median"], 0, name)
        self.assertIn(results["sync.callback"]["status"], ("ok", "unsupported"))
        self.assertGreaterEqual(results["idle.after_100us"]["observed"]["pause_actual_ns"], 1e5)

    def test_piped_json_is_the_saved_bytes(self):
        self.cllatency("run", "--quick", "-e", "launch", "--pin", "0", "-o", f"{ACCENTED}\\new\\")
        (saved,) = (self.folder / ACCENTED / "new").iterdir()
        self.assertEqual(self.report(saved)["devices"][0]["settings"]["cpu_affinity"], "0")
        piped = self.cllatency("report", "-", "--format", "json", input=saved.read_bytes())
        self.assertEqual(piped.stdout, saved.read_bytes())

    def test_ab_gives_each_side_its_variables_and_compare_lists_gpu_scheduling(self):
        loose = ("--threshold", "1000000")
        self.cllatency("ab", "--processes", "5", "--samples", "100", "-e", "launch", *loose,
                       "--b", f"amd_comgr_cache={ACCENTED}", "--save", "ab\\")
        (new,) = self.folder.glob("ab/b/*.json")
        self.assertNotIn(b"could not share", new.read_bytes())
        new.write_bytes(new.read_bytes().replace(b'scheduling": "unknown"', b'scheduling": "on"'))
        done = self.cllatency("compare", "ab\\a", "ab\\b", "--format", "json", *loose)
        changed = {change["key"].split(".")[-1]: (change["base"], change["new"])
                   for change in json.loads(done.stdout)["devices"][0]["changed"]}
        self.assertEqual(changed["gpu_scheduling"], ("unknown", "on"))
        self.assertEqual(changed["AMD_COMGR_CACHE"][1], ACCENTED)


class BadDrivers(WineCase):
    """Wine hands OpenCL calls to this machine's loader, and so to the simulated driver."""

    def simulate(self, fault):
        library = self.folder / "sim.so"
        shutil.copy(os.environ["CLLATENCY_SIM"], library)
        Path(f"{library}.conf").write_text(f"[device]\npci=0000:03:00.0\nfault={fault}\n")
        (self.folder / "vendors/pocl.icd").write_text(f"{library}\n")

    def live_workers(self):
        mapped = []
        for maps in Path("/proc").glob("[0-9]*/maps"):
            with contextlib.suppress(OSError):
                mapped.append(maps.read_bytes())
        return sum(bytes(self.folder / "sim.so") in content for content in mapped)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def start(self, *arguments):
        sweep = subprocess.Popen(["wine", self.program, *arguments], cwd=self.folder,
                                 env=self.environment, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.PIPE)
        self.addCleanup(sweep.stderr.close)
        self.addCleanup(sweep.wait)
        self.addCleanup(sweep.kill)
        return sweep

    def test_the_watchdog_ends_a_hung_worker(self):
        self.simulate("clCreateContext hang")
        self.cllatency("run", "--processes", "1", "-e", "launch", "--timeout", "2", "-o", "r.json",
                       status=3)
        (device,) = self.report("r.json")["devices"]
        self.assertEqual(device["status"], "failed")
        self.assertIn("timed out", device["reason"])
        self.wait_until(lambda: self.live_workers() == 0)

    def test_ctrl_c_saves_the_report(self):
        self.simulate("clCreateContext print")
        sweep = self.start("run", "-e", "launch", "--processes", "100", "-o", "r.json")
        self.assertTrue(any(b"process 2" in line for line in sweep.stderr))
        sweep.send_signal(signal.SIGINT)
        self.assertEqual(sweep.wait(60), 130)
        report = self.report("r.json.partial")
        self.assertFalse(report["complete"])
        self.assertIn("ok", [result["status"] for result in report["devices"][0]["results"]])
        self.wait_until(lambda: self.live_workers() == 0)

    def test_workers_die_with_their_parent(self):
        self.simulate("clCreateContext hang once=struck")
        sweep = self.start("run", "--timeout", "300")
        self.wait_until((self.folder / "struck").exists)
        self.assertGreater(self.live_workers(), 0)
        sweep.kill()
        sweep.wait()
        self.wait_until(lambda: self.live_workers() == 0)


class Refusals(WineCase):
    def test_a_missing_file_is_named(self):
        done = self.cllatency("report", f"{ACCENTED}.json", status=2)
        self.assertIn(f"cannot read {ACCENTED}.json: ", done.stderr.decode())

    def test_files_are_told_apart_by_identity(self):
        kept = (Path(__file__).parents[1] / "data/format-1.json").read_bytes()
        (self.folder / "base.json").write_bytes(kept)
        (self.folder / "link.json").symlink_to("base.json")
        for output in ("BASE.JSON", ".\\base.json", f"Z:{self.folder}/Base.json", "link.json"):
            for writer in (("check", "base.json", "--save"), ("report", "base.json", "-o")):
                done = self.cllatency(*writer, output, status=2)
                self.assertIn(b"would replace the input", done.stderr)
        done = self.cllatency("check", "base.json", "--save", "a.json", "-o", "A.JSON", status=2)
        self.assertIn(b"are the same", done.stderr)
        self.assertEqual((self.folder / "base.json").read_bytes(), kept)
        self.assertCountEqual(os.listdir(self.folder), ["base.json", "link.json", "vendors"])

    def test_a_console_shows_accents(self):
        screen, line = os.openpty()
        self.addCleanup(os.close, screen)
        subprocess.run(["setsid", "--ctty", "--wait", "wine", self.program, "report", "café→"],
                       stdin=line, stdout=line, stderr=line, timeout=300)
        os.close(line)
        shown = b""
        with contextlib.suppress(OSError):  # A terminal that nobody holds ends in an error.
            while chunk := os.read(screen, 4096):
                shown += chunk
        self.assertIn("café→", shown.decode())

    def test_no_opencl_dll_says_what_to_install(self):
        self.environment["WINEDLLOVERRIDES"] += ";opencl="
        done = self.cllatency("run", status=4)
        self.assertIn(b"missing OpenCL.dll", done.stderr)
        self.assertIn(b"graphics driver", done.stderr)


if __name__ == "__main__":
    unittest.main()
