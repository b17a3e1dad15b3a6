"""Reports for the tests of the formats, which need no driver."""
import json
import statistics

import harness

GPU_REPORT = harness.SOURCE / "tests/data/h200-1.1.0.json"
HOSTILE = "=1+1,\"x\" </title><script>alert(1)</script><img src=x> ' | `c` [l](x) *e* \x1b[31m\nµ"
HOSTILE_SHOWN = HOSTILE.replace("\x1b", "\ufffd").replace("\n", " ")


def gpu_report():
    """Measured on a real GPU."""
    return json.loads(GPU_REPORT.read_text())


def hostile_report():
    """Other people's text at its worst, wherever a report can hold some."""
    report = gpu_report()
    device = report["devices"][0]
    report["label"] = report["created"] = report["host"]["name"] = HOSTILE
    device.update(dict.fromkeys(
        ["id", "name", "vendor", "platform", "driver_version", "driver_library", "reason"],
        HOSTILE))
    device.update(status="partial", notes=[HOSTILE], settings={HOSTILE: HOSTILE}, findings=[
        {"id": HOSTILE, "summary": HOSTILE, "advice": HOSTILE, "evidence": [HOSTILE]}])
    for result in device["results"]:
        result.update(label=HOSTILE, description=HOSTILE, reason=HOSTILE, x_unit=HOSTILE)
    device["results"][0].update(id=HOSTILE, experiment=HOSTILE, series=HOSTILE)
    for table in device["events"]:
        table.update(names=[HOSTILE] * len(table["names"]), variant=HOSTILE)
    device["events"][0].update(experiment=HOSTILE, origin=HOSTILE)
    return report


def novel_result(name, samples, /, **fields):
    """A result of an experiment that no version of cllatency has."""
    ordered = sorted(samples)
    middle = ordered[len(ordered) // 2]
    return {"id": f"novel.{name}", "experiment": "novel", "label": name, "clock": "host",
            "unit": "ns", "status": "ok", "count": len(samples), "min": ordered[0],
            "median": middle, "p99": ordered[len(ordered) * 99 // 100], "max": ordered[-1],
            "process_medians": [middle], "samples": [samples], **fields}


def replicated_result(name, median, spread=0.01, **fields):
    """A primary result of ten processes, whose medians lie within `spread` of its own."""
    medians = [median * (1 + spread * (process / 4.5 - 1)) for process in range(10)]
    return novel_result(name, [median], **{
        "role": "primary", "count": 10000, "p99": 2 * median, "samples": [],
        "median": statistics.median(medians), "median_low": min(medians),
        "median_high": max(medians), "process_medians": medians,
        "process_p99s": [2 * value for value in medians], **fields})


def small_report(median=10000, day=1, results=None, settings=None, parameters=None, **identity):
    """One GPU with one result, `novel.time`, on a day of January. `parameters` count as set."""
    report = json.loads((harness.SOURCE / "tests/data/format-1.json").read_text())
    report.update(created=f"2026-01-{day:02}T03:00:00Z", label="", complete=True, platforms=[])
    report["plan"].update(experiments=["novel"], parameters=parameters or {},
                          fixed=list(parameters or {}), devices=[])
    name = identity.get("name", "Card")
    report["devices"] = [{
        "id": name.lower(), "name": name, "platform": "Maker", "type": "gpu",
        "driver_version": "1.0", "status": "ok", "timestamps": {"trust": "ok"},
        "settings": settings or {}, "results": results or [replicated_result("time", median)],
        **identity}]
    return report


def empty_report(day, **fields):
    """Of a night on which the driver crashed while it listed its devices."""
    platform = {"name": "Maker", "status": "failed", "reason": "it crashed"}
    return {**small_report(day=day), "complete": False, "platforms": [platform], "devices": [],
            **fields}


def hostile_folder():
    """A scan with a curve, a history with a step, and two devices, all with hostile text."""
    def report(median, day, size, **identity):
        result = replicated_result("time", median, id=HOSTILE, label=HOSTILE)
        made = small_report(day=day, results=[result], settings={HOSTILE: HOSTILE + identity.pop(
            "setting", "")}, parameters={"- " + HOSTILE: size}, **{"name": HOSTILE, **identity})
        made["label"] = made["host"]["name"] = HOSTILE
        made["plan"]["selectors"] = [f"of day {day}"]
        return made

    return [*(report(10000, day, 1) for day in (1, 2, 3)),
            *(report(30000, day, 1, driver_version=HOSTILE) for day in (4, 5, 6)),
            report(20000, 7, 2), report(20000, 7, 2, setting="\\"),
            report(5000, 8, 1, name="1. " + HOSTILE, platform=HOSTILE, key=HOSTILE)]


class Case(harness.Case):
    def save_all(self, reports, name="reports"):
        (self.folder / name).mkdir()
        for number, report in enumerate(reports):
            self.save(report, f"{name}/{number:03}.json")
        return self.folder / name

    def save(self, report, name="report.json"):
        (self.folder / name).write_text(json.dumps(report))
        return self.folder / name

    def export(self, form, *reports):
        return self.cllatency("report", "--format", form, *(reports or [GPU_REPORT])).stdout
