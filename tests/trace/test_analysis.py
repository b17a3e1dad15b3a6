"""A trace's figures and findings, on the simulated driver, where the right answer is known."""
import itertools
import json

import jsonschema

import tracing
from harness import SOURCE, device, findings, results, slow
from tracing import advice, counts, notes


def medians(report, prefix):
    return {name[len(prefix):]: result["median"] for name, result in results(report).items()
            if name.startswith(prefix)}


class Figures(tracing.Case):
    def test_each_phase_is_the_drivers(self):
        self.simulate(device(first_launch=900000))
        report = self.trace_client()
        self.assertEqual(medians(report, "trace.step_on."), {
            "enqueue": 2000, "queued_to_submit": 3000, "submit_to_start": 4000,
            "queued_to_start": 7000, "start_to_end": 5000, "driver_wait": 7000,
            "idle_before": 8000, "first_launch": 907000, "account_enqueueing": 99 * 2000,
            "account_on_driver": 99 * 5000, "account_running": 99 * 5000,
            "account_returning": 99 * 1000})
        found = results(report)
        self.assertEqual(found["trace.step_on.enqueue"]["observed"]["work_items"], 8)
        self.assertEqual(found["trace.step_on.enqueue"]["observed"]["group_size"], 4)
        self.assertEqual(found["trace.step_on.enqueue"]["process_medians"], [2000])
        self.assertEqual(found["trace.host.finish"]["count"], 100)
        self.assertEqual(found["trace.idle.kernel_to_kernel"]["count"], 99)

    def test_the_span_is_split_three_ways(self):
        self.simulate(device())
        figures = medians(self.trace_client(work_ns=20000), "trace.")
        self.assertEqual(figures["busy"], 100 * 5000)
        self.assertEqual(figures["driver_wait"], 100 * 7000)
        self.assertEqual(figures["starved"], 99 * 10000)
        self.assertEqual(figures["span"], 500000 + 700000 + 990000)
        self.assertAlmostEqual(figures["starved_share"], 990000 / figures["span"], places=5)

    def test_waiting_behind_earlier_commands_is_not_the_drivers_fault(self):
        self.simulate(device(start_to_end=100000))
        figures = medians(self.trace_client(every=100), "trace.step_on.")
        self.assertGreater(figures["queued_to_start"], 4000000)
        self.assertEqual(figures["driver_wait"], 1000)

    def test_idle_time_by_pair(self):
        self.simulate(device(idle_after_kernel=50000))
        figures = medians(self.trace_client(**{"with": "read"}), "trace.idle.")
        self.assertEqual(figures, {"kernel_to_copy": 51000, "copy_to_kernel": 8000})

    def test_the_report_is_an_ordinary_one(self):
        self.simulate(device())
        report = self.trace_client(**{"with": "read"})
        schema = json.loads((SOURCE / "data/report.schema.json").read_text(encoding="utf-8"))
        jsonschema.validate(report, schema)
        traced = report["devices"][0]
        self.assertEqual(traced["id"], json.loads(
            self.cllatency("list", "--json").stdout)["devices"][0]["id"])
        self.assertNotIn("not_run", traced["timestamps"])
        self.assertEqual([set(process["controls"]) for process in traced["processes"]],
                         [{"wake_ns", "allocator_ns"}])
        self.assertEqual(len(traced["events"][0]["start"]), 200)
        self.assertIn("SIMULATED", self.done.stderr)
        self.assertIn("the cost of profiling", self.said())
        self.assertLessEqual(max(map(len, self.done.stderr.splitlines()[1:])), 100)
        for name in "text markdown json html csv samples-csv events-csv trace gbench".split():
            with self.subTest(name):
                rendered = self.cllatency("report", "trace.json", "--format", name).stdout
                self.assertIn("step_on", rendered)


class Audit(tracing.Case):
    plays_the_loop = False

    def test_faulty_stamps_are_left_out_and_counted(self):
        self.simulate(device(stamp_fault="end_before_start", stamp_fault_every=50))
        report = self.trace_client(launches=500)
        run = results(report)["trace.step_on.start_to_end"]
        self.assertEqual((run["count"], run["excluded"], run["min"]), (490, 10, 5000))
        self.assertEqual(results(report)["trace.step_on.idle_before"]["max"], 8000)
        self.assertIn("trace.unexplained", results(report))
        self.assertIn("bad_timestamps", findings(report))

    def test_without_usable_stamps_the_hosts_times_stand(self):
        for fault in "zero", "constant", "refused", "unwritten":
            with self.subTest(fault):
                self.simulate(device(stamp_fault=fault))
                report = self.trace_client()
                statuses = {(result["clock"], result["status"])
                            for result in results(report).values()}
                self.assertEqual(statuses, {("host", "ok"), ("event", "untrusted")})
                self.assertIsNone(findings(report)["sync_dominates"]["time_lost_ns"])


class Findings(tracing.Case):
    def simulate_work(self, work_ns, **keys):
        """The client's kernel runs so long, and an empty one for a hundredth of that."""
        self.simulate(device(start_to_end=0, per_group=work_ns / 100, **keys))

    def found(self, **options):
        report = self.trace_client(groups=100, **options)
        return {name: findings(report)[name] for name in advice(report)}

    def test_a_wait_after_each_launch_is_found_and_goes_once_mended(self):
        self.simulate_work(20000)
        for way, call in ("finish", "clFinish"), ("event", "clWaitForEvents"), ("read", "blocking"):
            with self.subTest(way):
                found = self.found(**{"with": way})
                self.assertEqual(list(found), ["sync_dominates"])
                self.assertIn(call, found["sync_dominates"]["summary"])
                self.assertIn("step_on (100 of 100)", found["sync_dominates"]["summary"])
                self.assertEqual(self.found(every=100, **{"with": way}), {})
        self.assertEqual(self.found()["sync_dominates"]["time_lost_ns"], 98 * 8000 + 1000)

    def test_a_wait_after_a_long_kernel_is_no_fault(self):
        self.simulate_work(1000000)
        self.assertEqual(self.found(), {})

    def test_short_kernels(self):
        self.simulate_work(500)
        found = self.found(every=100)
        self.assertEqual(list(found), ["short_kernels"])
        self.assertIn("runs for 500 ns", found["short_kernels"]["summary"])

    def test_gaps_across_queues(self):
        self.simulate_work(100000, cross_queue_gap=25000)
        found = self.found(every=100, queues=2)
        self.assertEqual(list(found), ["cross_queue_gap"])
        self.assertIn("99 times, with a gap of 26.0 µs", found["cross_queue_gap"]["summary"])
        self.assertAlmostEqual(found["cross_queue_gap"]["predicted_gain_ns"], 98 * 25000,
                               delta=200000)
        self.assertEqual(self.found(every=100), {})

    def test_work_left_unflushed(self):
        self.simulate_work(100000, needs_flush=1)
        found = self.found(every=10, work_ns=500000)
        self.assertEqual(list(found), ["needs_flush"])
        self.assertEqual(found["needs_flush"]["time_lost_ns"], 10 * (500000 + 9 * 2000))
        self.assertEqual(self.found(every=10, work_ns=500000, flush=1), {})
        self.simulate_work(100000)
        self.assertEqual(self.found(every=10, work_ns=500000), {})

    def test_a_kernel_that_ran_within_its_enqueue_call_counts_once(self):
        costs = []
        for every in 0, 7:
            self.simulate_work(1000000, takes_core_every=every)
            steady = results(self.trace_client(groups=100))["trace.steady"]
            costs.append(steady["observed"]["launch_cost_ns"])
        self.assertGreater(costs[0], 0)
        self.assertAlmostEqual(*costs, delta=2e5)
        self.assertEqual(self.found(), {})

    def test_a_slow_first_launch_is_part_of_the_start_up(self):
        self.simulate_work(20000, first_launch=9000000)
        report = self.trace_client(groups=100)
        self.assertEqual(advice(report), ["sync_dominates"])
        self.assertEqual(findings(report)["warm_up"]["time_lost_ns"], 9000000)
        self.assertEqual(advice(self.trace(self.client(groups=100), "--from", "0s")),
                         ["warm_up", "sync_dominates"])

    def test_a_slow_first_launch_that_is_not_waited_for_delays_the_steady_part(self):
        self.simulate_work(20000, first_launch=9000000)
        self.assertEqual(advice(self.trace_client(groups=100, every=100))[0], "warm_up")


class Limits(tracing.Case):
    plays_the_loop = False

    def test_past_the_limit_commands_are_counted(self):
        self.simulate(device())
        line = " ".join(self.client())
        report = self.trace(["sh", "-c", f"{line}; {line}"], "--max-commands", 30)
        self.assertEqual(counts(report)["step_on"], 200)
        self.assertEqual(results(report)["trace.step_on.start_to_end"]["count"], 30)
        self.assertIn("170 commands are only counted, past the limit of 30", notes(report))

    @slow
    def test_a_long_trace_keeps_its_statistics_and_stays_readable(self):
        self.simulate(device())
        report = self.trace_client(launches=200100, every=100)
        run = results(report)["trace.step_on.start_to_end"]
        self.assertEqual((run["count"], run["median"], "samples" in run), (200100, 5000, False))
        self.assertEqual(len(report["devices"][0]["events"][0]["start"]), 200000)
        self.assertIn("only the first 200000 commands", notes(report))

    def test_too_many_names_are_put_together(self):
        self.simulate(device())
        names = counts(self.trace_client(scenario="many_names", names=2100))
        self.assertEqual((names.pop("all-kernels"), sum(names.values())), (2100, 2100))
        self.assertEqual(names["other-kernels"], 2100 - 999)

    def test_kernels_keep_apart_from_the_reports_own_names(self):
        self.simulate(device())
        names = ["idle", "host", "span", "x" * 300 + "a", "x" * 300 + "b"]
        lines = [" ".join(self.client(kernel=name, launches=3)) for name in names]
        report = self.trace(["sh", "-c", ";".join(lines)])
        self.assertEqual(sorted(counts(report).values()), [3] * 5 + [15])


class Comparison(tracing.Case):
    def setUp(self):
        super().setUp()
        # Runs with the same figures in the same second would be taken for copies of one.
        self.pauses_ns = itertools.count(1)

    def add_runs(self, folder, count, **options):
        for _ in range(count):
            client = self.client(work_ns=next(self.pauses_ns), **options)
            self.cllatency("trace", "--budget", 0, "-o", folder, *client)

    def runs(self, folder, count, **keys):
        self.simulate(device(**keys))
        self.add_runs(folder, count)

    def compare(self, new, status):
        done = self.cllatency("compare", "base", new, "--format", "json", status=status)
        return {result["id"]: result for result in json.loads(done.stdout)["devices"][0]["results"]
                if result["statistic"] == "median"}

    def test_each_run_is_one_replicate(self):
        self.runs("base/", 7)
        self.runs("same/", 7)
        self.runs("slower/", 7, submit_to_start=40000)
        self.runs("few/", 2)
        self.assertEqual(self.compare("same", 0)["trace.span"]["verdict"], "unchanged")
        slower = self.compare("slower", 1)
        for name in "span", "all-kernels.driver_wait", "step_on.submit_to_start":
            self.assertEqual(slower[f"trace.{name}"]["verdict"], "regressed", name)
        self.assertAlmostEqual(slower["trace.step_on.submit_to_start"]["delta"], 36000, delta=100)
        self.assertEqual(slower["trace.step_on.start_to_end"]["verdict"], "unchanged")
        self.compare("few", 3)

    def test_mending_a_program_is_no_regression(self):
        self.runs("base/", 7)
        self.add_runs("mended/", 7, every=100, **{"with": "event"})
        self.assertEqual(self.compare("mended", 0)["trace.span"]["verdict"], "improved")


class Library(tracing.Case):
    def hand_over(self, **options):
        done = self.run_client(self.client("handing-over", report="own.json", **options))
        self.cllatency("report", "own.json")
        return done.stdout, json.loads((self.folder / "own.json").read_text(encoding="utf-8"))

    def test_own_events_give_the_same_figures_and_findings(self):
        self.simulate(device(start_to_end=20000))
        said, report = self.hand_over(launches=3000)
        self.assertEqual(counts(report), {"all-kernels": 3000, "upload": 1, "solve": 3000})
        figures = medians(report, "trace.solve.")
        self.assertEqual((figures["submit_to_start"], figures["idle_before"]), (4000, 8000))
        self.assertNotIn("enqueue", figures)
        self.assertIn("solve", findings(report)["sync_dominates"]["summary"])
        for words in ("no event has been handed over", "needs an event and a name",
                      "CL_QUEUE_PROFILING_ENABLE", "not that of a kernel", "released 1"):
            self.assertIn(words, said)
        self.assertEqual(findings(self.hand_over(every=100)[1]), {})

    def test_no_claim_is_made_that_unseen_commands_could_explain(self):
        self.simulate(device(start_to_end=500, first_launch=9000000))
        _, report = self.hand_over()
        self.assertEqual(list(findings(report)), ["sync_dominates"])
        self.assert_holds(findings(report)["sync_dominates"],
                          {"time_lost_ns": None, "predicted_gain_ns": None, "sites": []})

        summary = self.cllatency("report", "own.json").stdout
        for claim in "starved", "waiting on the driver", "aunch-bound":
            self.assertNotIn(claim, summary)

    def test_any_name_will_do_on_a_real_driver(self):
        self.use_real_drivers("pocl")
        _, report = self.hand_over(name="step 1.2: größe\x1b")
        self.assertEqual(sorted(counts(report).values()), [1, 100, 100])
        for name in results(report):
            self.assertRegex(name, r"^trace(\.[\w-]+){1,2}$")

    def test_commands_that_have_not_completed_are_only_counted(self):
        self.simulate(device(needs_flush=1))
        _, report = self.hand_over(launches=25, every=10)
        self.assertEqual(results(report)["trace.solve.start_to_end"]["count"], 20)
        self.assertIn("5 commands are without stamps", notes(report))
