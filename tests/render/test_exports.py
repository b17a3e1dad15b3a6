"""The exports, as their real readers take them, and the examples of docs/exports.md."""
import csv
import html
import importlib.util
import io
import json
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import harness
import saved_reports
from saved_reports import GPU_REPORT, HOSTILE_SHOWN, gpu_report, hostile_report, small_report

EXAMPLES = harness.SOURCE / "docs/examples"
COMPARE_PY = Path("/usr/share/benchmark/compare.py")
FORMATS = ["markdown", "html", "csv", "samples-csv", "events-csv", "trace", "gbench",
           "prometheus"]

COLUMNS_OF_THE_FIRST_RELEASE = (
    "report,device_id,simulated,host,created,report_label,device,platform,driver_version,id,"
    "experiment,label,clock,unit,role,part_of,series,x,x_unit,status,reason,count,excluded,min,"
    "median,mean,p90,p99,max,median_low,median_high")


def without_raw_data(report):
    del report["devices"][0]["events"]
    for result in report["devices"][0]["results"]:
        result.pop("samples", None)
    return report


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


def needs_module(name):
    return unittest.skipUnless(importlib.util.find_spec(name), f"{name} is not installed")


class Case(saved_reports.Case):
    def execute(self, *command, status=0, **options):
        environment = {**self.environment, "MPLCONFIGDIR": str(self.folder), "MPLBACKEND": "agg"}
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True,
                              encoding="utf-8", check=False, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout


class Tables(Case):
    def read(self, form, *reports):
        import pandas
        return pandas.read_csv(io.StringIO(self.export(form, *reports)),
                               float_precision="round_trip")

    @needs_module("pandas")
    def test_a_row_for_each_result_of_each_report(self):
        table, results = self.read("csv", GPU_REPORT, GPU_REPORT), harness.results(gpu_report())
        self.assertEqual(list(table["id"]), list(results) * 2)
        self.assertEqual(list(table["report"].unique()), [0, 1])
        self.assertFalse(table["simulated"].any())
        measured = table[table["status"] == "ok"]
        self.assertEqual(list(measured["median"]),
                         [results[name]["median"] for name in measured["id"]])
        self.assertTrue(table[table["status"] != "ok"]["median"].isna().all())

    @needs_module("pandas")
    def test_a_row_for_each_sample(self):
        report = gpu_report()
        results = harness.results(report)
        results["sync.each"]["samples"][2][5] = None
        table = self.read("samples-csv", self.save(report))
        self.assertEqual(len(table), sum(len(process) for result in results.values()
                                         for process in result.get("samples", [])))
        chosen = table[(table["id"] == "launch.round_trip") & (table["process"] == 1)]
        self.assertEqual(list(chosen["value"]), results["launch.round_trip"]["samples"][1])
        self.assertEqual(table[table["value"].isna()][["id", "process", "index"]].values.tolist(),
                         [["sync.each", 2, 5]])

    @needs_module("pandas")
    def test_a_row_for_each_event_with_an_exact_origin(self):
        table, events = self.read("events-csv"), gpu_report()["devices"][0]["events"]
        for stamp in ("queued", "submit", "start", "end"):
            self.assertEqual(list(table[stamp]), [time for part in events for time in part[stamp]])
        self.assertEqual(int(table["origin"][0]), int(events[0]["origin"]))

    def test_what_varies_gets_columns_after_those_of_the_first_release(self):
        folder = self.save_all([
            small_report(parameters={"novel.size": 8, "novel.same": 1}, settings={"numa_node": 0}),
            small_report(day=2, parameters={"novel.size": 64, "novel.same": 1},
                         settings={"numa_node": 1, "SPIN": "-1", "median": "x"})])
        heading, *rows = csv.reader(io.StringIO(self.export("csv", folder)))
        self.assertEqual(",".join(heading[:31]), COLUMNS_OF_THE_FIRST_RELEASE)
        self.assertEqual([row[31:] for row in (heading, *rows)],
                         [["device_key", "novel.size", "SPIN", "settings.median", "fleet_ratio"],
                          ["maker-gpu", "8", "", "", ""], ["maker-gpu", "64", "-1", "x", ""]])

    def test_the_names_and_values_of_settings_are_no_formulas(self):
        folder = self.save_all(saved_reports.hostile_folder())
        rows = list(csv.reader(io.StringIO(self.export("csv", folder))))
        self.assertEqual({len(row) for row in rows}, {35})
        self.assertEqual(rows[0][-3:-1], ["'- " + HOSTILE_SHOWN, "'" + HOSTILE_SHOWN])
        self.assertEqual(rows[-1][-4:-1], ["'" + HOSTILE_SHOWN, "1", "'" + HOSTILE_SHOWN])

    def test_no_cell_is_a_formula(self):
        path = self.save(hostile_report())
        for form in ("csv", "samples-csv", "events-csv"):
            rows = list(csv.reader(io.StringIO(self.export(form, path))))
            self.assertEqual({len(row) for row in rows}, {len(rows[0])})
            self.assertEqual(rows[1][1], "'" + HOSTILE_SHOWN)
            self.assertFalse([cell for row in rows for cell in row if cell.startswith("=")])


class Markdown(Case):
    def to_html(self, *reports):
        return self.execute("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink",
                            input=self.export("markdown", *reports))

    @needs("cmark-gfm")
    def test_it_holds_the_driver_the_findings_and_every_result(self):
        page, device = html.unescape(self.to_html()), gpu_report()["devices"][0]
        for words in [device["driver_version"], device["findings"][0]["summary"],
                      *(f"<td>{result['id']}</td>" for result in device["results"])]:
            self.assertIn(words, page)

    @needs("cmark-gfm")
    def test_other_peoples_text_stays_text(self):
        report = hostile_report()
        report["label"] += " https://example.org www.example.org"
        page = self.to_html(self.save(report))
        self.assertFalse(set(re.findall(r"<(\w+)", page)) & {"script", "img", "a", "em", "code"})
        self.assertEqual(html.unescape(re.search("<h2>(.*)</h2>", page)[1]), HOSTILE_SHOWN)
        self.assertEqual(html.unescape(re.findall("<td>(=.*)</td>", page)[0]), HOSTILE_SHOWN)

    @needs("cmark-gfm")
    def test_several_reports_get_tables_and_only_the_latest_in_full(self):
        page = self.to_html(self.save_all([
            small_report(10000, 1), small_report(10000, 2), small_report(20000, 3, name="Other")]))
        self.assertIn("<p>3 reports: 2 devices side by side; a history from", page)
        self.assertRegex(page, r"(?s)<td>\(2\) Other</td>\n[^\n]*20.0 µs.*?×2.00 \(1.8")
        self.assertEqual(re.findall("<summary>The report of (.*)</summary>", page),
                         ["2026-01-02T03:00:00Z: Card", "2026-01-03T03:00:00Z: Other"])

    @needs("cmark-gfm")
    def test_it_stays_text_in_what_several_reports_show(self):
        page = self.to_html(self.save_all(saved_reports.hostile_folder()))
        self.assertFalse(set(re.findall(r"<(\w+)", page))
                         & {"script", "img", "a", "em", "code", "ol", "hr"})
        items = [html.unescape(item) for item in re.findall("<li>(.*)</li>", page)]
        self.assertTrue(items[0].startswith(f"- {HOSTILE_SHOWN}=2, "), items[0])
        self.assertIn(f"{HOSTILE_SHOWN}: 10.0 µs → 30.0 µs, ×3.00", items)


class Trace(Case):
    def trace_of(self, trust="ok", **columns):
        report = gpu_report()
        report["devices"][0]["events"] = [{"experiment": "e", "names": ["k"], **columns}]
        report["devices"][0]["timestamps"]["trust"] = trust
        return json.loads(self.export("trace", self.save(report)))

    def test_queues_have_tracks_and_waits_are_apart(self):
        events = self.trace_of(queue=[0, 1, 0], queued=[-1000, 0, 10], submit=[500, 600, 700],
                               start=[2000, 2500, 2900], end=[3001, 2600, 3100])["traceEvents"]
        tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
        self.assertEqual([(tracks[e["tid"]], e["ts"], e["dur"]) for e in events if e["ph"] == "X"],
                         [("e, queue 0", 3, 1.001), ("e, queue 1", 3.5, 0.1),
                          ("e, queue 0 (overlapping)", 3.9, 0.2)])
        self.assertEqual([(e["ph"], e["name"], e["ts"]) for e in events if "id" in e][:4],
                         [("b", "queue 0: queued to submit", 0),
                          ("e", "queue 0: queued to submit", 1.5),
                          ("b", "queue 0: submit to start", 1.5),
                          ("e", "queue 0: submit to start", 3)])

    def test_faulty_stamps_are_not_drawn(self):
        columns = {"start": [0, 10, None], "end": [5, 900, 30],
                   "fault": [None, "exceeds_host", "zero"]}
        for trust, drawn in (("degraded", 1), ("unusable", 0)):
            trace = self.trace_of(trust, **columns)
            self.assertEqual(sum(event["ph"] == "X" for event in trace["traceEvents"]), drawn)
            self.assertEqual(trace["otherData"]["events_left_out"], 3 - drawn)

    def test_every_command_of_a_real_gpu_is_there_and_none_overlap(self):
        slices = [e for e in json.loads(self.export("trace"))["traceEvents"] if e["ph"] == "X"]
        tables = gpu_report()["devices"][0]["events"]
        self.assertEqual(sorted(round(e["dur"] * 1000) for e in slices),
                         sorted(end - start for table in tables
                                for start, end in zip(table["start"], table["end"])))
        slices.sort(key=lambda event: (event["pid"], event["tid"], event["ts"]))
        for first, second in zip(slices, slices[1:]):
            if first["tid"] == second["tid"]:
                self.assertLessEqual(first["ts"] + first["dur"], second["ts"] + 1e-4)


class GoogleBenchmark(Case):
    @unittest.skipUnless(COMPARE_PY.exists(), "libbenchmark-tools is not installed")
    @needs_module("scipy")
    def test_compare_py_finds_a_change_across_processes(self):
        report = gpu_report()
        (self.folder / "base.json").write_text(self.export("gbench"))
        result = harness.results(report)["sync.each"]
        result.update(median=2 * result["median"],
                      process_medians=[2 * median for median in result["process_medians"]])
        (self.folder / "new.json").write_text(self.export("gbench", self.save(report)))
        output = self.execute(sys.executable, "-B", COMPARE_PY, "--no-color", "benchmarks",
                              "base.json", "new.json")
        self.assertRegex(output, r"/sync\.each_median +\+1\.0000")
        self.assertRegex(output, r"/sync\.each_pvalue +0\.00")
        self.assertRegex(output, r"/sync\.once_median +\+0\.0000")


class Caveats(Case):
    """A gap of 1 µs on a sound device, behind a host that is late, and by stamps that are bent."""

    GAP = "gap.one_queue.event"
    DEVICES = {"ok": {}, "late_host": {"enqueue": 280000}, "caveat": {"driver_version": "1 (PAL)"}}

    def rows(self, form, path):
        return list(csv.DictReader(io.StringIO(self.export(form, path))))

    def test_no_export_gives_such_a_figure_as_sound(self):
        for status, keys in self.DEVICES.items():
            with self.subTest(status):
                self.check(status, self.save(self.sweep_device("-e", "gap,sync", **keys)))

    def check(self, status, path):
        rows = {row["id"]: row for row in self.rows("csv", path)}
        self.assertEqual([rows[name]["status"] for name in (self.GAP, "sync.each")], [status, "ok"])
        self.assertEqual(bool(rows[self.GAP]["reason"]), status != "ok")
        self.assertEqual(rows[self.GAP]["median"], "180000" if status == "late_host" else "1000")

        self.assertEqual({row["status"] for row in self.rows("samples-csv", path)
                          if row["id"] == self.GAP}, {status})
        self.assertEqual({row["status"] for row in self.rows("events-csv", path)}, {status})

        tracks = [event["args"]["name"] for event in json.loads(self.export("trace", path))[
            "traceEvents"] if event["name"] == "thread_name"]
        self.assertIn("gap one_queue, queue 0" if status == "ok"
                      else f"gap one_queue ({status}), queue 0", tracks)

        gbench = json.loads(self.export("gbench", path))
        names = {entry["run_name"].split("/")[1] for entry in gbench["benchmarks"]}
        self.assertEqual(["sync.each" in names, self.GAP in names], [True, status == "ok"])
        self.assertEqual(f"/{self.GAP} ({status})" in gbench["context"].get("left_out", ""),
                         status != "ok")

        families = re.findall(rf'(?m)^cllatency_(\w+){{.*"{self.GAP}"',
                              self.export("prometheus", path))
        self.assertEqual("median_seconds" in families and "caveat" not in families, status == "ok")

        junit = self.cllatency("compare", path, path, "-f", "junit", status=None).stdout
        case = re.search(rf'name="{self.GAP}"><.*', junit)[0]
        self.assertEqual('<skipped message="not compared' in case, status != "ok", case)

    def test_a_faulty_stamp_is_not_ok_among_the_events(self):
        report = gpu_report()
        report["devices"][0]["events"] = [{"experiment": "e", "start": [0, 9], "end": [5, 1],
                                           "fault": [None, "out_of_order"]}]
        self.assertEqual([row["status"] for row in self.rows("events-csv", self.save(report))],
                         ["ok", "untrusted"])


class EveryFormat(Case):
    def test_a_simulated_device_is_marked(self):
        self.simulate(harness.device(name="Plain"))
        path = self.save(self.sweep("--quick", "-e", "launch", "--samples", 20))
        for form in FORMATS:
            text = self.export(form, path)
            if "csv" in form:
                self.assertEqual({row["simulated"] for row in csv.DictReader(io.StringIO(text))},
                                 {"true"})
            elif form == "prometheus":
                self.assertIn("cllatency_median_seconds{", text)
                self.assertNotRegex(text, r'(?m)^cllatency(?!.*simulated="true")')
            else:
                self.assertRegex(text, r"\[simulated\] Plain|SIMULATED", form)

    def test_no_number_is_left_to_printf_which_would_follow_the_locale(self):
        """The library renders inside programs that may have set one."""
        sources = list((harness.SOURCE / "src/render").rglob("*.c"))
        self.assertTrue(sources)
        for path in sources:
            for literal in re.findall(r'"(?:\\.|[^"\\\n])*"', path.read_text("utf-8")):
                self.assertNotRegex(literal.replace("%%", ""), r"%[-+#'\d.*]*[lL]?[aefgAEFG]", path)

    def test_a_night_without_a_device_is_shown_as_such(self):
        night = self.save(saved_reports.empty_report(3))
        for form in ("text", "markdown", "html"):
            self.assertRegex(self.export(form, night),
                             r"(?s)No device was found\..*Platform Maker: it crashed")
            for days in ([1], [1, 2]):
                earlier = [self.save(small_report(day=day), f"{day}.json") for day in days]
                self.assertRegex(" ".join(self.export(form, *earlier, night).split()),
                                 r"01-03T03:00:00Z: No device was found\..*it crashed.*"
                                 r"Card is gone since 2026-01-03T03:00:00Z.*10\.0 µs")

        for form in ("csv", "samples-csv", "events-csv"):
            done = self.cllatency("report", night, "-f", form)
            self.assertEqual((done.stdout.count("\n"), done.stderr), (1, ""))
        self.assertEqual(json.loads(self.export("trace", night))["traceEvents"], [])
        self.assertEqual(json.loads(self.export("gbench", night))["benchmarks"], [])

    def test_nothing_steers_a_terminal(self):
        path = self.save(hostile_report())
        for form in FORMATS:
            text = self.export(form, path)
            self.assertNotIn("\x1b", text)
            self.assertRegex(text, r"(?i)\ufffd|\\u001b|\\ufffd", form)
            if form in ("trace", "gbench"):
                self.assertIsInstance(json.loads(text), dict)

    def test_the_extension_picks_the_format_unless_one_is_named(self):
        for name, form in {"a.md": "markdown", "a.HTML": "html", "a.htm": "html", "a.csv": "csv",
                           "a.trace": "trace", "a.prom": "prometheus"}.items():
            self.cllatency("report", GPU_REPORT, "-o", name)
            self.assertTrue((self.folder / name).read_text("utf-8") == self.export(form), name)
        self.cllatency("report", GPU_REPORT, "--format", "events-csv", "-o", "a.csv")
        self.assertIn(",queued,", (self.folder / "a.csv").read_text()[:200])

    def test_raw_formats_warn_of_a_report_without_raw_data(self):
        report = without_raw_data(gpu_report())
        for form in ("samples-csv", "events-csv", "trace"):
            done = self.cllatency("report", self.save(report), "--format", form)
            self.assertIn("--no-raw", done.stderr)
        self.assertIn('data-chart="order"', self.export("html", "report.json"))


class Examples(Case):
    def test_the_manual_shows_them_as_they_are(self):
        manual = (harness.SOURCE / "docs/exports.md").read_text("utf-8")
        for name in ("plot_samples.py", "plot_grid.gp", "primary.jq", "nightly.sh"):
            self.assertIn((EXAMPLES / name).read_text("utf-8"), manual)

    @needs_module("pandas")
    @needs_module("matplotlib")
    def test_pandas_and_matplotlib(self):
        output = self.execute(sys.executable, EXAMPLES / "plot_samples.py", GPU_REPORT)
        median = harness.results(gpu_report())["launch.round_trip"]["median"]
        self.assertRegex(output, rf"launch\.round_trip +{int(median)}")
        self.assertEqual((self.folder / "round_trip.png").read_bytes()[:4], b"\x89PNG")

    @needs_module("pandas")
    @needs_module("matplotlib")
    def test_without_raw_data_it_plots_the_medians_of_the_processes(self):
        script = ("import runpy, sys; sys.argv.pop(0); plt = runpy.run_path(sys.argv[0])['plt']; "
                  "print(plt.gca().lines[0].get_xdata().tolist())")
        output = self.execute(sys.executable, "-c", script, EXAMPLES / "plot_samples.py",
                              self.save(without_raw_data(gpu_report())))
        medians = harness.results(gpu_report())["launch.round_trip"]["process_medians"]
        self.assertEqual(json.loads(output.splitlines()[-1]),
                         sorted(median / 1000 for median in medians))

    @needs("gnuplot")
    def test_gnuplot(self):
        self.cllatency("report", self.save(without_raw_data(gpu_report())), "-o", "results.csv")
        output = self.execute("gnuplot", EXAMPLES / "plot_grid.gp", "-e",
                              "set print '-'; print GPVAL_DATA_Y_MAX")
        medians = [result["median"] for result in harness.results(gpu_report()).values()
                   if result["series"] == "grid.host" and result["x"]]
        self.assertAlmostEqual(float(output), max(medians) / 1000, places=3)
        self.assertIn("work-groups", (self.folder / "grid.svg").read_text("utf-8"))

    def test_the_nightly_job_exports_a_night_that_failed_too(self):
        self.environment["PATH"] = f"{harness.BUILD}:{self.environment['PATH']}"
        job = ["sh", EXAMPLES / "nightly.sh", "nights", ".", "--quick", "-e", "launch"]
        self.simulate(harness.device())
        self.execute(*job)
        self.assertRegex((self.folder / "cllatency.prom").read_text(), "device_ok{.*} 1")

        (first,) = (self.folder / "nights").glob("*.json")
        self.save({**json.loads(first.read_text()), "created": "2020-01-01T00:00:00Z"}, first)
        self.simulate(harness.device(fault="clCreateContext crash"))
        self.execute(*job, status=3)
        self.assertRegex((self.folder / "cllatency.prom").read_text(), "device_ok{.*} 0")
        self.assertIn("2 reports: a history", (self.folder / "nights/index.html").read_text())

    def test_the_nightly_job_tells_of_a_driver_that_vanishes_or_cannot_list(self):
        self.environment["PATH"] = f"{harness.BUILD}:{self.environment['PATH']}"
        sound = harness.device(name="Sound")
        rival = "[platform]\nname=Rival\n" + harness.device(name="Rival")

        def night(folder, *drivers):
            self.simulate(*drivers)
            subprocess.run(["sh", EXAMPLES / "nightly.sh", folder, ".", "--quick", "-e", "launch"],
                           cwd=self.folder, env=self.environment, capture_output=True, check=False)
            text = (self.folder / "cllatency.prom").read_text()
            return re.findall(r"device_ok{.*} (\d)", text), set(
                re.findall(r'median_seconds{key="(\w+)', text))

        self.assertEqual(night("first", sound, rival), (["1", "1"], {"rival", "simulated"}))
        (first,) = (self.folder / "first").glob("*.json")
        self.save({**json.loads(first.read_text()), "created": "2020-01-01T00:00:00Z"}, first)

        crashing = "fault=clGetDeviceIDs crash\n" + rival
        for number, (drivers, expected) in enumerate([
                ((), (["0", "0"], set())), ((crashing,), (["0", "0"], set())),
                ((sound,), (["0", "1"], {"simulated"})),
                ((sound, crashing), (["0", "1"], {"simulated"}))]):
            shutil.copytree(self.folder / "first", self.folder / f"later{number}")
            self.assertEqual(night(f"later{number}", *drivers), expected, drivers)
        self.assertEqual(night("never"), (["0"], set()))

    @needs("jq")
    def test_jq(self):
        output = self.execute("jq", "-r", "-f", EXAMPLES / "primary.jq",
                              self.save(without_raw_data(gpu_report())))
        rows, results = csv.reader(io.StringIO(output), "excel-tab"), harness.results(gpu_report())
        self.assertEqual({row[1]: float(row[2]) for row in rows},
                         {name: result["median"] for name, result in results.items()
                          if result["role"] == "primary"})
