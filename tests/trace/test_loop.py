"""The loop of a trace as a workload, and the gains that playing it shows."""
import json

import jsonschema

import tracing
from harness import device, findings, medians, results
from report_schema import WORKLOAD_SCHEMA
from tracing import advice

# The client's kernel runs for 11 µs, and an event costs as much as on an NVIDIA GPU.
GPU = {"clock": "globaltimer", "start_to_end": 11000, "profiling_event": 8000}


class Case(tracing.Case):
    def simulate_gpu(self, **keys):
        self.simulate(device(**{**GPU, **keys}))

    def loop(self, *flags, **options):
        """Of the test client. It is left in loop.json."""
        self.trace(self.client(**options), *flags)
        self.cllatency("report", "trace.json", "--format", "workload", "-o", "loop.json")
        loop = json.loads((self.folder / "loop.json").read_text(encoding="utf-8"))
        jsonschema.validate(loop, WORKLOAD_SCHEMA)
        return loop

    def kinds(self, loop):
        return [next(iter(step)) for step in loop["steps"]]


class Loops(Case):
    def setUp(self):
        super().setUp()
        self.simulate_gpu()

    def test_an_iteration_has_the_kernels_run_the_pause_and_the_wait(self):
        for flags in [], ["--light"]:
            with self.subTest(flags):
                loop = self.loop(*flags, work_ns=30000, **{"with": "read"})
                self.assertEqual(loop["steps"], [
                    {"launch": "step_on", "delay": "11us", "event": "unused"},
                    {"host": "30us"},
                    {"read": "queue0_4", "bytes": 4, "blocking": True}])
                self.assertIn("the mean of 99 iterations", loop["notes"][0])

    def test_a_long_run_of_launches_is_not_taken_for_the_loop(self):
        self.assertEqual(self.kinds(self.loop(launches=2000, every=100)),
                         ["launch"] * 100 + ["finish"])

    def test_each_way_to_wait_and_each_habit_has_its_step(self):
        for options, kinds in (
                ({"with": "event"}, ["launch", "wait"]),
                ({"with": "poll"}, ["launch", "flush", "wait"]),
                ({"scenario": "habit", "does": "callback"}, ["launch", "wait"]),
                ({"scenario": "habit", "does": "fill"}, ["fill", "launch"]),
                ({"scenario": "habit", "does": "ask"}, ["launch", "query"])):
            with self.subTest(options):
                self.assertCountEqual(self.kinds(self.loop(**options)), kinds)

    def test_a_new_buffer_has_its_flag_and_is_used_even_by_the_next_iteration(self):
        for command in (self.client("twins", program="allocations", steps=30),
                        self.client(scenario="habit", does="renew")):
            self.trace(command)
            loop = json.loads(self.cllatency("report", "trace.json", "-f", "workload").stdout)
            (new,) = [step for step in loop["steps"] if "new" in step]
            self.assertEqual([step["uses"] for step in loop["steps"] if "launch" in step],
                             [[new["new"]]])
            self.assertEqual(new.get("host_ptr"), "copy" if "steps=30" in command else None)

    def test_a_light_trace_keeps_queries_only_if_they_are_slow(self):
        slow = {"fault": "clGetDeviceInfo slow"}
        for keys, kinds in ({}, ["launch"]), (slow, ["launch", "query"]):
            self.simulate_gpu(**keys)
            loop = self.loop("--light", scenario="habit", does="ask", launches=3000)
            self.assertCountEqual([kind for kind in self.kinds(loop) if kind != "host"], kinds)
            if "query" not in kinds:
                self.assertIn("brief calls of clGetDeviceInfo", " ".join(loop["notes"]))

    def test_dependencies_cross_queues_and_iterations(self):
        steps = [step for step in self.loop(queues=2, every=0)["steps"] if "launch" in step]
        self.assertCountEqual([step.get("queue", 0) for step in steps], [0, 1])
        self.assertEqual([step["after"] for step in steps],
                         [[step["event"]] for step in reversed(steps)])

    def test_without_a_loop_it_is_a_stretch_and_says_what_is_not_played(self):
        self.simulate_gpu(build=1000000)
        loop = self.loop(scenario="many_names", names=300)
        notes = " ".join(loop["notes"])
        for words in "no clear loop", "clBuildProgram is played as a pause", "past the 256th":
            self.assertIn(words, notes)

    def test_played_it_takes_as_long_as_the_untraced_program(self):
        for program in "waits", "allocations", "tiny_writes":
            with self.subTest(program):
                self.simulate_gpu(create_buffer=20000)
                steps = 1 if "tiny" in program else 300
                command = self.client("twins", program=program, steps=steps)
                untraced_ns = int(self.run_client(command).stdout.split()[1])
                steady = results(self.trace(command))["trace.steady"]
                self.cllatency("report", "trace.json", "-f", "workload", "-o", "loop.json")

                played = results(self.sweep("--workload", "loop.json", "--quick", "--samples", 20))
                iteration = played["workload.iteration"]
                iterations = steady["observed"]["commands"] / iteration["observed"]["commands"]
                played_ns = iteration["median"] * iterations
                self.assertAlmostEqual(played_ns / untraced_ns, 1, delta=0.03)

    def test_an_anonymized_loop_has_no_name_and_still_plays(self):
        self.loop(**{"with": "event"})
        for form, name in ("workload", "loop.json"), ("c", "loop.c"):
            self.cllatency("report", "trace.json", "--anonymize", "-f", form, "-o", name)
            self.assertNotIn("step_on", (self.folder / name).read_text(encoding="utf-8"))
        self.assertEqual(medians(self.sweep("--workload", "loop.json", "--quick", "--samples", 5))[
            "workload.iteration"], 19000)
        self.assertIn("--format c", self.cllatency("report", "trace.json", "-f", "markdown").stdout)

    def test_a_trace_of_an_earlier_release_has_none(self):
        done = self.cllatency("report", tracing.harness.SOURCE / "tests/data/trace-1.1.0.json",
                              "-f", "c", status=2)
        self.assertIn("holds no workload", done.stderr)


class Gains(Case):
    def test_a_gain_has_its_interval(self):
        self.simulate_gpu(process_jitter=500)
        finding = findings(self.trace_client())["sync_dominates"]
        self.assertLess(0, finding["predicted_gain_low_ns"])
        self.assertLessEqual(finding["predicted_gain_low_ns"], finding["predicted_gain_ns"])
        self.assertLessEqual(finding["predicted_gain_ns"], finding["predicted_gain_high_ns"])

    def test_the_largest_gain_comes_first_even_if_it_explains_less_time(self):
        self.simulate_gpu()
        report = self.trace(self.client("twins", program="scalar", steps=300))
        first, second = report["devices"][0]["findings"][:2]
        self.assertGreater(first["predicted_gain_ns"], second["predicted_gain_ns"])
        self.assertLess(first["time_lost_ns"], second["time_lost_ns"])

    def test_a_change_that_does_not_help_is_not_advised(self):
        # This driver rests after a kernel whenever the next is already enqueued.
        self.simulate_gpu(idle_after_kernel=50000)
        finding = findings(self.trace_client())["sync_dominates"]
        self.assertLess(finding["predicted_gain_high_ns"], 0)
        self.assertEqual(finding["advice"], "No change is advised.")
        self.assertIn("no faster on this driver", finding["summary"])

    def test_a_loop_that_is_not_like_the_program_predicts_nothing(self):
        self.simulate_gpu()
        own = self.vendors(device(**GPU, submit_to_start=100000))
        report = self.trace(["env", f"OCL_ICD_VENDORS={own}", *self.client()])
        self.assertEqual(advice(report)[0], "sync_dominates")
        self.assertIsNone(findings(report)["sync_dominates"]["predicted_gain_ns"])
        self.assertIsNone(results(report)["trace.steady"]["observed"]["untraced_ns"])
        self.assertIn("predicted: the replayed loop is not like the program", self.said())
        self.assertIn("NOT LIKE THE PROGRAM", " ".join(report["devices"][0]["workload"]["notes"]))

    def test_playing_ends_with_its_budget(self):
        self.simulate_gpu(fault="clEnqueueFillBuffer hang")
        self.cllatency("trace", "--budget", 1, "-o", "trace.json", *self.client())
        self.assertIn("takes longer than 1.00 s",
                      " ".join(self.cllatency("report", "trace.json").stdout.split()))
