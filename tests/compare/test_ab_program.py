"""`ab -- PROGRAM`: the user's program under two environments."""
import json
import os
import subprocess
import sys
import unittest

from comparing import Measuring, rows
from harness import BUILD, PROGRAM, device, slow
from report_schema import validate

TIME = "program.time"
# No noise reaches this threshold, and six pairs settle it.
LOOSE = ("--threshold", 1000000, "--processes", 6)


def shell(script):
    return ("--", "sh", "-c", script)


@unittest.skipUnless(sys.platform == "linux", "programs are run on Linux only")
class Program(Measuring):
    def ab(self, *options, script, status=0):
        done = self.cllatency("ab", "-f", "json", *options, *shell(script), status=status)
        return json.loads(done.stdout)

    def log(self):
        return (self.folder / "log").read_text()

    def start(self, *arguments, **options):
        return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, text=True,
                                env=self.environment, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, start_new_session=True, **options)

    def child_is_gone(self):
        state = subprocess.run(["cat", f"/proc/{int(self.log())}/stat"], capture_output=True,
                               text=True, check=False).stdout
        return not state or " Z " in state

    def test_a_slower_side_regresses_and_the_saved_reports_say_the_same(self):
        comparison = self.ab("--a", "PAUSE=0", "--b", "PAUSE=0.15", "--processes", 6,
                             "--save", "kept", script="sleep $PAUSE", status=1)
        self.assert_holds(rows(comparison)[TIME], {"verdict": "regressed", "decisive": True})
        self.assertGreater(rows(comparison)[TIME]["new"], 0.15e9)

        again = self.judge("compare", "kept/a", "kept/b", verdict="regressed")
        self.assertEqual(again["devices"][0]["results"], comparison["devices"][0]["results"])
        self.judge("compare", "kept/b", "kept/a", verdict="improved")

        report, = self.saved("kept/b/*")
        validate(report)
        self.assertNotIn("PAUSE", json.dumps(report))
        self.assertIn("use ab", self.cllatency("check", "kept/a", status=2).stderr)

    def test_two_commands_get_one_line_and_no_word_of_a_driver(self):
        commands = ("--a-command", "printf a >> log", "--b-command", "printf b >> log; sleep 0.15")
        done = self.cllatency("ab", *commands, "--processes", 6, "--save", "kept", status=1)
        self.assertRegex(self.log(), "^ab(abba|baab){3}")
        self.assertRegex(done.stdout, r"^REGRESSED: b takes [\d.]+ times as long as a \(.*\): "
                                      r".*s against .*s\.\n$")

        for form in "text", "markdown", "html":
            text = self.cllatency("compare", "kept/a", "kept/b", "-v", "-f", form, status=1).stdout
            self.assertIn("program.time", text)
            self.assertNotRegex(text, r"(?i)\bdriver\b")
        self.assertNotIn("printf", json.dumps(self.saved("kept/*/*")))

    def test_a_command_needs_its_partner_and_excludes_a_program(self):
        for arguments in (("--a-command", "true"), ("--a-command", "", "--b-command", "true"),
                          ("--a-command", "true", "--b-command", "true", "--", "true")):
            self.assertIn("-command", self.cllatency("ab", *arguments, status=2).stderr)

    def test_only_the_same_comparison_is_pooled_in_one_folder(self):
        def save(setting):
            self.cllatency("ab", "--b", setting, *LOOSE, "--budget", "1ms", "--save", "kept",
                           "--", "true", status=None)

        save("MODE=one")
        save("MODE=one")
        done = self.cllatency("compare", "kept/a", "kept/b", "-f", "json", status=None)
        self.assertEqual(len(json.loads(done.stdout)["devices"][0]["new_files"]), 2)

        save("MODE=another")
        done = self.cllatency("compare", "kept/a", "kept/b", status=2)
        self.assertIn("the new side mixes drivers or settings", done.stderr)

    def test_the_sides_warm_up_and_then_take_turns_in_balanced_order(self):
        self.ab("--a", "SIDE=a", "--b", "SIDE=b", *LOOSE, script="printf $SIDE >> log")
        self.assertRegex(self.log(), "^ab(abba|baab){3}")

    def test_it_runs_untraced_and_apart_from_the_terminal_s_streams(self):
        script = ('echo "$LD_PRELOAD$OPENCL_LAYERS$(cat)" >> log; echo noise; echo noise >&2; '
                  'grep SigIgn /proc/$$/status > ignored')
        self.environment.pop("OPENCL_LAYERS", None)
        done = self.cllatency("ab", *LOOSE, *shell(script), input="")
        self.assertEqual(self.log().strip(), "")
        self.assertNotIn("noise", done.stdout + done.stderr)
        broken_pipe = 1 << 12
        self.assertFalse(int((self.folder / "ignored").read_text().split()[1], 16) & broken_pipe)

    def test_every_run_gets_the_input_from_where_it_stood(self):
        (self.folder / "input").write_text("skipped\nwanted\n")
        with open(self.folder / "input", "rb", buffering=0) as file:
            file.readline()
            done = self.cllatency("ab", *LOOSE, "-f", "json", *shell("cat >> log"), stdin=file)
            self.cllatency("ab", "-o", "input", "--", "cat", stdin=file, status=2)
        runs = 2 + 2 * json.loads(done.stdout)["devices"][0]["new_processes"]
        self.assertEqual(self.log(), "wanted\n" * runs)

    def test_input_that_cannot_be_given_twice_is_refused(self):
        done = self.cllatency("ab", *LOOSE, *shell("cat >> log"), input="typed", status=2)
        self.assertIn("through a pipe", done.stderr)

        with self.start("ab", *LOOSE, *shell("touch began; cat"), stdin=subprocess.PIPE) as ab:
            self.wait_until((self.folder / "began").exists)
            self.assertIn("through a pipe", ab.communicate("late")[1])
        self.assertEqual(ab.returncode, 2)

    def test_a_pipe_that_stays_empty_is_not_waited_for(self):
        with self.start("ab", *LOOSE, "--", "true", stdin=subprocess.PIPE) as ab:
            self.assertEqual(ab.wait(timeout=120), 0)

    def test_sigkill_ends_the_programs_children_too(self):
        for kill in os.kill, os.killpg:
            (self.folder / "log").write_text("")
            with self.start("ab", *shell("sleep 600 & echo $! > log; wait")) as ab:
                self.wait_until(self.log)
                kill(ab.pid, 9)
            self.wait_until(self.child_is_gone)

    def test_a_program_that_fails_never_passes(self):
        late = 'echo >> count$SIDE; [ $(wc -l < count$SIDE) -lt 4 ] || exit 9'
        for script, words in (("echo why >&2; exit 5", "exited with status 5; it printed: why"),
                              ("kill -KILL $$", "died of signal 9"), (late, "status 9")):
            for side, status in (("a", 3), ("b", 1)):
                with self.subTest(script=script, side=side):
                    done = self.cllatency("ab", f"--{side}", f"SIDE={side}", *LOOSE,
                                          *shell(f'[ "$SIDE" ] || exit 0; {script}'), status=status)
                    self.assertIn(words, done.stdout + done.stderr)
        self.cllatency("ab", "--bisect", "--b", "FAIL=1", *shell("exit ${FAIL:-0}"), status=125)

    def test_a_program_that_hangs_is_ended_with_its_children(self):
        script = '[ "$HANG" ] || exit 0; sleep 600 & echo $! > log; wait'
        comparison = self.ab("--b", "HANG=1", "--timeout", 2, script=script, status=1)
        self.assertIn("--timeout", comparison["devices"][0]["reason"])
        self.wait_until(self.child_is_gone)

    def test_an_interruption_keeps_the_whole_pairs(self):
        script = 'echo >> log; [ $(wc -l < log) -lt 8 ] || { touch struck; sleep 600; }'
        self.interrupt_once_hung("ab", "--save", "kept", *shell(script))
        for side in "ab":
            report, = self.saved(f"kept/{side}/*.partial")
            self.assertEqual((report["complete"], len(report["devices"][0]["processes"])),
                             (False, 2))

    def test_a_long_program_gets_only_the_pairs_that_a_verdict_needs(self):
        comparison = self.ab("--budget", "1ms", "--threshold", 1000000, script="true")
        self.assertEqual(comparison["devices"][0]["new_processes"], 6)

    def test_the_drivers_are_named_and_a_side_without_one_is_refused(self):
        sides = ["--a", f"OCL_ICD_VENDORS={self.vendors(device())}",
                 "--b", f"OCL_ICD_VENDORS={self.vendors(device(driver_version='2.0'))}"]
        compared = self.ab(*sides, *LOOSE, script="true")["devices"][0]
        self.assertTrue(compared["simulated"])
        self.assertEqual(compared["changed"][0]["new"], "Simulated Platform 2.0")
        self.assertIn("side b", self.cllatency("ab", *sides[:2], "--", "true", status=4).stderr)

    def test_each_side_finds_the_program_on_its_own_path(self):
        for side in "ab":
            (self.folder / side).mkdir()
            (self.folder / side / "tool").write_text(f"#!/bin/sh\nprintf {side} >> log\n")
            (self.folder / side / "tool").chmod(0o755)
        self.cllatency("ab", "--a", "PATH=a", "--b", "PATH=b", *LOOSE, "--", "tool")
        self.assertEqual(self.log()[:2], "ab")

    def test_bad_usage_is_named(self):
        (self.folder / "input.txt").write_text("data")
        for arguments, words in ((["--"], "name a program"), (["true"], "after --"),
                                 (["-e", "sync", "--", "true"], "--experiments is for"),
                                 (["--", "./absent"], "cannot run ./absent"),
                                 (["-o", "input.txt", "--", "cat", "input.txt"], "the input")):
            self.assertIn(words, self.cllatency("ab", *arguments, status=2).stderr)

    @slow
    def test_it_times_a_real_program_on_pocl(self):
        self.use_real_drivers("pocl")
        self.environment["LSAN_OPTIONS"] = "detect_leaks=0"
        done = self.cllatency("ab", "--b", "POCL_MAX_PTHREAD_COUNT=1", *LOOSE, "-f", "json",
                              "--", BUILD / "tests/programs/traced-program")
        compared = json.loads(done.stdout)["devices"][0]
        self.assert_holds(compared, {"simulated": False, "paired": True, "changed": [
            {"key": "POCL_MAX_PTHREAD_COUNT", "base": None, "new": "1"}]})
