"""A report that cannot be measured again survives the next command that names its file."""
import gzip
import json
import lzma
import os
import resource
import stat
import subprocess

import comparing
import tracing
from comparing import PLAN
from harness import BUILD, SOURCE, device


class Case(comparing.Case, tracing.Case):
    def setUp(self):
        super().setUp()
        self.simulate(device())

    def change_driver(self, configuration):
        """In place, as an upgrade does."""
        with open(f"{self.environment['OCL_ICD_VENDORS']}sim0.so.conf", "w",
                  encoding="utf-8") as file:
            file.write(configuration)

    def names(self, pattern):
        return sorted(path.name for path in self.folder.glob(pattern))


class Replacing(Case):
    def test_the_same_measurement_simply_replaces_its_file(self):
        for _ in range(2):
            self.cllatency("run", *PLAN, "-o", "run.json")
            self.cllatency("trace", "-o", "trace.json", *self.client())
        self.assertEqual(self.names("*.json*"), ["run.json", "trace.json"])

    def test_another_driver_device_or_kind_is_kept_beside_the_new_report(self):
        (self.folder / "d").mkdir()
        path = self.folder / "d/before.json"
        run = ("run", *PLAN, "-o", path)
        trace = ("trace", "-o", path, *self.client())
        self.cllatency(*run)
        path.chmod(0o600)

        upgraded, other = device(driver_version="2.0"), device(driver_version="2.0", name="Other")
        steps = [(upgraded, run), (other, run), (other, trace), (other, ("trace", "--light",
                 *trace[1:])), (upgraded, trace), (upgraded, run)]
        for number, (configuration, command) in enumerate(steps, 1):
            earlier = path.read_bytes()
            self.change_driver(configuration)
            kept = path.with_name(f"before.json{f'.{number}' if number > 1 else ''}.replaced")
            self.assertIn(f"kept as {kept}", self.cllatency(*command).stderr)
            self.assertEqual((kept.read_bytes(), stat.S_IMODE(kept.stat().st_mode)),
                             (earlier, 0o600))
            self.assertNotEqual(path.read_bytes(), earlier)

        self.assertEqual(self.cllatency("report", "d", "-f", "json").stdout, path.read_text())
        self.cllatency("compare", "d/before.json.replaced", path)

    def test_so_is_one_that_cannot_be_read(self):
        report = self.sweep(*PLAN)
        for name, content in (("later", json.dumps({**report, "format_version": 99}).encode()),
                              ("packed", gzip.compress(json.dumps(report).encode()))):
            (self.folder / name).write_bytes(content)
            self.cllatency("run", *PLAN, "-o", name)
            self.assertEqual((self.folder / f"{name}.replaced").read_bytes(), content)

    def test_an_export_refuses_a_compressed_report_under_any_name(self):
        self.cllatency("run", *PLAN, "-o", "base.json")
        for name, module in ("old.json.gz", gzip), ("old.csv", lzma):
            content = module.compress((self.folder / "base.json").read_bytes())
            (self.folder / name).write_bytes(content)
            for writer in ("report", "base.json"), ("compare", "base.json", "base.json"):
                self.assertIn("compressed", self.cllatency(*writer, "-o", name, status=2).stderr)
            self.assertEqual((self.folder / name).read_bytes(), content)

    def test_a_large_report_is_known_wherever_its_format_stands(self):
        report = self.sweep(*PLAN)
        report["devices"][0]["notes"] = ["padding" * 300000]
        self.write("small", self.sweep(*PLAN))
        (self.folder / "large").write_text(json.dumps(report, sort_keys=True), "utf-16")
        self.assertIn("holds a report",
                      self.cllatency("report", "small.json", "-o", "large", status=2).stderr)


class Folders(Case):
    def test_cllatencys_other_json_is_passed_over(self):
        self.cllatency("scan", *PLAN, "--vary", "launch.items=64,128", "--save", "d/",
                       "-o", "d/rank.json")
        self.cllatency("run", *PLAN[:-1], "-o", "one.json")
        for form in "gbench", "trace":
            self.cllatency("report", "one.json", "-f", form, "-o", f"d/{form}.json")
        for command in "report", "check":
            done = self.cllatency(command, "d/")
            self.assertIn("d/gbench.json, d/rank.json, d/trace.json",
                          " ".join((done.stdout + done.stderr).split()))

    def test_a_huge_stray_file_is_not_read(self):
        self.cllatency("run", *PLAN, "-o", "d/")
        for name, beginning in ("core", b"\x7fELF"), ("log", b'{"line": 1}\n'):
            with open(self.folder / "d" / name, "wb") as file:
                file.write(beginning)
                file.truncate(1000 << 20)
        self.cllatency("report", "d/")
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 500 << 10)


class Nightly(Case):
    def night(self, *options):
        """The script's exit status, and the values of cllatency_device_ok."""
        path = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
        done = subprocess.run(["sh", SOURCE / "docs/examples/nightly.sh", "reports", ".",
                               *map(str, PLAN), *options], cwd=self.folder, capture_output=True,
                              env={**self.environment, "PATH": path}, check=False)
        lines = (self.folder / "cllatency.prom").read_text().splitlines()

        # Reports are dated to the second, and these nights are shorter.
        for file in (self.folder / "reports").glob("*.json"):
            report = json.loads(file.read_text())
            file.write_text(json.dumps(
                {**report, "created": f"{int(report['created'][:4]) - 1}{report['created'][4:]}"}))
        return done.returncode, [line.split()[-1] for line in lines
                                 if line.startswith("cllatency_device_ok")]

    def test_the_dashboard_shows_the_night_on_which_the_device_is_gone(self):
        for configuration, status in (("fault=clGetDeviceIDs crash\n" + device(), 4),
                                      (device(type="cpu", name="Processor"), 2)):
            self.change_driver(device())
            self.assertEqual(self.night("-d", "gpu"), (0, ["1"]))
            self.change_driver(configuration)
            self.assertEqual(self.night("-d", "gpu"), (status, ["0"]))

        self.change_driver(device())
        self.cllatency("check", "reports")
        self.environment["OCL_ICD_VENDORS"] = self.vendors()
        self.assertEqual(self.night(), (4, ["0"]))
