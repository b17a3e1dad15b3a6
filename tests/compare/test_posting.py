"""A comparison that can be posted: --anonymize, and the commands that reproduce it."""
import json
import os
import subprocess

from comparing import PLAN, SLOW, Measuring
from harness import BUILD, device, results

UUID = "8932f937d72c4106c12f20bd9faed9f6"
FORMATS = ("text", "markdown", "json", "junit", "html")


def commands(markdown):
    section = markdown.split("## To reproduce\n")[1]
    return [line.strip() for line in section.splitlines() if line.startswith("    ")]


class Anonymize(Measuring):
    def assert_hidden(self, secrets, command, *arguments, status):
        for form in FORMATS:
            text = self.cllatency(command, "--anonymize", "-v", "-f", form, *arguments,
                                  status=status).stdout
            self.assertEqual([word for word in secrets if word.lower() in text.lower()], [], form)

    def test_nothing_is_left_of_a_fleet_and_its_folders(self):
        base, new = ([self.measure(uuid=UUID, **keys) for _ in range(2)] for keys in ({}, SLOW))
        for number, report in enumerate(base + new):
            report["host"]["name"] = f"orchid{number % 3}.secret.example"
        found = new[1]["devices"][0]
        found["settings"]["OPENCL_LAYERS"] = "/home/secret/layer.so"
        results(new[1])["launch.enqueue"].update(status="failed", reason=f"ORCHID0: {found['id']}")
        sides = self.write("secret", base), self.write("my secret", new)
        (self.folder / "my secret/tulip").mkdir()
        (self.folder / "my secret/tulip notes").write_text("none")
        (self.folder / "secret/tulip.json").write_text("{")

        secrets = ["orchid", "secret", "tulip", UUID[:8], found["id"][-8:], self.folder.name]
        self.assertIn("orchid", self.cllatency("compare", *sides, status=1).stdout)
        self.assert_hidden(secrets, "compare", *sides, status=1)

    def test_the_pseudonyms_are_those_of_a_report_and_the_figures_stay(self):
        base, new = self.measure(uuid=UUID), self.measure(uuid=UUID, **SLOW)
        new["host"]["name"] = "tulip"
        plain, posted = (self.compare(base, new, *option, verdict="regressed")["devices"][0]
                         for option in ((), ("--anonymize",)))
        reports = [json.loads(self.cllatency("report", name, "--anonymize", "-f", "json").stdout)
                   for name in ("base.json", "new.json")]

        found = reports[0]["devices"][0]
        self.assert_holds(posted, {"id": found["id"], "uuid": found["uuid"],
                                   "host": reports[0]["host"]["name"], "results": plain["results"]})
        self.assertIn({"key": "host", "base": posted["host"], "new": reports[1]["host"]["name"]},
                      posted["changed"])

    def test_check_and_ab_hide_their_output_but_not_what_they_save(self):
        self.simulate(device(uuid=UUID))
        self.cllatency("run", *PLAN, "-o", "tulip")
        secrets = ["tulip", UUID[:8], self.folder.name, f"on {os.uname().nodename}:"]
        self.assert_hidden(secrets, "check", "tulip", "--save", "kept/", status=0)
        self.assertEqual(self.saved("kept/*")[0]["devices"][0]["uuid"].replace("-", ""), UUID)

        self.assert_hidden(secrets, "ab", "--b", "TOOLS=tulip/", "--processes", 6, "--threshold",
                           1000000, "--", "true", "tulip", status=0)
        self.assert_hidden(secrets, "ab", *PLAN, "-d", UUID, "--label", "tulip", "--b",
                           f"OCL_ICD_VENDORS={self.vendors(device(uuid=UUID, **SLOW))}", status=1)


class Reproduction(Measuring):
    def shell(self, line):
        path = f"{BUILD}{os.pathsep}{os.environ['PATH']}"
        return subprocess.run(["bash", "-c", line], cwd=self.folder, capture_output=True, text=True,
                              env={**self.environment, "PATH": path}, check=False)

    def test_the_commands_of_two_reports_find_the_regression_again(self):
        plan = ("--set", "launch.items=128", "--set", "launch.delay=50us")
        base, new = self.measure(*plan), self.measure(*plan, **SLOW)
        awkward = "it's <b> `id` $HOME \\ é"
        base["devices"][0]["settings"].update({"LP_CL": awkward, "--chdir": "nowhere"})
        run, check = commands(self.run_compare(base, new, "-f", "markdown", "--threshold", 2.5,
                                               "--only", "launch.*", status=1).stdout)
        self.assertEqual(check, "cllatency check base/ --threshold 2.5 --only 'launch.*'")

        self.simulate(device())
        self.assertEqual(self.shell(run).returncode, 0)
        again, = self.saved("base/*")
        self.assertEqual(again["devices"][0]["settings"]["LP_CL"], awkward)
        for key in ("experiments", "processes", "samples", "parameters"):
            self.assertEqual(again["plan"][key], base["plan"][key])
        self.simulate(device(**SLOW))
        self.assertEqual(self.shell(check).returncode, 1)

    def test_the_reports_that_ab_saved_give_ab(self):
        self.simulate(device())
        self.cllatency("ab", *PLAN, "--b", "POCL_AFFINITY=1", "--save", "kept")
        text = self.cllatency("compare", "kept/a", "kept/b", "-f", "markdown").stdout
        self.assertRegex(text, "cllatency ab .*--b POCL_AFFINITY=1")
        self.assertNotRegex(text, "cllatency (run|check)")

    def test_ab_gives_its_own_command_without_its_outputs(self):
        self.simulate(device())
        slower = f"OCL_ICD_VENDORS={self.vendors(device(**SLOW))}"
        self.cllatency("ab", *PLAN, "--b", slower, "--save", "kept", "-o", "out.md", status=1)
        line, = commands((self.folder / "out.md").read_text(encoding="utf-8"))
        self.assertNotRegex(line, "kept|out.md")
        self.assertTrue(self.shell(line).stdout.startswith("REGRESSED"))


class DifferentDevices(Measuring):
    def test_compare_points_to_the_page_for_them(self):
        other = self.report(self.gpu(1, name="Other", platform="Another"))
        advice = "cllatency report BASE NEW -o page.html"
        text = self.run_compare(self.report(), other, status=1).stdout
        self.assertIn(advice, " ".join(text.split()))

        both = self.report(self.gpu(), other["devices"][0])
        paired = ("--pair", "Simulated GPU=Other")
        for base, new, options, status in ((self.report(), both, (), 0), (both, other, (), 1),
                                           (self.report(), other, paired, 0)):
            text = self.run_compare(base, new, *options, status=status).stdout
            self.assertNotIn("page.html", text)
