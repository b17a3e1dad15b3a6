"""A comparison in each format, and its schema."""
import json
import random
import re

import jsonschema
import junitparser

from comparing import TRIP, Case, scaled
from harness import SOURCE, results
from saved_reports import HOSTILE, HOSTILE_SHOWN, gpu_report

SCHEMA = json.loads((SOURCE / "data/comparison.schema.json").read_text(encoding="utf-8"))


def keys_of(value):
    if isinstance(value, dict):
        yield from value
    for member in value.values() if isinstance(value, dict) else value:
        if isinstance(member, (dict, list)):
            yield from keys_of(member)


def closed(schema):
    """The schema itself lets unknown keys pass."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(member) for key, member in schema.items()}
    return {**inner, "additionalProperties": False} if "properties" in schema else inner


class Formats(Case):
    def eventful(self, name="Simulated GPU"):
        """A fleet with a slower, a vanished and a failing device, and a missing host."""
        base, new = ([self.report(self.gpu(0, name=name), self.gpu(1, name=name),
                                  host=f"{name}{host}") for host in range(count)]
                     for count in (7, 6))
        new[0]["devices"][0] = self.gpu(0, 5, name=name, driver_version=name,
                                        settings={name: name})
        del new[1]["devices"][1]
        new[2]["devices"][0].update(status="failed", reason=name)
        results(new[3])[TRIP].update(status="skipped", reason=name)
        return base, new

    def rendered(self, form, *options):
        return self.run_compare(*self.eventful(HOSTILE), "--format", form, *options,
                                status=1).stdout

    def test_text_passes_no_control_character_on(self):
        for options in ([], ["--verbose"]):
            text = self.rendered("text", *options)
            self.assertTrue(text.startswith("REGRESSED: 3 of 14 devices"))
            self.assertIn("[simulated] " + HOSTILE_SHOWN, text)
            self.assertNotRegex(text, r"[\x00-\x09\x0b-\x1f]")

    def test_markdown_keeps_its_tables_and_lets_no_markup_through(self):
        text = self.rendered("markdown", "--verbose")
        self.assertNotRegex(text, r"<script|<img|(?<!\\)[`\[]|\x1b")
        self.assertEqual({len(re.findall(r"(?<!\\)\|", line))
                          for line in text.splitlines() if line.startswith("|")}, {9})

    def test_json_keeps_names_as_they_are(self):
        self.assertEqual(json.loads(self.rendered("json"))["devices"][0]["name"], HOSTILE)

    def test_junit_is_read_by_a_parser_with_the_counts_that_it_states(self):
        suites = list(junitparser.JUnitXml.fromstring(self.rendered("junit").encode()))
        kinds = (junitparser.Failure, junitparser.Error, junitparser.Skipped)
        for suite in suites:
            outcomes = [type(outcome) for case in suite for outcome in case.result]
            self.assertEqual([suite.tests, suite.failures, suite.errors, suite.skipped],
                             [len(list(suite)), *map(outcomes.count, kinds)])
        self.assertEqual(sum(suite.failures > 0 for suite in suites), 3)
        self.assertEqual(sum(suite.errors for suite in suites), 1)
        self.assertEqual(len({suite.name for suite in suites}), len(suites))
        self.assertIn(HOSTILE_SHOWN, suites[-1].name)

    def test_junit_fails_whenever_the_exit_status_does(self):
        noisy = self.report(scaled(self.gpu(), 1, random.Random(1), 0.5))
        for new, options, status in ((noisy, [], 0), (noisy, ["--strict"], 3),
                                     (noisy, ["--bisect"], 125),
                                     (self.measure("--processes", 2), [], 3),
                                     (self.report(self.gpu(factor=3)), [], 1)):
            done = self.run_compare(self.report(), new, "-f", "junit", *options, status=status)
            suites = junitparser.JUnitXml.fromstring(done.stdout.encode())
            self.assertEqual(any(suite.failures + suite.errors for suite in suites), status != 0)

    def test_junit_holds_no_character_that_xml_forbids(self):
        report = self.report(self.gpu(name="a\x01b\ufffec\uffffd"))
        text = self.run_compare(report, report, "--format", "junit", status=0).stdout
        self.assertRegex(list(junitparser.JUnitXml.fromstring(text.encode()))[-1].name, "a.b.c.d")

    def test_the_extension_chooses_the_format(self):
        for name, start in (("out.txt", "UNCHANGED"), ("out.md", "# UNCHANGED"),
                            ("out.json", "{"), ("out.XML", "<?xml"), ("out.htm", "<!DOCTYPE")):
            done = self.run_compare(self.report(), self.report(), "-o", name, status=0)
            self.assertEqual(done.stdout, "")
            self.assertIn("UNCHANGED", done.stderr)
            self.assertTrue((self.folder / name).read_text(encoding="utf-8").startswith(start))

    def test_the_schema_describes_every_key_and_no_other(self):
        jsonschema.Draft202012Validator.check_schema(SCHEMA)
        comparison = self.compare(*self.eventful(), verdict="regressed")
        real = json.loads(self.run_compare(gpu_report(), gpu_report(), "--format", "json",
                                           status=None).stdout)
        for document in (comparison, real):
            jsonschema.Draft202012Validator(closed(SCHEMA)).validate(document)
        described = {key for part in [SCHEMA, *SCHEMA["$defs"].values()]
                     for key, rule in part.get("properties", {}).items() if rule["description"]}
        self.assertEqual(described, set(keys_of(comparison)))
