"""The pages, as a browser shows them."""
import math
import re
import unittest

import browser
import harness
import saved_reports
from saved_reports import (GPU_REPORT, HOSTILE_SHOWN, gpu_report, novel_result, replicated_result,
                           small_report)

UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9, "%": 0.01, "B": 1, "KiB": 1024}


def value_of(text):
    number, unit = re.match(r"(-?[\d.]+) ?(ns|µs|ms|s|%|B|KiB)", text).groups()
    return float(number) * UNITS[unit]


@unittest.skipUnless(browser.CHROMIUM, "Chromium is not installed")
class Case(saved_reports.Case):
    @classmethod
    def setUpClass(cls):
        cls.browser = browser.Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, *arguments, command="report", status=0, **view):
        page = self.folder / f"page{len(list(self.folder.glob('*.html')))}.html"
        self.cllatency(command, *arguments, "-o", page, status=status)
        self.browser.open(page, **view)
        self.assertEqual(self.browser.requests(), [page.resolve().as_uri()])
        self.assertEqual(self.browser.complaints(), [])
        return page

    def charts(self):
        return set(self.browser.each("[data-chart]", "e.dataset.chart"))

    def assert_shows(self, text, value):
        self.assertAlmostEqual(value_of(text), value, delta=max(abs(value) * 0.006, 0.006))


class Pages(Case):
    def test_the_charts_show_the_reports_values(self):
        self.show(GPU_REPORT)
        results = harness.results(gpu_report())
        self.assertEqual(self.charts(),
                         {"phases", "bars", "histogram", "order", "curve", "timeline"})
        self.assertEqual(self.browser.each("h2")[0], "Findings")
        fault, *others = self.browser.each(".findings li > b + p")
        self.assertIn("with a callback", fault)
        self.assertEqual(others,
                         [finding["summary"] for finding in gpu_report()["devices"][0]["findings"]])
        rows = self.browser.each("details.row", """[e.querySelector('code').textContent,
            e.querySelector('b').textContent,
            e.querySelector('[data-chart=histogram]').dataset.tips]""")
        self.assertEqual({row[0] for row in rows},
                         {name for name, result in results.items() if result["status"] == "ok"})
        for name, median, bins in rows:
            self.assert_shows(median, results[name]["median"])
            self.assertEqual(sum(map(int, re.findall(r"(\d+) near", bins))), results[name]["count"])
        widths = self.browser.each("[data-chart=phases] rect", "e.getBoundingClientRect().width")
        share = results["launch.queued_to_start"]["median"] / results["launch.round_trip"]["median"]
        self.assertAlmostEqual(widths[1] / widths[0], share, delta=0.005)
        self.assertEqual(len(self.browser.each("[data-chart=curve] .fit")), 2)
        self.assertEqual(len(self.browser.each("[data-chart=timeline] .hatched")), 3 * 4)

        self.assert_shows(self.browser.hover("[data-chart=phases] rect").split("median ")[1],
                          results["launch.round_trip"]["median"])
        self.assert_shows(self.browser.hover("[data-chart=order]", 0.05).split("median ")[1],
                          results["arrival.seen"]["process_medians"][0])
        self.assertEqual(self.browser.complaints(), [])

    def test_it_fits_a_phone_and_follows_the_dark(self):
        backgrounds = set()
        for scheme in ("light", "dark"):
            self.show(GPU_REPORT, width=360, scheme=scheme)
            self.browser.each("details", "e.open = true")
            self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
            backgrounds.update(self.browser.each("body", "getComputedStyle(e).backgroundColor"))
        self.assertEqual(len(backgrounds), 2)

    def test_devices_stand_side_by_side_and_simulated_ones_say_so(self):
        self.simulate(harness.device(name="Sound"),
                      harness.device(name="Broken", stamp_fault="zero"))
        self.show(self.save(self.sweep("--quick", "-e", "launch", "--samples", 50)))
        self.assertEqual(self.browser.each("[data-chart=devices] a"),
                         ["[simulated] Broken", "[simulated] Sound"])
        self.assertEqual(self.browser.each("[data-chart=devices] > svg:not(.axis)",
                                           "e.children.length"), [1, 4])
        self.assertIn("SIMULATED", self.browser.each(".warning")[0])
        self.assertIn("untrusted: ", self.browser.each(".note:has(code)")[0])

    def test_several_reports_give_a_history_in_order_of_time(self):
        paths = []
        for day, driver, median in [(3, "2.0", 30000), (1, "1.0", 10000), (2, "1.0", 20000)]:
            report = gpu_report()
            report["created"] = f"2026-01-0{day}T00:00:00Z"
            report["devices"][0].update(driver_version=driver, events=[])
            harness.results(report)["arrival.seen"]["median"] = median
            paths.append(self.save(report, f"{day}.json"))
        self.show(*paths)
        tips = self.browser.each("[data-chart=history]", "e.dataset.tips")[0].split("|")
        self.assertEqual([value_of(tip) for tip in tips], [10000, 20000, 30000])
        self.assertEqual(self.browser.each(".card > .items > li")[1:],
                         ["◆1 2026-01-03T00:00:00Z: Driver changed: 1.0 → 2.0."])
        self.assertEqual(self.browser.each("[data-chart=history] .mark", "e.getAttribute('x1')")[0],
                         "66.7%")

    def test_an_unknown_result_gets_charts_that_keep_its_extremes(self):
        samples = [5000 + number * 7919 % 1000 for number in range(100000)]
        samples[777], samples[70001] = 100, 3e9
        report = gpu_report()
        events = {"experiment": "novel", "names": ["k"], "queue": [0, 1] * 100,
                  "start": list(range(0, 2000, 10)), "end": list(range(5, 2000, 10))}
        report["devices"][0].update(results=[novel_result("thing", samples)], events=[events])
        page = self.show(self.save(report))
        self.assertEqual(self.charts(), {"bars", "histogram", "order", "events"})
        self.assertLess(page.stat().st_size, 60000)
        top, height = self.browser.each(".dots", "[e.getBBox().y, e.getBBox().height]")[0]
        chart_height = self.browser.each("[data-chart=order]", "e.height.baseVal.value")[0]
        self.assertLess(top / chart_height, 0.06)
        self.assertGreater(height / chart_height, 0.9)
        self.assertIn("log scale", self.browser.each("[data-chart=histogram]")[0])

    def test_odd_numbers_and_empty_reports_break_nothing(self):
        report = gpu_report()
        odd = [[0, 0], [-40, 0, 9e9], [-1e308, 1e308], [1e-300, 2e-300], [7]]
        bare = {"samples": [], "process_medians": [], "min": None}
        report["devices"][0].update(events=[], results=[
            novel_result(f"{kind}{number}", samples, **fields)
            for number, samples in enumerate(odd)
            for kind, fields in [("loose", {}), ("point", {"series": "s", "x": samples[0]}),
                                 ("part", {"part_of": "novel.loose0"}), ("bare", bare)]])
        failed = {**report["devices"][0], "id": "x", "status": "failed", "results": []}
        for devices in (report["devices"] + [failed], []):
            page = self.show(self.save({**report, "devices": devices}))
            self.assertNotRegex(page.read_text(), r"(?i)\b(nan|inf)\b|2147483648")
            self.assertEqual(len(self.browser.each("details.row")), 20 if devices else 0)

    def test_other_peoples_text_stays_text(self):
        path = self.save(saved_reports.hostile_report())
        self.show(path, path)
        self.assertEqual(self.browser.each("h1"), [HOSTILE_SHOWN])
        self.assertEqual(len(self.browser.each("script, img")), 1)
        self.assertEqual(self.browser.each("[data-chart=history]",
                                           "e.dataset.tips.split('|').length")[0], 2)

    def test_a_comparison_shows_ratios_against_the_threshold(self):
        base, new = saved_reports.hostile_report(), saved_reports.hostile_report()
        slower = harness.results(new)["sync.each"]
        slower["process_medians"] = [3 * median for median in slower["process_medians"]]
        slower["median"] *= 3
        self.show(self.save(base, "base.json"), self.save(new, "new.json"), "--threshold", 25,
                  command="compare", status=1, width=360)
        self.assertEqual(self.browser.each("h1"), ["Regressed"])
        self.assertEqual(self.charts(), {"before-after"})
        self.assertEqual(self.browser.each(".row.red summary > :is(code, b, .bad)"),
                         ["sync.each", "×3.00", "regressed"])
        band, one, dot = self.browser.each(".row.red summary :is(.band, .mark, circle)",
                                           "(b => [b.x, b.width])(e.getBBox())")
        self.assertAlmostEqual((dot[0] + dot[1] / 2 - one[0]) / (band[1] / 2),
                               math.log(3) / math.log(1.25), delta=0.1)
        dots = self.browser.each(".row.red circle.blue")
        self.assertEqual(len(dots), len(slower["process_medians"]))
        self.assert_shows(dots[-1], max(slower["process_medians"]))
        self.assertIn(HOSTILE_SHOWN, self.browser.each("h3")[0])
        self.assertEqual(len(self.browser.each("script, img")), 1)
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)

    @harness.slow
    def test_real_drivers_one_of_them_with_unusable_stamps(self):
        self.use_real_drivers("pocl", "rusticl")
        self.show(self.save(self.sweep("--quick", "-e", "launch,pipeline")))
        self.assertEqual(self.browser.each("[data-chart=devices] > svg:not(.axis)",
                                           "e.children.length"), [4, 1])
        self.assertIn("unusable", self.browser.each(".warning")[0])


class Bars(Case):
    """Each is read off its axis, as a reader would."""

    ROWS = """[...e.querySelectorAll(':scope > svg:has(rect)')].map(svg => [
        svg.nextElementSibling.textContent,
        [...svg.querySelectorAll('rect')].map(r => [r.x, r.width].map(percent))])"""
    TICKS = """[...e.querySelectorAll('.axis text')].map(t =>
        [t.textContent, parseFloat(t.getAttribute('x'))])"""

    def assert_bars_match_their_labels(self, kinds):
        self.browser.evaluate("percent = length => length.baseVal.valueInSpecifiedUnits")
        charts = self.browser.each(".bars", f"[e.dataset.chart, {self.TICKS}, {self.ROWS}]")
        self.assertEqual({kind for kind, _, _ in charts}, kinds)
        for kind, ticks, rows in charts:
            self.assertTrue(rows, kind)
            (low, left), (high, right) = [(0 if text == "0" else value_of(text), place)
                                          for text, place in (ticks[0], ticks[-1])]
            per_percent = (high - low) / (right - left)
            for label, spans in rows:
                with self.subTest(kind=kind, label=label):
                    values = [value_of(part) for part in label.split("+ ")]
                    slack = 1 + 0.005 / per_percent * label.endswith("%")  # Labels are rounded.
                    self.assertAlmostEqual(sum(width for _, width in spans),
                                           sum(map(abs, values)) / per_percent, delta=slack)
                    if kind in ("bars", "devices", "scan-bars"):
                        end = max(x + width for x, width in spans) if values[0] > 0 else spans[0][0]
                        self.assertAlmostEqual(end, left + (values[0] - low) / per_percent,
                                               delta=slack)

    def test_those_of_a_real_gpu(self):
        self.show(GPU_REPORT)
        self.assert_bars_match_their_labels({"phases", "bars", "timeline"})

    def test_phases_that_add_up_to_less_or_more_than_their_whole(self):
        def device(name, *phases):
            parts = [replicated_result(f"p{number}", median, part_of="novel.time")
                     for number, median in enumerate(phases)]
            return small_report(name=name, results=[replicated_result("time", 51000), *parts])

        self.show(self.save_all([device("Less", 11000, 30000), device("More", 40000, 30000)]))
        self.assert_bars_match_their_labels({"devices", "phases"})

    def test_negative_times_and_parts_that_outgrow_theirs(self):
        def part(name, median, whole, **fields):
            return replicated_result(name, median, part_of=f"novel.{whole}", **fields)

        steps = {"series": "steps", "experiment": "steps"}
        results = [
            replicated_result("time", 10000), part("early", -4000, "time"),
            part("late", 14000, "time"), part("finer", 25000, "late"),
            replicated_result("beside", -9000),
            replicated_result("line", 9000, experiment="steps"), part("a", 3000, "line", **steps),
            part("idle", -5000, "line", idle_after="kernel", **steps),
            part("b", 11000, "line", **steps),
            replicated_result("down", -300, series="s"), replicated_result("up", 900, series="s")]
        self.show(self.save_all([small_report(results=results), small_report(
            day=2, results=[{**results[0], "median": 20000}, *results[1:]], settings={"A": "1"})]))
        self.assert_bars_match_their_labels({"phases", "timeline", "bars", "scan-bars"})


class Units(Case):
    def test_sizes_and_shares_are_drawn_as_such(self):
        self.show(self.save(small_report(results=[
            replicated_result("share", 0.01, unit="ratio"),
            replicated_result("growth", 4096, unit="bytes")])))
        self.assertEqual(self.browser.each(".bars > b"), ["1.0%", "4 KiB"])
        self.assertEqual(self.browser.each(".bars .axis text:last-child"), ["100%", "4 kB"])

    def test_curves_over_the_same_sizes_name_them_and_share_an_axis(self):
        self.show(self.save(small_report(results=[
            replicated_result(f"{series}{size}", time, series=series, x=size, x_unit="bytes")
            for series, time in (("read", 10000), ("write", 30000)) for size in (8, 4096, 2**20)])))
        read, write = self.browser.each(
            "[data-chart=curve]",
            "[...e.querySelectorAll('text:not(.value)')].map(text => text.textContent)")
        self.assertEqual(read, write)
        self.assertEqual(read[-4:], ["8 B", "4 KiB", "1 MiB", "size, log scale"])

    def test_a_soak_is_drawn_in_its_course(self):
        self.simulate(harness.device())
        self.show(self.save(self.sweep("-e", "soak", "--processes", 1,
                                       "--set", "soak.duration=100ms")))
        self.assertIn("throughout", self.browser.each(
            ".card > .grid > figure:has([data-chart=order]) figcaption b"))


class Collections(Case):
    def sizes(self, *settings):
        return [small_report(size * 1000 * (1 + number), size, parameters={"novel.size": size},
                             settings=setting)
                for number, setting in enumerate(settings) for size in (16, 1, 4)]

    def test_a_numeric_parameter_gives_a_curve_and_no_history(self):
        self.show(self.save_all(self.sizes({})))
        self.assertEqual(self.browser.each("h2")[0], "Scan")
        self.assertNotIn("history", self.charts())
        self.assertEqual(self.browser.each("[data-chart=scan] circle", "e.getAttribute('cx')"),
                         ["3.7%", "50.0%", "96.3%"])
        self.assertEqual(self.browser.each("[data-chart=scan] .value"),
                         ["1.00 µs", "4.00 µs", "16.0 µs"])
        self.assertEqual(self.browser.each(".matrix thead th"),
                         ["novel.size=1", "novel.size=4", "novel.size=16"])
        self.assertRegex(self.browser.each(".matrix .bad")[0], r"^×4.00 \(3.\d+–4.\d+\)")

    def test_a_second_factor_gives_a_line_for_each_value(self):
        self.show(self.save_all(self.sizes({}, {"SPIN": "on"})))
        self.assertEqual(self.browser.each(".stack > p .key"), ["default", "SPIN=on"])
        self.assertEqual(self.browser.each("[data-chart=scan] .line",
                                           "e.getAttribute('d').split('L').length"), [3, 3])

    def test_choices_give_bars(self):
        self.show(self.save_all([small_report(median, day, settings=settings) for day, (
            median, settings) in enumerate([(5000, {"SPIN": "1"}), (10000, {})], 1)]))
        self.assertEqual(self.browser.each("[data-chart=scan-bars] > :is(span, b)"),
                         ["default", "10.0 µs", "SPIN=1", "5.00 µs ×0.50"])

    def test_a_caveat_is_marked_in_the_table(self):
        bent = replicated_result("time", 20000, observed={"caveat": True})
        self.show(self.save_all([small_report(), small_report(name="B", results=[bent])]))
        self.assertEqual(self.browser.each(".matrix td span:first-child"), ["10.0 µs", "20.0 µs†"])
        self.assertRegex(self.browser.each(".scroll + p")[0], "^† This driver's stamps")

    def test_devices_also_meet_in_what_the_other_experiments_found(self):
        self.simulate(harness.device(name="A"), harness.device(name="B"))
        self.show(self.save(self.sweep("-e", "sync,transfer", "--processes", 1, "--samples", 20)))
        self.assertEqual(self.browser.each("details .matrix tbody th small"),
                         [f"transfer.{way}.bytes_8, host clock" for way in ("write", "read")])

    def test_a_step_is_drawn_only_in_the_result_that_has_it(self):
        self.show(self.save_all([
            small_report(day=day, results=[replicated_result("moves", 1000 * (1 + (day > 3))),
                                           replicated_result("stays", 1000)])
            for day in range(1, 7)]))
        self.assertEqual(self.browser.each("[data-chart=history]",
                                           "e.querySelectorAll('.level, .mark').length"), [2, 0])
        self.assertEqual(self.browser.each(".level", "e.getAttribute('d')"),
                         ["M0 56H500V1H1000"])
        self.assertEqual(self.browser.each(".items .items li"),
                         ["novel.moves: 1.00 µs → 2.00 µs, ×2.00"])

    def test_other_peoples_text_stays_text_and_fits_a_phone(self):
        self.show(self.save_all(saved_reports.hostile_folder()), width=360)
        self.assertLessEqual({"scan", "history"}, self.charts())
        self.assertEqual(len(self.browser.each("script, img")), 1)
        self.assertEqual(self.browser.each(".matrix thead th")[0],
                         f"- {HOSTILE_SHOWN}=1, {HOSTILE_SHOWN}={HOSTILE_SHOWN}")
        self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)


class Size(saved_reports.Case):
    def test_four_devices_make_a_page_under_2_mb(self):
        report = gpu_report()
        report["devices"] = [{**report["devices"][0], "id": f"gpu{number}", "events": []}
                             for number in range(4)]
        self.assertLess(len(self.export("html", self.save(report)).encode()), 2e6)

    def test_thousands_of_results_make_a_page_under_5_mb(self):
        report = gpu_report()
        report["devices"][0]["results"] = [
            novel_result(f"kernel{number}", list(range(number, number + 70)))
            for number in range(4000)]
        page = self.export("html", self.save(report))
        self.assertLess(len(page.encode()), 5e6)
        self.assertIn("And 1500 more", page)
