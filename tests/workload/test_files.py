"""Reading workloads: what is accepted, and how a mistake is told. No driver is needed."""
import copy
import json
import random
import re

import jsonschema

from harness import SOURCE
from report_schema import WORKLOAD_SCHEMA
from workloads import EVERYTHING, EXAMPLES, FINISH, Case, launch, launches, workload


def nested(depth, count=1):
    return launch() if depth == 0 else {"repeat": count, "steps": [nested(depth - 1, count)]}


MISTAKES = [
    (launches(launch(), {"read": "x", "blokcing": True}), "steps[1].blokcing: no such key"),
    (launches({"read": "y"}), "steps[0]: there is no buffer 'y'"),
    (launches({"launch": "other"}), "there is no kernel 'other'"),
    (launches({"repeat": 2, "steps": [launch(), {}]}), "steps[0].steps[1]: it does nothing"),
    (launches(launch(read="x")), "'read' does not go with 'launch'"),
    (launches(launch(bytes=4)), "'bytes' does not go with 'launch'"),
    (launches(launch(), {"host": 20}), "steps[1].host: expected a duration with its unit"),
    (launches({"read": "x", "bytes": "4 furlongs"}), "steps[0].bytes: expected a size"),
    (launches({"read": "x", "bytes": "8KiB"}), "8192 bytes are more than the 4096"),
    (launches({"copy": "x", "to": "x"}), "a copy needs another buffer"),
    (launches(launch(after=["never"])), "steps[0]: no step of this thread gives the event 'never'"),
    (launches(launch(event="e"), {"wait": "e", "thread": 1}), "no step of this thread"),
    (launches({"map": "x"}), "steps[0]: the buffer is still mapped"),
    (launches({"unmap": "x"}), "steps[0]: the buffer is not mapped"),
    (launches(launch(**{"global": [100], "local": [64]})), "must be a multiple of local (64)"),
    (launches(launch(**{"global": [0.5]})), "whole numbers"),
    (launches(launch(arguments={"by": 2})), 'no "arguments"'),
    (launches(launch(), file="k.cl"), 'needs "global"'),
    (launches(launch(**{"global": [1]}), file="absent.cl"), "absent.cl"),
    (launches(FINISH), "there is no launch, transfer, fill or map"),
    (launches(launch(event="*/ x")), "is no name"),
    ({**launches(launch()), "format_version": 2}, "use a newer cllatency"),
    ({"format": "cllatency-report"}, "this is a report, not a workload"),
    (json.dumps(launches(launch())).replace('"x": 4096', '"x": 4, "x": 8'), "'x' is given twice"),

    (launches(launch(delay="501ms")), "over the limit of 500 ms"),
    (launches(launch(), {"sleep": "11s"}), "steps[1]: an iteration takes more than the limit"),
    (launches(nested(5)), "limit of 4 groups"),
    (launches(nested(4, 2**50)), "limit of 50000 steps"),
    (launches(nested(1, 10001), delay="1ns"), "limit of 10000 commands"),
    (launches(launch(queue=16)), "limit of 16 queues"),
    (launches(launch(thread=16)), "limit of 16 threads"),
    (launches(launch(), buffers=129), "limit of 128 arguments"),
    (launches(*(launch(event=f"e{i}") for i in range(257))), "limit of 256 events"),
    (workload([], buffers={"x": "2GiB"}), "from 1 byte to 1 GiB"),
    (workload([], buffers={name: "1GiB" for name in "abcde"}), "limit of 4 GiB"),
    (" " * (8 << 20) + "{}", "limit"),
]


def places(value):
    """Every container within it, with each of its keys or indexes."""
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], (dict, list)):
            yield from places(value[key])


class Files(Case):
    def normal(self, name):
        return self.cllatency("report", name, "--format", "workload").stdout

    def test_each_mistake_is_named_before_a_driver_is_needed(self):
        for content, words in MISTAKES:
            with self.subTest(words):
                done = self.cllatency("run", "--workload", self.save(content), status=2)
                self.assertIn(words, done.stderr)

    def test_what_is_written_reads_back_the_same(self):
        written = self.normal(self.save(workload(**EVERYTHING)))
        self.assertEqual(self.normal(self.save(written, "again.json")), written)
        self.assertEqual(json.loads(written)["steps"][2], EVERYTHING["steps"][2])
        self.assertIn('\n  {"new": "a"},\n', written)

    def test_a_source_reads_the_same_however_an_editor_saved_it(self):
        self.save(launches(launch(**{"global": [1]}), file="k.cl"))
        source = "// größe\nkernel void work(void) {}\n"
        outputs = set()
        for encoding, newline in ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"):
            (self.folder / "k.cl").write_text(source, encoding=encoding, newline=newline)
            outputs.add(self.normal("loop.json"))
        self.assertEqual(len(outputs), 1)

        self.save(outputs.pop())
        self.save(source + " ", "k.cl")
        self.assertIn("k.cl has changed",
                      self.cllatency("run", "--workload", "loop.json", status=2).stderr)

    def test_the_schema_fits_the_examples_the_manual_and_the_reader(self):
        jsonschema.Draft202012Validator.check_schema(WORKLOAD_SCHEMA)
        manual = (SOURCE / "docs/workloads.md").read_text(encoding="utf-8")
        examples = [json.loads(path.read_text()) for path in EXAMPLES.glob("*.json")]
        self.assertEqual(len(examples), 5)
        in_manual = json.loads(re.search(r"```json\n(.*?)```", manual, re.S)[1])
        for example in *examples, in_manual, workload(**EVERYTHING):
            jsonschema.validate(example, WORKLOAD_SCHEMA)

        for content, rules in ((launches({"?": 1}), WORKLOAD_SCHEMA["$defs"]["step"]),
                               (launches(**{"?": 1}), WORKLOAD_SCHEMA["$defs"]["kernel"]),
                               (workload([], **{"?": 1}), WORKLOAD_SCHEMA)):
            refusal = self.cllatency("run", "--workload", self.save(content), status=2).stderr
            self.assertCountEqual(refusal.split("choose from ")[1].strip().split(", "),
                                  rules["properties"])

    def test_a_damaged_workload_is_refused_or_written_as_c(self):
        chance = random.Random(24)
        values = [None, True, 0, 1, -1, 15, 0.5, 1e15, 1e308, "", "a", "read", "1ns", "9h", "%n",
                  [], {}, [0], ["a"], [{}], {"a": "a"}, [launch()]]
        keys = list(WORKLOAD_SCHEMA["$defs"]["step"]["properties"])
        statuses = set()
        for _ in range(150):
            content = copy.deepcopy(workload(**EVERYTHING))
            owner, key = chance.choice(list(places(content)))
            if isinstance(owner, dict) and chance.random() < 0.5:
                key = chance.choice(keys)
            owner[key] = chance.choice(values)
            statuses.add(self.cllatency("report", self.save(content), "-f", "c",
                                        status=None).returncode)
        self.assertEqual(statuses, {0, 2})
