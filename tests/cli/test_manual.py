"""The man page and the Bash completion cover what --help lists."""
import re
import subprocess

import harness

PACKAGING = harness.SOURCE / "data/packaging"
SHARES_OPTIONS_OF = {"check": ["compare", "run"], "ab": ["run", "compare"], "scan": ["run"]}


class Manual(harness.Case):
    def commands(self):
        names = re.findall(r"(?m)^  ([a-z]+)  ", self.cllatency("--help").stdout)
        self.assertIn("run", names)
        return names

    def options(self, command):
        lines = re.findall(r"(?m)^  (?:(-\w),|   ) (--[\w-]+)",
                           self.cllatency(command, "--help").stdout)
        return {option for line in lines for option in line if option}

    def offered(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _cllatency; '
                  'echo "${COMPREPLY[*]}"')
        return subprocess.check_output(
            ["bash", "-c", script, PACKAGING / "completion.sh", harness.PROGRAM, *words],
            env=self.environment, text=True).split()

    def test_the_man_page_has_each_option_under_its_command_and_no_other(self):
        page = (PACKAGING / "cllatency.1.in").read_text().replace("\\-", "-")
        sections = {name: set(re.findall(r"(?<= )--?[a-z][\w-]*",
                                         " ".join(re.findall(r"(?m)^\.TP\n(.*)", body))))
                    for name, body in re.findall(r"(?ms)^\.SS (\w+)\n(.*?)(?=^\.S[SH] )", page)}
        for command in self.commands():
            with self.subTest(command):
                real = self.options(command) - {"-h", "--help"}
                shared = [sections[other] for other in SHARES_OPTIONS_OF.get(command, [])]
                self.assertLessEqual(real, sections[command].union(*shared))
                self.assertLessEqual(sections[command], real)

    def test_each_help_begins_with_examples_of_its_own_options_and_fits_two_screens(self):
        for command in self.commands():
            with self.subTest(command):
                lines = self.cllatency(command, "--help").stdout.splitlines()
                examples = [line for line in lines[:5] if line.startswith(f"  cllatency {command}")]
                self.assertGreaterEqual(len(examples), 2)
                used = re.findall(r" (--?[a-z][\w-]*)", " ".join(examples))
                self.assertLessEqual(set(used), self.options(command))
                self.assertLessEqual(len(lines), 48)

    def test_completion_offers_every_command_and_option(self):
        self.assertEqual(self.offered(""), self.commands())
        for command in self.commands():
            with self.subTest(command):
                long_options = {name for name in self.options(command) if name.startswith("--")}
                self.assertEqual(set(self.offered(command, "--")), long_options)

    def test_completion_and_the_man_page_have_every_experiment(self):
        refusal = self.cllatency("run", "-e", "none", status=2).stderr
        names = set(refusal.split("choose from ")[1].strip().split(", "))
        self.assertEqual(set(self.offered("-e", "")), names)

        page = (PACKAGING / "cllatency.1.in").read_text()
        section = page.split(r"\-\-experiments")[1].split(".TP")[0]
        self.assertEqual(set(re.findall(r"(?m)^\.BR? (\S+)", section)), names)

    def test_completion_offers_values(self):
        self.assertEqual(self.offered("-e", "launch,g"), ["launch,grid", "launch,gap"])
        self.assertEqual(self.offered("run", "--set", "idle.p"), ["idle.pauses="])
        self.assertEqual(self.offered("scan", "--vary", "idle.s"), ["idle.samples="])
        self.assertEqual(self.offered("scan", "--vary", "set"), ["settings"])
        self.assertEqual(self.offered("report", "--format", "=", "j"), ["json"])
        self.assertEqual(self.offered("report", "base"), [])
        self.assertEqual(self.offered("trace", "--", "program", "--"), [])

    def test_help_completion_and_the_man_page_have_the_formats_of_the_table(self):
        page = (PACKAGING / "cllatency.1.in").read_text().replace("\\-", "-")
        for command in ("report", "compare"):
            listed = re.search(r"--format FORMAT +([^(\n]*)", self.cllatency(command, "-h").stdout)
            formats = set(re.findall(r"[\w-]+", listed[1])) - {"or"}
            refusal = self.cllatency(command, "-f", "none", "a", "b", status=2).stderr
            self.assertEqual(set(refusal.split("choose from ")[1].strip().split(", ")), formats)
            self.assertEqual(set(self.offered(command, "-f", "")), formats)
            section = page.split(f".SS {command}\n")[1].split(".SS ")[0]
            self.assertLessEqual(formats, set(re.findall(r"(?m)^\.BR? (\S+)", section)))
