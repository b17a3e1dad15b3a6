"""Reports for the tests of the formats, which need no driver."""
import json

import harness

GPU_REPORT = harness.SOURCE / "data/nvidia-h200.json"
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


class Case(harness.Case):
    def save(self, report, name="report.json"):
        (self.folder / name).write_text(json.dumps(report))
        return self.folder / name

    def export(self, form, *reports):
        return self.cllatency("report", "--format", form, *(reports or [GPU_REPORT])).stdout
