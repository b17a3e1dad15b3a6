"""What `cllatency run` does to files, processes and terminals."""
import contextlib
import json
import os
import pty
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

from harness import PROGRAM, Case, device, medians

SHORT = ["--quick", "--samples", 50, "-e", "launch"]
EARLIER = "an earlier report"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


def parent_of(pid):
    """None once the process has ended."""
    with contextlib.suppress(OSError):
        state, parent = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[:2]
        return None if state == "Z" else int(parent)
    return None


class RunCase(Case):
    def setUp(self):
        super().setUp()
        self.simulate(device())
        self.environment["TMPDIR"] = str(self.folder)
        self.output = self.folder / "out" / "report.json"
        self.output.parent.mkdir()
        self.output.write_text(EARLIER)

    def assert_files(self, *added):
        self.assertEqual(self.output.read_text(), EARLIER)
        self.assertCountEqual(os.listdir(self.output.parent), ["report.json", *added])


class Usage(RunCase):
    def test_bad_usage_is_refused_before_anything_is_measured(self):
        touched = self.folder / "touched"
        self.simulate(device(fault=f"clCreateContext print once={touched}"))
        for arguments, hint in (
            (["--quik"], "--quick"),
            (["sweep"], "list, run"),
            (["run", "extra"], "only options"),
            (["--samples"], "needs a value"),
            (["--samples", "many"], "whole number from 1"),
            (["--samples", "100000"], "--no-raw"),
            (["--samples", "10000000", "--processes", "1000"], "GB; ask for fewer"),
            (["--samples", "10000000", "--processes", "1000", "--no-raw"], "GB; ask for fewer"),
            (["--timeout", "0"], "seconds"),
            (["--pin", "x"], "x"),
            (["-e", "lunch"], "cold, launch, sync"),
            (["--set", "launch.kernel"], "PARAMETER=VALUE"),
            (["--set", "launch.kernel=add"], "copy,delay,empty"),
            (["--set", "gap.dealy=1us"], "gap.delay"),
            (["-d", "Radeon"], "0  Simulated GPU"),
            (["-o", "absent/report.json"], "absent/report.json"),
            (["-o", f"{self.output}/below/"], "report.json"),
            (["-o", ""], "cannot write"),
            (["-o", "report.txt"], "cllatency report"),
        ):
            with self.subTest(arguments):
                done = self.cllatency(*arguments, status=2)
                self.assertIn(hint, done.stderr)
                self.assertEqual(done.stdout, "")
        self.assertFalse(touched.exists())
        self.cllatency(*SHORT)
        self.assertTrue(touched.exists())

    def test_help_lists_every_parameter_with_a_default_that_can_be_set(self):
        text = self.cllatency("help", "parameters").stdout
        listed = re.findall(r"^ +(\w+\.\w+)=(\S+)", text, re.M)
        default = self.sweep("--quick", "-e", "cold")["plan"]["parameters"]
        self.assertCountEqual(dict(listed), default)
        explicit = self.sweep("--quick", "-e", "cold", *(f"--set={k}={v}" for k, v in listed))
        self.assertEqual(explicit["plan"]["parameters"], default)

    def test_durations_may_be_in_minutes_and_hours(self):
        plan = self.sweep(*SHORT, "--budget", "1h", "--timeout", "2m")["plan"]
        self.assertEqual((plan["budget_ns"], plan["timeout_ns"]), (3600e9, 120e9))

    def test_simulated_figures_are_labelled(self):
        self.assertIn("SIMULATED", self.cllatency(*SHORT).stdout)


class Files(RunCase):
    def test_a_report_is_replaced_whole(self):
        with self.output.open() as reader:
            self.assertIn("round trip", self.cllatency(*SHORT, "-o", self.output).stdout)
            self.assertEqual(reader.read(), EARLIER)
        self.assertTrue(json.loads(self.output.read_text())["complete"])
        self.assertEqual(os.listdir(self.output.parent), ["report.json"])

    def test_a_folder_gets_a_new_file_each_time(self):
        for _ in range(2):
            self.cllatency(*SHORT, "-o", "new/folder/")
        self.assertEqual(len(list(self.folder.glob("new/folder/*.json"))), 2)

    def test_a_full_disk_keeps_the_earlier_report_and_the_summary(self):
        done = self.cllatency(
            *SHORT, "-o", self.output, status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertIn(f"cannot write {self.output}", done.stderr)
        self.assertIn("round trip", done.stdout)
        self.assert_files()

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = self.cllatency(*SHORT, "-o", "-", status=2, capture_output=False, stdout=full,
                                  stderr=subprocess.PIPE)
        self.assertIn("No space left", done.stderr)

    def test_a_run_that_measured_nothing_keeps_the_earlier_report(self):
        self.simulate()
        self.cllatency(*SHORT, "-o", self.output, status=4)
        self.assert_files()
        self.simulate(device(fault="clCreateContext error"))
        self.cllatency(*SHORT, "-o", self.output, status=3)
        self.assert_files("report.json.partial")


class Signals(RunCase):
    def signal_while_hung(self, number, process):
        """Sends a signal once that process's driver hangs, and sees the worker end."""
        struck = self.folder / f"struck-{number}"
        self.simulate(device(fault=f"clFinish hang process={process} once={struck}"))
        with subprocess.Popen([PROGRAM, *map(str, SHORT), "--timeout", "200", "-o", self.output],
                              env=self.environment, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as sweep:
            try:
                wait_until(struck.exists)
                worker, = [pid for pid in os.listdir("/proc")
                           if pid.isdigit() and parent_of(pid) == sweep.pid]
                sweep.send_signal(number)
                status = sweep.wait(60)
            finally:
                sweep.kill()
        wait_until(lambda: parent_of(worker) is None)
        return status

    def test_an_interrupted_run_goes_to_a_partial_file(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            with self.subTest(number):
                self.assertEqual(self.signal_while_hung(number, process=4), 130)
                self.assert_files("report.json.partial")
                partial = Path(f"{self.output}.partial")
                report = json.loads(self.cllatency("report", partial, "--format", "json").stdout)
                partial.unlink()
                self.assertFalse(report["complete"])
                self.assertEqual(medians(report)["launch.round_trip"], 13000)
                self.assertEqual([entry["outcome"] for entry in report["devices"][0]["processes"]],
                                 ["ok", "interrupted"])

    def test_an_interruption_before_any_figure_saves_nothing(self):
        self.assertEqual(self.signal_while_hung(signal.SIGINT, process=2), 130)
        self.assert_files()

    def test_no_worker_outlives_a_killed_parent(self):
        self.assertEqual(self.signal_while_hung(signal.SIGKILL, process=3), -signal.SIGKILL)
        self.assert_files()


class Terminal(RunCase):
    def on_terminal(self, *arguments, **variables):
        ours, theirs = pty.openpty()
        shown = b""
        with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=theirs, stderr=theirs,
                              env={**self.environment, "TERM": "xterm", **variables}) as run:
            os.close(theirs)
            # Linux ends a terminal's output with an error.
            with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):
                while part := terminal.read(65536):
                    shown += part
        self.assertEqual(run.returncode, 0, shown)
        return shown.decode()

    def test_a_terminal_gets_a_bar_with_the_time_left(self):
        self.simulate(device(context=300000000), virtual_time=False)
        shown = self.on_terminal(*SHORT)
        self.assertRegex(shown, r"\r█+░+ \d/3  \d+:\d\d left")
        self.assertNotIn("[1/3]", shown)

    def test_colour_obeys_no_color(self):
        self.assertIn("\x1b[", self.on_terminal(*SHORT))
        self.assertNotIn("\x1b", self.on_terminal(*SHORT, NO_COLOR="1"))

    def test_a_pipe_gets_plain_lines(self):
        self.simulate(device(context=100000000), virtual_time=False)
        done = self.cllatency(*SHORT, encoding=None)
        self.assertRegex(done.stderr, rb"\[\d/3\] Simulated GPU: process \d\n")
        self.assertNotRegex(done.stdout + done.stderr, b"[\r\x1b]")
