"""The host's calls, the steady part, the commands of extensions, and how they are shown."""
import collections
import json

import tracing
from harness import SOURCE, device, findings, medians, results
from tracing import advice, counts, notes


class Calls(tracing.Case):
    def test_each_function_has_its_count_and_total(self):
        self.simulate(device(build=7000000, create_kernel=30000))
        found = results(self.trace_client(scenario="start_up", variants=4))
        for function, calls, total_ns in (("clBuildProgram", 5, 35000000),
                                          ("clCreateKernel", 5, 150000),
                                          ("clEnqueueNDRangeKernel", 104, 208000),
                                          ("clFinish", 104, 104 * 11000)):
            self.assert_holds(found[f"trace.call.{function}"]["observed"],
                              {"calls": calls, "total_ns": total_ns})

    def test_starvation_is_put_down_to_what_the_host_did(self):
        self.simulate(device(build=1000000, create_kernel=300000))
        figures = medians(self.trace(self.client("twins", program="rebuilds", steps=30)))
        builds = figures["trace.steady.starved_in_builds"] / 1000000
        self.assertIn(builds, (28, 29))
        self.assertEqual(figures["trace.steady.starved_in_kernel_creation"], builds * 300000)
        self.assertEqual(sum(time_ns for name, time_ns in figures.items() if ".starved_in" in name),
                         figures["trace.steady.starved"])

    def test_polling_is_a_wait(self):
        self.simulate(device())
        report = self.trace_client(**{"with": "poll"})
        self.assertEqual(results(report)["trace.host.polling"]["count"], 100)
        self.assertIn("(100 of 100) with polling", findings(report)["sync_dominates"]["summary"])

    def test_each_kernel_is_named_with_its_own_wait(self):
        self.simulate(device())
        lines = [" ".join(self.client(kernel=f"by_{way}", **{"with": way}))
                 for way in ("finish", "event")]
        summary = findings(self.trace(["sh", "-c", ";".join(lines)]))["sync_dominates"]["summary"]
        self.assertIn("by_finish (100 of 100) with clFinish", summary)
        self.assertIn("by_event (100 of 100) with clWaitForEvents", summary)

    def test_a_handle_that_is_used_again_gets_its_new_name(self):
        self.simulate(device())
        self.assertEqual(counts(self.trace_client(scenario="renaming")),
                         {"all-kernels": 100, "even": 50, "odd": 50})


class SteadyPart(tracing.Case):
    def setUp(self):
        super().setUp()
        self.simulate(device(build=100000000, per_group=10000))
        self.command = self.client(scenario="start_up", groups=100)

    def test_start_up_is_told_apart(self):
        report = self.trace(self.command)
        figures = medians(report)
        self.assertLess(figures["trace.busy_share"], 0.05)
        self.assertGreater(figures["trace.steady.busy_share"], 0.99)
        self.assertAlmostEqual(figures["trace.start_up"], 31 * 101.013e6, delta=1e6)
        self.assertEqual(advice(report), [])

        self.assertRegex(self.said(), r"Not launch-bound: .* Start-up takes longer: 3.13 s, with "
                                      r"3.10 s in clBuildProgram\. .* settled 100 .* variant 30 ")

    def test_it_can_be_chosen(self):
        report = self.trace(self.command, "--from", "1s", "--until", "3s")
        self.assert_holds(medians(report), {"trace.start_up": 1e9, "trace.steady": 2e9})
        self.assertEqual(advice(report)[0], "host_calls")

    def test_a_choice_that_holds_no_command_is_said_to(self):
        report = self.trace(self.command, "--from", "60s")
        self.assertEqual(results(report)["trace.steady"]["status"], "skipped")
        self.assertIn("There is no steady part", self.said())
        self.assertEqual(counts(report)["all-kernels"], 130)

    def test_a_bad_choice_is_refused_before_the_program_runs(self):
        for options, words in ((["--from", "soon"], "--from: 'soon' is no duration"),
                               (["--from", "2s", "--until", "1s"], "later than --from")):
            done = self.cllatency("trace", *options, "touch", "ran", status=2)
            self.assertIn(words, done.stderr)
        self.assertFalse((self.folder / "ran").exists())


class Extensions(tracing.Case):
    def trace_unchanged(self, **options):
        expected = self.run_client(self.client(**options)).stdout
        report = self.trace_client(**options)
        self.assertEqual(self.done.stdout, expected)
        return report

    def test_a_command_buffer_keeps_the_device_busy(self):
        self.use_real_drivers("pocl")
        report = self.trace_unchanged(scenario="command_buffer")
        self.assertEqual(counts(report)["command-buffer"], 12)

        # Eight million dependent multiplications take a millisecond at least.
        self.assertGreater(medians(report)["trace.command-buffer.start_to_end"], 1000000)
        self.assertGreater(medians(report)["trace.steady.busy"], 11 * 1000000)

    def test_intels_shared_memory(self):
        self.use_real_drivers("intel64")
        report = self.trace_unchanged(scenario="usm")
        self.assertEqual(counts(report), {"fill-usm": 20, "copy-usm": 20})
        self.assertEqual(results(report)["trace.copy-usm.start_to_end"]["observed"]["bytes"], 64)

    def test_with_an_unknown_extension_the_driver_is_not_blamed(self):
        self.use_real_drivers("intel64")
        report = self.trace_unchanged(scenario="usm", look_up="clEnqueueReadGlobalVariableINTEL")
        self.assertEqual(medians(report)["trace.driver_wait"], 0)
        self.assertGreater(medians(report)["trace.unexplained"], 0)
        self.assertIn("looked up clEnqueueReadGlobalVariableINTEL", notes(report))


class Outputs(tracing.Case):
    def setUp(self):
        super().setUp()
        self.simulate(device())

    def render(self, name, path="trace.json"):
        return self.cllatency("report", path, "--format", name).stdout

    def test_the_timeline_has_an_arrow_from_each_call_to_its_command(self):
        self.trace_client(launches=20)
        timeline = json.loads(self.render("trace"))
        slices = {(event["tid"], event["ts"]): event for event in timeline["traceEvents"]
                  if event["ph"] == "X" and event["dur"] > 0}
        arrows = collections.defaultdict(dict)
        for event in timeline["traceEvents"]:
            if event["ph"] in "sf":
                arrows[event["id"]][event["ph"]] = slices[event["tid"], event["ts"]]

        ends = [(arrow["s"]["name"], arrow["f"]["name"], round(arrow["f"]["ts"] - arrow["s"]["ts"]))
                for arrow in arrows.values()]
        self.assertEqual(ends, [("clEnqueueNDRangeKernel", "step_on", 7)] * 20)
        self.assertEqual([event["name"] for event in slices.values()].count("clFinish"), 20)
        self.assertEqual(timeline["otherData"], {"events_left_out": 0, "calls_left_out": 0})

    def test_each_thread_has_a_track(self):
        self.simulate(device(), virtual_time=False)
        self.trace_client(scenario="threads", launches=20)
        events = json.loads(self.render("trace"))["traceEvents"]
        self.assertEqual(len({event["tid"] for event in events
                              if event["name"] == "clEnqueueNDRangeKernel"}), 4)

    def test_the_timeline_says_what_it_leaves_out(self):
        self.trace(self.client(), "--max-commands", 30)
        timeline = self.render("trace")
        self.assertEqual(json.loads(timeline)["otherData"]["events_left_out"], 70)
        self.assertGreaterEqual(json.loads(timeline)["otherData"]["calls_left_out"], 140)
        self.assertIn("70 commands and", timeline)

    def test_the_page_and_the_markdown_lead_with_the_answer(self):
        self.trace_client(kernel="step_on")
        for name in "html", "markdown":
            self.assertRegex(self.render(name), r"(?s)Launch-bound: .*waits after launches")
        self.assertRegex(self.render("html"), r"(?s)waits after launches.*On the host.*clFinish")

    def test_a_trace_of_the_first_release_opens(self):
        path = SOURCE / "tests/data/trace-1.0.0.json"
        for name in "text markdown html csv events-csv trace".split():
            self.assertIn("step_on", self.render(name, path), name)
        self.assertIn("First enqueue to last end", self.render("text", path))

        old = json.loads(path.read_text(encoding="utf-8"))
        self.assertEqual(medians(json.loads(self.render("json", path))), medians(old))

        # The same program on the same device still gives each of its results.
        new = self.trace_client(launches=12)
        self.assert_holds(medians(new), medians(old))

        done = self.cllatency("compare", path, "trace.json", "--format", "json", status=None)
        compared = json.loads(done.stdout)["devices"][0]["results"]
        self.assertEqual([result["ratio"] for result in compared if result["id"] == "trace.span"
                          and result["statistic"] == "median"], [1])
