"""`compare` on traces of a program, before and after a change."""
import json

import tracing
from comparing import Case, rows, verdicts
from harness import SOURCE, device, results

MERGED = {"kernel": "merged", "launches": 50, "every": 50}


class Traced(tracing.Case):
    def runs(self, folder, count=5, status=0, then="true", **options):
        command = " ".join(self.client(**options))
        for _ in range(count):
            self.cllatency("trace", "--budget", 0, "-o", f"{folder}/", "sh", "-c",
                           f"{command}; {then}", status=status)
        # Simulated runs may be alike, and would be taken for copies of one.
        self.edit(folder, lambda report: report.update(created=next(Case.times)))

    def setUp(self):
        super().setUp()
        self.simulate(device(process_jitter=100, completion=50000))

    def compare(self, *arguments, status):
        return json.loads(self.cllatency("compare", *arguments, "-f", "json", status=status).stdout)

    def edit(self, folder, change):
        for path in (self.folder / folder).iterdir():
            report = json.loads(path.read_bytes())
            change(report)
            path.write_text(json.dumps(report))


class Traces(Traced):
    def test_a_mended_program_improves_though_its_kernel_is_gone(self):
        self.runs("before")
        self.runs("after", **MERGED)
        comparison = self.compare("before", "after", status=0)
        compared = comparison["devices"][0]
        self.assertEqual(comparison["verdict"], "improved")
        self.assertEqual((compared["kernels_gone"], compared["kernels_added"]),
                         (["step_on"], ["merged"]))
        self.assertIn("sync_dominates", compared["findings_gone"])
        counts = {count["key"]: (count["base"], count["new"]) for count in compared["counts"]}
        self.assertEqual(counts, {"launches": (100, 50), "transfers": (0, 0), "waits": (100, 1),
                                  "bytes": (0, 0), "builds": (1, 1), "allocations": (1, 1)})

        text = self.cllatency("compare", "before", "after").stdout
        self.assertRegex(text, r"^IMPROVED: faster; trace.span, -\d+%\.\n")
        for words in ("launches 100 → 50, waits 100 → 1", "no longer launched: step_on",
                      "went away: sync_dominates"):
            self.assertIn(words, text)
        self.assertEqual(self.compare("after", "before", status=1)["verdict"], "regressed")
        self.compare("before", "after", "--only", "trace.step_on.*", status=3)

    def test_only_the_span_counts_unless_another_result_is_named(self):
        self.runs("before")
        self.simulate(device(process_jitter=100, completion=50000, enqueue=20000))
        self.runs("after", **MERGED)
        enqueue = "trace.all-kernels.enqueue"
        compared = rows(self.compare("before", "after", status=0))
        self.assert_holds(compared[enqueue], {"verdict": "regressed", "role": "info"})
        self.assertEqual([name for name in compared if compared[name]["decisive"]], ["trace.span"])
        self.compare("before", "after", "--only", enqueue, status=1)

    def test_the_steady_part_decides_where_it_stands_in_for_the_span(self):
        def lighten(report):
            traced = report["devices"][0]
            traced["results"] = [row for row in traced["results"] if row["id"] != "trace.steady"]
            results(report)["trace.span"]["id"] = "trace.steady"

        self.runs("before")
        self.simulate(device(completion=50000, enqueue=5000))
        self.runs("after", **MERGED)
        for side in ("before", "after"):
            self.edit(side, lighten)
        compared = rows(self.compare("before", "after", status=0))
        decisive = {name: row["verdict"] for name, row in compared.items() if row["decisive"]}
        self.assertEqual(decisive, {"trace.steady": "improved"})

    def test_no_result_fails_by_coming_or_going(self):
        def add_result(report):
            traced = report["devices"][0]
            span = next(result for result in traced["results"] if result["id"] == "trace.span")
            traced["results"].append({**span, "id": "trace.novel"})

        self.runs("plain")
        self.runs("richer")
        self.edit("richer", add_result)
        for sides in (("plain", "richer"), ("richer", "plain")):
            for only in ((), ("--only", "trace.*")):
                comparison = self.compare(*sides, *only, status=0)
                self.assertEqual(verdicts(comparison)["trace.novel"], "not_compared")

    def test_twice_the_time_fails_and_the_same_time_passes(self):
        self.runs("before")
        self.runs("again")
        self.runs("longer", launches=200)
        self.compare("before", "again", status=0)
        self.compare("before", "longer", status=1)

    def test_one_trace_a_side_settles_no_time_and_points_to_the_counts(self):
        self.runs("before", 1)
        self.runs("mended", 1, **MERGED)
        for sides in (("before", "mended"), ("mended", "before")):
            self.assertIn("--counts", self.compare(*sides, status=3)["problems"][0])

    def test_a_program_that_failed_gives_no_verdict(self):
        self.runs("whole")
        self.runs("failed", status=7, then="exit 7", launches=3)
        for sides in (("whole", "failed"), ("failed", "whole")):
            comparison = self.compare(*sides, status=3)
            self.assertEqual(comparison["verdict"], "not_compared")
            self.assertIn("exited with status 7", comparison["problems"][0])

    def test_traces_that_were_cut_at_the_limit_give_no_verdict(self):
        for light in [], ["--light"]:
            for _ in range(5):
                for launches in 100, 300:
                    self.cllatency("trace", "--budget", 0, *light, "-o", f"{launches}{len(light)}/",
                                   "--max-commands", 40, *self.client(launches=launches))
            comparison = self.compare(f"100{len(light)}", f"300{len(light)}", status=3)
            self.assertEqual(comparison["verdict"], "not_compared")
            self.assertIn("is incomplete: 60 of its 100 commands lie past --max-commands",
                          " ".join(comparison["problems"]))

    def test_without_stamps_the_host_s_times_decide(self):
        self.simulate(device(stamp_fault="zero"))
        self.runs("before")
        self.simulate(device(stamp_fault="zero", enqueue=200000))
        self.runs("after")
        self.assertEqual(verdicts(self.compare("before", "after", status=1))[
            "trace.all-kernels.enqueue"], "regressed")

    def test_five_traces_that_all_took_longer_fail_though_one_took_far_longer(self):
        def set_spans(folder, *spans_ms):
            spans = iter(spans_ms)

            def set_span(report):
                span_ns = next(spans) * 1e6
                results(report)["trace.span"].update(median=span_ns, process_medians=[span_ns])
                for process in report["devices"][0]["processes"]:
                    process["controls"] = {}

            self.runs(folder)
            self.edit(folder, set_span)

        set_spans("before", 97, 104, 120, 151, 186)
        set_spans("after", 274, 290, 333, 421, 9000)
        self.compare("before", "after", status=1)
        self.assertEqual(self.compare("after", "before", status=0)["verdict"], "improved")


class Counts(Traced):
    def counted(self, *options, status):
        comparison = self.compare("before", "after", "--counts", *options, status=status)
        return {name.removeprefix("trace.counts."): row for name, row in rows(comparison).items()
                if name.startswith("trace.counts.")}

    def test_more_waits_fail_with_one_trace_a_side_and_their_call_is_named(self):
        self.runs("before", 1, every=50)
        self.runs("after", 1)
        counts = self.counted(status=1)
        self.assertEqual({name: row["verdict"] for name, row in counts.items()}, {
            "launches": "unchanged", "transfers": "unchanged", "waits": "regressed",
            "bytes": "unchanged", "builds": "unchanged", "allocations": "unchanged"})
        self.assertEqual((counts["waits"]["base"], counts["waits"]["new"]), (2, 100))

        for form in "text", "markdown", "junit", "html":
            text = self.cllatency("compare", "before", "after", "--counts", "-f", form,
                                  status=1).stdout
            self.assertRegex(" ".join(text.split()),
                             r"clFinish rose most, from 2 to 100; the call is in wait_as_asked")
        mirrored = self.compare("after", "before", "--counts", status=0)
        self.assertEqual(mirrored["verdict"], "improved")

    def test_anonymized_it_names_no_function_or_file(self):
        self.runs("before", 1, every=50)
        self.runs("after", 1)
        for command, status in ((("compare", "before", "after", "--counts"), 1),
                                (("report", "after"), 0)):
            text = self.cllatency(*command, "--anonymize", "-f", "json", status=status).stdout
            self.assertNotRegex(text, "wait_as_asked|loops|traced-program")

    def test_a_slower_machine_fails_nothing(self):
        self.runs("before", 1)
        self.simulate(device(completion=900000))
        self.runs("after", 1)
        self.assertEqual({row["verdict"] for row in self.counted(status=0).values()}, {"unchanged"})

    def test_five_traces_a_side_are_judged_by_their_span_too(self):
        self.runs("before")
        self.simulate(device(process_jitter=100, completion=900000))
        self.runs("after")
        self.assertEqual({row["verdict"] for row in self.counted(status=1).values()}, {"unchanged"})

    def test_the_threshold_holds_exactly(self):
        self.runs("before", 1)
        self.runs("after", 1, launches=110)
        self.counted(status=0)
        self.assertEqual(self.counted("--threshold", 9, status=1)["launches"]["new"], 110)

    def test_a_program_that_stopped_early_is_no_gain(self):
        self.runs("before", 1)
        self.runs("after", 1, status=7, then="exit 7", launches=3)
        self.assertEqual(self.counted(status=3), {})

    def test_a_sweep_has_no_counts(self):
        report = SOURCE / "tests/data/baseline-1.1.0.json"
        done = self.cllatency("compare", report, report, "--counts", status=2)
        self.assertIn("--counts", done.stderr)

    def test_a_trace_of_1_1_0_has_them(self):
        text = (SOURCE / "tests/data/trace-1.1.0.json").read_text()
        (self.folder / "before").write_text(text)
        (self.folder / "after").write_text(text.replace('"created": "2', '"created": "3'))
        self.assertEqual([row["verdict"] for row in self.counted(status=0).values()],
                         ["unchanged"] * 6)
