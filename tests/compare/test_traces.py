"""`compare` on traces of a program, before and after a change."""
import json

import tracing
from comparing import Case, rows, verdicts
from harness import device, results

MERGED = {"kernel": "merged", "launches": 50, "every": 50}


class Traces(tracing.Case):
    def runs(self, folder, count=5, status=0, then="true", **options):
        command = " ".join(self.client(**options))
        for _ in range(count):
            self.cllatency("trace", "-o", f"{folder}/", "sh", "-c", f"{command}; {then}",
                           status=status)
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
        self.assertEqual(counts, {"launches": (100, 50), "transfers": (0, 0), "waits": (100, 1)})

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

        self.runs("before", 1)
        self.simulate(device(completion=50000, enqueue=5000))
        self.runs("after", 1, **MERGED)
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

    def test_one_trace_a_side_settles_only_a_large_change_of_the_program(self):
        self.runs("before", 1)
        self.runs("mended", 1, **MERGED)
        self.runs("shorter", 1, launches=70)
        self.simulate(device(completion=900000))
        self.runs("slower", 1)
        self.assertEqual(self.compare("before", "mended", status=0)["verdict"], "improved")
        self.compare("mended", "before", status=1)
        self.compare("before", "shorter", status=3)
        self.compare("before", "slower", status=3)

    def test_a_first_launch_that_compiles_is_no_change_of_the_program(self):
        self.runs("warm", 1, launches=99)
        self.simulate(device(completion=50000, first_launch=900000000))
        self.runs("cold", 1)
        self.compare("warm", "cold", status=3)
        self.compare("cold", "warm", status=3)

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
                    self.cllatency("trace", *light, "-o", f"{launches}{len(light)}/",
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
