"""What a trace says to change, where, and with what gain. The programs with twins are the
benchmark's, on the simulated driver."""
import re
import shutil
import subprocess

import tracing
from harness import BUILD, SOURCE, device, findings, results, slow
from tracing import advice, notes

TUNING = SOURCE / "tests/bench/twins/tuning.c"

# Events cost as much as on an NVIDIA GPU.
GPU = {"enqueue": 4000, "profiling_event": 8000, "start_to_end": 2000}


def lines_with(path, words):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [number for number, line in enumerate(lines, 1) if words in line]


class Twins(tracing.Case):
    def twin(self, program, **options):
        return self.client("twins", program=program, **options)

    def loop_ns(self, program, **options):
        return int(self.run_client(self.twin(program, **options)).stdout.split()[1])

    def assert_comes_true(self, program, first, *flags, **options):
        """Gives the first finding, once its prediction has been held against the twin."""
        report = self.trace(self.twin(program, **options), *flags)
        self.assertEqual(advice(report)[0], first)

        finding = findings(report)[first]
        self.assertNotIn("accounts for", finding["summary"])
        original_ns = self.loop_ns(program, **options)
        gain_ns = original_ns - self.loop_ns(program, mend=first, **options)
        self.assertAlmostEqual(finding["predicted_gain_ns"], gain_ns, delta=0.1 * original_ns)
        self.assertAlmostEqual(results(report)["trace.steady"]["observed"]["untraced_ns"],
                               original_ns, delta=0.1 * original_ns)
        return finding


class Gains(Twins):
    def test_waits_come_before_merging(self):
        self.simulate(device(**GPU))
        for flags in [], ["--light"]:
            with self.subTest(flags):
                finding = self.assert_comes_true("waits", "sync_dominates", *flags, steps=500)
                self.assertIn("first (501 of 501) with clFinish", finding["summary"])
                self.assertIn("Launch-bound:", self.said())

    def test_they_do_in_a_near_tie_too(self):
        self.simulate(device(enqueue=7000, start_to_end=5000))
        found = findings(self.trace(self.twin("waits", steps=200)))
        self.assertEqual(list(found), ["sync_dominates", "short_kernels"])

    def test_a_device_whose_launches_take_milliseconds(self):
        self.simulate(device(submit_to_start=3000000))
        self.assert_comes_true("waits", "sync_dominates", steps=50)

    def test_builds_in_the_loop(self):
        self.simulate(device(build=50000000))
        finding = self.assert_comes_true("rebuilds", "host_calls", steps=40)
        self.assertIn("in clBuildProgram", finding["summary"])
        self.assertRegex(self.said(), r"Not launch-bound.* other OpenCL calls \(clBuildProgram\)")

    def test_allocations_in_the_loop(self):
        self.simulate(device(create_buffer=200000))
        finding = self.assert_comes_true("allocations", "host_calls", steps=50)
        self.assertIn("in clCreateBuffer", finding["summary"])

    def test_tiny_writes(self):
        self.simulate(device(**GPU))
        finding = self.assert_comes_true("tiny_writes", "small_transfers", steps=1)
        self.assertIn("write-buffer (1023 times, 4 B on average)", finding["summary"])
        self.assertEqual(advice(self.trace(self.twin("tiny_writes", mend="small_transfers"))), [])

    def test_the_programs_own_work(self):
        self.simulate(device())
        report = self.trace_client(work_ns=1000000)
        self.assertEqual(advice(report), ["host_work"])
        self.assertAlmostEqual(findings(report)["host_work"]["predicted_gain_ns"], 99e6, delta=2e6)

    def test_launches_that_get_slower(self):
        self.simulate(device(per_live_event=50, max_live_events=5000))
        report = self.trace_client(scenario="leak", launches=2000)
        self.assertEqual(advice(report)[0], "growth")
        self.assertAlmostEqual(findings(report)["growth"]["time_lost_ns"], 2000 * 1000 * 50,
                               delta=2e7)
        self.assertIn("1998 more objects unreleased; most are events",
                      findings(report)["growth"]["summary"])
        self.assertNotIn("growth",
                         findings(self.trace_client(scenario="leak", launches=2000, release=1)))

    def test_launches_that_get_slower_while_nothing_piles_up_are_not_put_down_to_objects(self):
        self.simulate(device(per_earlier_kernel=50))
        report = self.trace_client(launches=2000)
        self.assertNotIn("growth", findings(report))
        self.assertIn("rises with the time since the start", self.said())

    def test_one_worth_under_two_percent_is_shown_only_on_request(self):
        self.simulate(device(build=50000000))
        report = self.trace(self.twin("rebuilds"))
        self.assertTrue(findings(report)["sync_dominates"]["minor"])
        self.assertNotIn("sync_dominates", self.done.stderr)
        self.assertIn("sync_dominates", self.cllatency("report", "-v", "trace.json").stdout)

    def test_a_comparison_takes_no_minor_finding_for_one(self):
        self.simulate(device(build=50000000))
        self.cllatency("trace", "-o", "before.json", *self.twin("rebuilds", steps=30))
        self.trace(self.twin("rebuilds", steps=30, mend="host_calls"))

        said = self.cllatency("compare", "before.json", "trace.json", status=None).stdout
        self.assertRegex(said, "Findings that went away.*host_calls")
        self.assertRegex(said, "New findings.*sync_dominates")

    def test_the_cost_of_profiling_is_told_and_light_avoids_it(self):
        self.simulate(device(**GPU))
        command = self.twin("waits", steps=2000)
        untraced_ns = self.loop_ns("waits", steps=2000)

        report = self.trace(command)
        share = 1 - untraced_ns / int(self.done.stdout.split()[1])
        told = re.search(r"\((\d+)%\) is the cost of profiling. With `--light`", notes(report))
        self.assertGreater(share, 0.1)
        self.assertAlmostEqual(int(told[1]) / 100, share, delta=0.02)

        report = self.trace(command, "--light")
        self.assertLess(int(self.done.stdout.split()[1]), 1.02 * untraced_ns)
        self.assertEqual(tracing.counts(report)["all-kernels"], 4002)
        self.assertEqual(results(report)["trace.span"]["status"], "skipped")
        self.assertEqual(results(report)["trace.second.start_to_end"]["median"], 2000)

    def test_light_avoids_the_cost_of_a_profiling_queue_on_nvidias_driver_alone(self):
        for vendor_id, least, most in ("0x10de", 1, 1.03), ("0x1002", 1.5, 2):
            with self.subTest(vendor_id):
                self.simulate(device(**GPU, vendor_id=vendor_id, profiling_queue=13000))
                report = self.trace(self.twin("waits", steps=2000), "--light")
                ratio = int(self.done.stdout.split()[1]) / self.loop_ns("waits", steps=2000)
                self.assertTrue(least <= ratio <= most, ratio)
                self.assertEqual(results(report)["trace.second.start_to_end"]["median"], 2000)
                self.assertEqual(report["devices"][0]["timestamps"]["trust"], "ok")
                self.assertGreater(findings(report)["sync_dominates"]["predicted_gain_ns"], 0)

    def test_on_nvidias_driver_a_kernel_without_stamps_runs_without_their_cost(self):
        self.simulate(device(**GPU, vendor_id="0x10de", profiled_run=5000))
        found = results(self.trace(self.twin("waits", steps=2000), "--light"))
        self.assertEqual(found["trace.second.start_to_end"]["median"], 7000)
        self.assertAlmostEqual(found["trace.account.running"]["median"] / 4000, 2000, delta=100)

    def test_nothing_is_predicted_on_a_device_that_only_the_program_has(self):
        self.simulate(device())
        own = self.environment["OCL_ICD_VENDORS"]
        self.simulate(device(driver_version="2.0"))
        report = self.trace(["env", f"OCL_ICD_VENDORS={own}", *self.client()])
        self.assertEqual(advice(report), ["sync_dominates", "short_kernels"])
        self.assertIsNone(findings(report)["sync_dominates"]["predicted_gain_ns"])
        self.assertIn("accounts for", findings(report)["sync_dominates"]["summary"])
        self.assertIn("cannot reach the device with that driver", self.said())

    @slow
    def test_the_first_finding_on_a_real_driver(self):
        self.use_real_drivers("pocl")
        for program, first in ("rebuilds", "host_calls"), ("tiny_writes", "small_transfers"):
            self.assertEqual(advice(self.trace(self.twin(program)))[0], first)


class Sites(Twins):
    def setUp(self):
        super().setUp()
        self.simulate(device(build=50000000))
        self.assertTrue(shutil.which("eu-addr2line"), "install elfutils")

    def sites(self, command, finding):
        return findings(self.trace(command))[finding]["sites"]

    def test_each_wait_is_named_with_its_line(self):
        sites = [site for site in self.sites(self.twin("waits", steps=500), "sync_dominates")
                 if site["depth"] == 0]
        self.assertEqual({(site["function"], site["library"]) for site in sites},
                         {("wait_after_each", "twins")})
        self.assertEqual(sorted(site["line"] for site in sites),
                         lines_with(TUNING, "CHECK(clFinish")[:2])
        self.assertTrue(sites[0]["file"].endswith("twins/tuning.c"))
        self.assertIn(f"wait_after_each (tuning.c:{sites[0]['line']:.0f})", self.said())

    def test_a_last_read_after_the_loop_is_not_blamed_with_its_waits(self):
        sites = self.sites(self.client(launches=500, last_read=1), "sync_dominates")
        self.assertEqual([site["line"] for site in sites if site["depth"] == 0],
                         lines_with(SOURCE / "tests/programs/loops.c", "CHECK(clFinish")[:1])

    def test_the_line_of_a_build(self):
        site = self.sites(self.twin("rebuilds"), "host_calls")[0]
        self.assertEqual((site["function"], [site["line"]]),
                         ("build", lines_with(SOURCE / "tests/bench/bare/device.c",
                                              "clBuildProgram")))

    def test_the_executables_frame_is_above_those_of_its_own_library(self):
        module = tracing.CLIENTS / "libtraced-module.so"
        sites = self.sites([*self.client("opener"), "module", module], "sync_dominates")
        self.assertEqual([(site["library"], site["own"]) for site in sites],
                         [(module.name, True), (module.name, True), ("opener", True)])
        self.assertEqual(sites[1]["function"], "play_loop")
        self.assertTrue(sites[2]["file"].endswith("opener.c"))

    def test_without_debug_information_there_is_a_symbol_or_an_offset(self):
        program = self.folder / "virtual-twins"
        for option, function in ("--strip-debug", "wait_after_each"), ("--strip-all", None):
            subprocess.run(["strip", option, "-o", program, BUILD / "tests/bench/twins"],
                           check=True)
            site = self.sites(self.twin("waits", steps=50), "sync_dominates")[0]
            self.assert_holds(site, {"function": function, "file": None, "line": None})
        self.assertIn(f"virtual-twins+{site['offset']}", self.said())

    def test_without_elfutils_there_is_an_offset(self):
        tools = self.folder / "tools"
        tools.mkdir()
        for name in "sh", "env":
            (tools / name).symlink_to(shutil.which(name))
        self.environment["PATH"] = str(tools)

        site = self.sites(self.twin("waits", steps=50), "sync_dominates")[0]
        self.assert_holds(site, {"function": None, "library": "twins"})
        self.assertRegex(site["offset"], "^0x[0-9a-f]+$")
        self.assertIn("install elfutils", self.said())
