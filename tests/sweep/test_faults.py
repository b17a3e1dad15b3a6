"""Drivers that crash, exit, hang, print or return errors."""
import json
import re
from concurrent.futures import ThreadPoolExecutor

from harness import Case, device, medians, results, slow

ENUMERATING_CALLS = ["clGetPlatformInfo", "clGetDeviceIDs", "clGetDeviceInfo"]
MEASURING_CALLS = """
    clCreateContext clCreateCommandQueue clCreateCommandQueueWithProperties clCreateBuffer
    clCreateProgramWithSource clBuildProgram clCreateKernel clSetKernelArg clEnqueueNDRangeKernel
    clEnqueueReadBuffer clEnqueueWriteBuffer clFlush clFinish clWaitForEvents clGetEventInfo
    clGetEventProfilingInfo clSetEventCallback clReleaseEvent clReleaseKernel clReleaseMemObject
    clReleaseCommandQueue clEnqueueCopyBuffer clEnqueueFillBuffer clEnqueueMapBuffer
    clEnqueueUnmapMemObject clGetKernelInfo""".split()
CAUSES = {"crash": "SIGSEGV", "exit": "exited with status 8", "exit0": "exited with status 0",
          "error": "CL_OUT_OF_RESOURCES", "hang": "timed out"}
PROBING_PROCESS, FIRST_MEASURING_PROCESS = 2, 3
SHORT = ["--quick", "--no-raw", "--samples", 20, "--set", "gap.launches=8",
         "--set", "sync.launches=10"]


def experiments_missing_from(report, process):
    """Of `cold`, a process gives only half the results, so its first stands for it."""
    return {result["experiment"] for name, result in results(report).items()
            if result["status"] in ("ok", "failed") and not name.startswith("cold.uncached")
            and (process == 0 or not name.startswith("cold.cached"))
            and (result["status"] == "failed" or result["process_medians"][process] is None)}


class FaultsAtEveryCall(Case):
    def sweep_with(self, fault, *arguments):
        vendors = self.vendors(device(name="Faulty", priority_hints=1, fault=fault))
        return self.cllatency("run", "-o", "-", *SHORT, *arguments, status=None,
                              env={**self.environment, "OCL_ICD_VENDORS": vendors})

    def check_each_costs_one_experiment(self, calls, action, *arguments, after=0, threads=1):
        self.simulate()
        faults = [f"{call} {action} after={after} process={FIRST_MEASURING_PROCESS}"
                  for call in calls]
        with ThreadPoolExecutor(threads) as pool:
            runs = list(pool.map(lambda fault: self.sweep_with(fault, *arguments), faults))
        for call, done in zip(calls, runs):
            with self.subTest(call=call, action=action, after=after):
                self.assertEqual(done.returncode, 3, done.stderr)
                report = json.loads(done.stdout)
                lost = experiments_missing_from(report, 0)
                self.assertEqual(len(lost), 1, lost)
                self.assertEqual(experiments_missing_from(report, 1), set())
                self.assertFalse(report["complete"])
                self.assertEqual(report["devices"][0]["status"], "partial")
                reason = report["devices"][0]["reason"]
                self.assertRegex(reason, rf"^Faulty: {lost.pop()}\b.*{CAUSES[action]}")
                self.assertIn(call, reason)
                self.assertIn(reason, done.stderr)

    def test_a_crash(self):
        self.check_each_costs_one_experiment(MEASURING_CALLS, "crash")

    def test_an_exit(self):
        self.check_each_costs_one_experiment(MEASURING_CALLS, "exit0")
        self.check_each_costs_one_experiment(["clBuildProgram"], "exit")

    def test_an_error(self):
        # A refused stamp is a fact for the audit.
        calls = [call for call in MEASURING_CALLS if call != "clGetEventProfilingInfo"]
        self.check_each_costs_one_experiment(calls, "error")

    def test_a_hang(self):
        self.check_each_costs_one_experiment(["clBuildProgram", "clFinish", "clSetEventCallback"],
                                             "hang", "--timeout", 2, threads=3)

    @slow
    def test_a_hang_at_every_call(self):
        self.check_each_costs_one_experiment(MEASURING_CALLS, "hang", "--timeout", 3, threads=8)

    def test_a_fault_in_the_middle_of_a_process(self):
        for after in (30, 90, 150, 250, 350):
            for action in ("crash", "error"):
                self.check_each_costs_one_experiment(["clEnqueueNDRangeKernel"], action,
                                                     after=after)


class LastingFaults(Case):
    def test_a_broken_device_does_not_cost_its_neighbour(self):
        self.simulate(device(name="Broken", fault="clCreateContext crash") + device(name="Sound"))
        report = self.sweep(*SHORT, status=3)
        self.assertEqual([entry["status"] for entry in report["devices"]], ["failed", "ok"])
        self.assertEqual(list(results(report, 0)), list(results(report, 1)))
        self.assert_holds(results(report, 0)["launch.round_trip"],
                          {"status": "failed", "median": None})
        self.assertEqual(medians(report, 1)["launch.round_trip"], 13000)

    def test_a_call_that_always_crashes_costs_only_the_experiments_that_make_it(self):
        report = self.sweep_device(*SHORT, fault="clSetEventCallback crash", status=3)
        self.assertEqual(experiments_missing_from(report, 0), {"sync", "waiting"})
        self.assertIn("waiting by callback", results(report)["sync.callback"]["reason"])

    def test_a_crash_while_probing_is_survived(self):
        report = self.sweep_device(*SHORT, fault=f"clFinish crash process={PROBING_PROCESS}",
                                   status=3)
        self.assertEqual(experiments_missing_from(report, 0), set())

    def test_a_device_that_always_hangs_costs_a_few_time_outs(self):
        self.simulate(device(fault="clFinish hang"))
        hung = self.sweep("--timeout", 1, status=3)["devices"][0]
        self.assertEqual(hung["status"], "failed")
        self.assertLessEqual(int(re.search(r"first of (\d+) failures", hung["reason"])[1]), 4)

    def test_what_a_driver_prints_does_not_reach_the_json(self):
        self.simulate("fault=clGetDeviceIDs print\n" + device(fault="clFinish print"))
        self.assertTrue(self.sweep(*SHORT)["complete"])
        self.assertEqual(len(json.loads(self.cllatency("list", "--json").stdout)["devices"]), 1)

    def test_queues_are_flushed_as_the_specification_asks(self):
        report = self.sweep_device(needs_flush=1, out_of_order=1, priority_hints=1)
        self.assertEqual(medians(report)["gap.two_queues.event"], 1000)

    def test_at_most_about_a_thousand_events_are_alive(self):
        report = self.sweep_device("--processes", 1, "--samples", 6000, "--no-raw",
                                   "--set", "gap.launches=1000", "--set", "grid.samples=1200",
                                   "--set", "pipeline.samples=300", max_live_events=1100)
        self.assertEqual(results(report)["launch.round_trip"]["count"], 6000)


class OnTheWayOut(Case):
    def note_of(self, fault):
        report = self.sweep_device("-e", "launch", "--timeout", 2, fault=fault)
        self.assertEqual(medians(report)["launch.round_trip"], 13000)
        note, = report["devices"][0]["notes"]
        return note

    def test_a_crash_an_error_or_a_hang_is_told_and_costs_no_figure(self):
        for action, words in (("crash", "SIGSEGV"), ("error", "clReleaseContext returned"),
                              ("exit", "status 8"), ("hang", "hung for 2.00 s")):
            with self.subTest(action):
                self.assertRegex(self.note_of(f"clReleaseContext {action}"),
                                 f"^On its way out.*{words}")

    def test_a_clean_end_is_not(self):
        report = self.sweep_device("-e", "launch", fault="clReleaseContext print")
        self.assertEqual(report["devices"][0]["notes"], [])


class Enumeration(Case):
    def check_other_driver_is_measured(self, fault, cause, *arguments):
        self.simulate(f"fault={fault}\n" + device(name="Broken"), device(name="Sound"))
        report = self.sweep(*SHORT, "-e", "launch", *arguments, status=3)
        self.assertEqual([(entry["name"], entry["status"]) for entry in report["devices"]],
                         [("Sound", "ok")])
        broken, = [entry for entry in report["platforms"] if entry["status"] == "failed"]
        self.assertIn("sim0.so", broken["library"])
        self.assertIn(cause, broken["reason"])

    def test_a_driver_that_ends_enumeration_for_all_is_named(self):
        for call in ["clIcdGetPlatformIDsKHR", *ENUMERATING_CALLS]:
            for action in ("crash", "exit0"):
                with self.subTest(call=call, action=action):
                    self.check_other_driver_is_measured(f"{call} {action}", CAUSES[action])

    def test_a_driver_that_refuses_enumeration_is_named(self):
        for call in ("clGetDeviceIDs", "clGetDeviceInfo"):
            with self.subTest(call):
                self.check_other_driver_is_measured(f"{call} error", CAUSES["error"])

    def test_a_driver_that_loads_only_alone_is_measured(self):
        self.simulate("fault=clIcdGetPlatformIDsKHR error process=1\n" + device(name="Alone"),
                      device(name="Sound"))
        report = self.sweep(*SHORT, "-e", "launch")
        self.assertEqual([entry["name"] for entry in report["devices"]], ["Alone", "Sound"])

    @slow
    def test_a_driver_that_hangs_enumeration_is_named(self):
        self.check_other_driver_is_measured("clGetDeviceIDs hang", "timed out", "--timeout", 2)

    def test_a_crash_while_finding_the_device_again_costs_one_experiment(self):
        for call in ENUMERATING_CALLS:
            with self.subTest(call):
                self.simulate(f"fault={call} crash process={FIRST_MEASURING_PROCESS}\n" + device())
                self.assertEqual(experiments_missing_from(self.sweep(*SHORT, status=3), 0),
                                 {"cold"})
