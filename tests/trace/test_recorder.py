"""The recorder: that it sees every command once, and that the program does not notice."""
import os
import shutil
import signal
import subprocess
import unittest

import tracing
from harness import PROGRAM, device, findings, results
from tracing import CLIENTS, LOADERS, counts, notes


def stamped(report, name="step_on"):
    return results(report)[f"trace.{name}.start_to_end"]["count"]


class Refusals(tracing.Case):
    def test_an_empty_trace_is_no_success(self):
        self.simulate(device())
        (self.folder / "old.json").write_text("old")
        for command, words in ((["true"], "made no OpenCL queue"),
                               (self.client(scenario="nothing"), "enqueued no kernel")):
            done = self.cllatency("trace", "-o", "old.json", "--", *command, status=3)
            self.assertIn(words, done.stderr)
        self.assertIn("nothing was recorded", self.cllatency("trace", "false", status=1).stderr)
        self.assertEqual((self.folder / "old.json").read_text(), "old")

    def test_bad_usage_is_refused_before_the_program_runs(self):
        for options, words in (([], "needs a program"),
                               (["./missing"], "cannot run ./missing: No such file"),
                               (["-o", "-", "touch", "ran"], "standard output"),
                               (["-o", "no/folder.json", "touch", "ran"], "no/folder.json"),
                               (["-o", "page.html", "touch", "ran"], "cllatency report"),
                               (["--max-commands", "0", "touch", "ran"], "--max-commands")):
            with self.subTest(options):
                self.assertIn(words, self.cllatency("trace", *options, status=2).stderr)
        self.assertFalse((self.folder / "ran").exists())


class Unnoticed(tracing.Case):
    plays_the_loop = False

    def test_what_the_program_reads_back_stays_as_it_was(self):
        self.use_real_drivers("pocl")
        command = self.client(scenario="questions")
        expected = self.run_client(command).stdout
        self.assertIn("stamp -7 0", expected)
        self.assertIn("stamp 0 1", expected)
        for loader, prefix in LOADERS.items():
            with self.subTest(loader):
                self.assertEqual(stamped(self.trace(prefix + command)), 7)
                self.assertEqual(self.done.stdout, expected)

    def test_every_kind_of_command_does_its_work_and_is_recorded(self):
        self.use_real_drivers("pocl")
        for loader, prefix in LOADERS.items():
            with self.subTest(loader):
                self.assert_every_kind_works(prefix + self.client(scenario="commands"))

    def assert_every_kind_works(self, command):
        report = self.trace(command)
        self.assertEqual(self.done.stdout, self.run_client(command).stdout)
        once = """all-kernels step_on write-buffer fill-buffer copy-buffer copy-buffer-rect
            write-buffer-rect read-buffer-rect migrate-memory read-buffer map-buffer write-image
            copy-image copy-image-to-buffer fill-image copy-buffer-to-image read-image map-image
            fill-svm copy-svm map-svm unmap-svm""".split()
        self.assertEqual(counts(report), {**dict.fromkeys(once, 1), "unmap-memory": 2})
        barrier = results(report)["trace.call.clEnqueueBarrierWithWaitList"]
        self.assertEqual(barrier["observed"]["calls"], 1)
        self.assertEqual(results(report)["trace.read-image.blocking_call"]["observed"]["bytes"], 64)

    def test_input_output_arguments_and_signal_settings_pass_through(self):
        self.simulate(device())
        script = 'cat; echo "$@"; ls /proc/self/fd; exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
        command = ["sh", "-c", script, "sh", "-o", "--help", "two words"]
        expected = self.run_client(command, input="typed\n").stdout
        self.assertEqual(self.cllatency("trace", *command, input="typed\n", status=3).stdout,
                         expected)

    def test_the_exit_status_is_the_programs(self):
        self.simulate(device())
        report = self.trace(self.client(status=7), status=7)
        self.assertEqual(stamped(report), 100)
        self.assertFalse(report["complete"])
        self.assertIn("exited with status 7", report["devices"][0]["reason"])

    def test_a_program_that_is_killed_leaves_its_report(self):
        self.simulate(device())
        for way in "finish", "poll":
            command = self.client(launches=2000, signal=9, **{"with": way})
            report = self.trace(command, status=-signal.SIGKILL)
            self.assertEqual(stamped(report), 2000)
            self.assertIn("died of signal 9", report["devices"][0]["reason"])

    def test_a_program_that_never_waits_is_collected_as_it_goes(self):
        self.simulate(device(enqueue=20000))
        report = self.trace(self.client(launches=5000, every=0, signal=9), status=-signal.SIGKILL)
        self.assertEqual(counts(report)["step_on"], 5000)
        self.assertGreaterEqual(stamped(report), 5000 - 256)

    def test_the_last_commands_are_collected_at_exit_but_not_waited_for(self):
        self.simulate(device(start_to_end=1000000))
        self.assertEqual(stamped(self.trace_client(launches=10, every=0, linger_ns=20000000)), 10)
        report = self.trace_client(launches=10, every=0, linger_ns=4500000)
        self.assertEqual(stamped(report), 4)
        self.assertIn("6 commands are without stamps", notes(report))

    def test_a_signal_to_the_tracer_goes_to_the_program(self):
        self.simulate(device())
        script = f"{' '.join(self.client())}; trap 'exit 42' TERM; echo ready; " \
                 "while :; do sleep 0.01; done"
        with subprocess.Popen([PROGRAM, "trace", "sh", "-c", script], env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tracer:
            self.assertEqual(tracer.stdout.readline(), "ready\n")
            tracer.terminate()
            self.assertIn("step_on", tracer.communicate(timeout=60)[1])
        self.assertEqual(tracer.returncode, 42)

    def test_a_full_disk_ends_the_recording_and_not_the_program(self):
        self.simulate(device())
        report = self.trace(["sh", "-c", 'ulimit -f 5000; exec "$@"', "sh",
                             *self.client(launches=20000)])
        self.assertEqual(counts(report)["step_on"], 20000)
        self.assertTrue(5000 < stamped(report) < 20000)
        self.assertIn("File too large", report["devices"][0]["reason"])

    def test_a_damaged_recording_gives_what_is_sound(self):
        self.simulate(device())
        script = ('"$@"; for file in "$CLLATENCY_TRACE_FOLDER"/*; do printf %0400d 0 | '
                  'dd of="$file" bs=1 seek=150000 conv=notrunc status=none; done')
        report = self.trace(["sh", "-c", script, "sh", *self.client(launches=2000)])
        self.assertTrue(100 < stamped(report) < 2000)
        self.assertIn("damaged", report["devices"][0]["reason"])


class Concurrency(tracing.Case):
    plays_the_loop = False

    def test_a_forked_child_records_only_its_own(self):
        self.simulate(device())
        for launches in 0, 5:
            report = self.trace_client(scenario="fork", launches=launches)
            self.assertEqual(counts(report).get("in_child", 0), launches)
            self.assertEqual((counts(report)["in_parent"], stamped(report, "in_parent")), (2, 2))
            self.assertEqual(len(report["devices"][0]["processes"]), 1)

    def test_children_on_several_devices(self):
        self.simulate(device(name="First") + device(name="Second"))
        lines = [" ".join(self.client(device=name)) for name in ("Second", "First", "Second")]
        report = self.trace(["sh", "-c", " & ".join(lines) + " & wait"])
        self.assertEqual([(found["name"], counts(report, i)["step_on"])
                          for i, found in enumerate(report["devices"])],
                         [("First", 100), ("Second", 200)])
        self.assertRegex(self.done.stderr, r"Medians +span +busy +starved by the host +waiting on")

    def test_threads_and_contexts(self):
        self.use_real_drivers("pocl")
        for out_of_order in 0, 1:
            report = self.trace_client(scenario="threads", launches=300, out_of_order=out_of_order)
            self.assertEqual(report["devices"][0]["timestamps"]["events"], 2400)
            self.assertEqual(counts(report)["step_on"], 1200)

    @unittest.skipUnless((CLIENTS / "traced-program-tsan").exists(), "not in this build")
    def test_threads_under_thread_sanitizer(self):
        self.simulate(device(enqueue=0, start_to_end=1000, out_of_order=1), virtual_time=False)
        shutil.copy(CLIENTS / "libcllatency-layer-tsan.so", self.folder / "libcllatency-layer.so")
        # ThreadSanitizer's layout of memory does not survive the randomness of newer kernels.
        steady = ["setarch", os.uname().machine, "-R"]
        if subprocess.run([*steady, "true"], capture_output=True, check=False).returncode != 0:
            steady = []
        layer = self.folder / "libcllatency-layer.so"
        last_loader = list(LOADERS.values())[-1]
        for out_of_order, loader, flags in (0, [], []), (1, last_loader, []), (0, [], ["--light"]):
            report = self.trace([
                *steady, *loader, "env", f"OPENCL_LAYERS={layer}", f"OCL_ICD_FILENAMES={layer}",
                "TSAN_OPTIONS=halt_on_error=1",
                *self.client("traced-program-tsan", scenario="threads", launches=1000,
                             out_of_order=out_of_order)], *flags)
            self.assertEqual(counts(report)["step_on"], 4000)
            self.assertEqual(report["devices"][0]["timestamps"]["events"] == 8000, not flags)

    def test_time_behind_a_user_event_is_the_hosts(self):
        self.use_real_drivers("pocl")
        report = self.trace_client(scenario="user_event", work_ns=200000000)
        self.assertEqual(stamped(report), 11)
        self.assertGreaterEqual(results(report)["trace.starved"]["median"], 190000000)
        self.assertNotIn("needs_flush", findings(report))

    def test_a_user_event_that_is_never_set_holds_nothing_up(self):
        self.use_real_drivers("pocl")
        report = self.trace_client(scenario="user_event", gate="stays_shut")
        self.assertEqual((counts(report)["step_on"], stamped(report)), (11, 1))

    def test_the_events_kept_alive_are_bounded(self):
        # The simulated driver aborts beyond this number, which includes the program's own two.
        self.simulate(device(start_to_end=1000000000, max_live_events=32768 + 2))
        report = self.trace_client(launches=33000, every=33000)
        self.assertEqual((counts(report)["step_on"], stamped(report)), (33000, 32768))
        self.assertIn("232 commands are without stamps, because 32768", notes(report))

    def test_the_known_fault_on_a_real_driver(self):
        self.use_real_drivers("pocl")
        self.plays_the_loop = True
        self.assertIn("sync_dominates", findings(self.trace_client(launches=500)))
        self.assertNotIn("sync_dominates", findings(self.trace_client(launches=500, every=500)))
