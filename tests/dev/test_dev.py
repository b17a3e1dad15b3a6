"""The set-up scripts, on a machine made of stand-ins for apt and dpkg."""
import shutil
import subprocess
import sys

from harness import SOURCE, Case


class Install(Case):
    def setUp(self):
        super().setUp()
        self.tools = self.folder / "bin"
        self.tools.mkdir()
        for name in ("bash", "awk", "comm", "dirname", "env", "sort"):
            (self.tools / name).symlink_to(shutil.which(name))
        shutil.copy(SOURCE / ".dev/install.sh", self.folder)
        (self.folder / "packages.txt").write_text(
            "# A remark.\ntest first provided\n\nlint other\ntest second removed # Why.\n")
        self.calls = self.folder / "calls"

    def add_tool(self, name, body):
        (self.tools / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.tools / name).chmod(0o755)

    def add_apt(self, installed):
        self.add_tool("sudo", 'exec "$@"')
        self.add_tool("apt-get", f'echo "$@" >>"{self.calls}"')
        self.add_tool("dpkg-query", f"printf '{installed}'")

    def install(self, *groups, **variables):
        done = subprocess.run([self.folder / "install.sh", *groups], capture_output=True, text=True,
                              env={"PATH": str(self.tools), **variables})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_only_what_is_missing_is_installed_and_named(self):
        self.add_apt(r"installed first other, provided (= 1)\nconfig-files removed\n")
        self.assertEqual(self.install("test"), "Installing removed second\n")
        self.assertRegex(self.calls.read_text(), r" install .*--yes removed second\n$")

    def test_a_machine_with_a_driver_gets_no_pocl(self):
        self.add_apt("")
        self.assertEqual(self.install("run", OCL_ICD_VENDORS="/somewhere"), "")
        self.assertFalse(self.calls.exists())

    def test_without_apt_the_packages_are_named(self):
        self.assertIn("first provided removed second", self.install("test"))


class Lint(Case):
    def complaints(self, rule, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text)
        script = f"import {rule}, pathlib; print(*{rule}.violations(pathlib.Path('{path}')))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=self.folder,
                                       env={"PYTHONPATH": str(SOURCE / ".dev")}, text=True).strip()

    def test_a_file_includes_only_what_lies_below_it(self):
        for path, header in (("src/cli/a.c", '"base/text.h"'),
                             ("src/experiments/new/measure.c", "<CL/cl.h>")):
            self.assertEqual(self.complaints("layering", path, f"#include {header}\n"), "")
        for path, header in (("src/model/a.c", '"analysis/audit.h"'),
                             ("src/model/a.c", '"../analysis/audit.h"'),
                             ("src/reporter/a.c", "<CL/cl.h>"),
                             ("src/cli/a.c", '"device/bench.h"'),
                             ("src/cli/a.c", '"experiments/measure.h"'),
                             ("src/experiments/new/spec.c", '"experiments/measure.h"'),
                             ("src/experiments/new/findings.c", "<CL/cl.h>"),
                             ("src/cli/a.c", "<cJSON.h>")):
            self.assertRegex(self.complaints("layering", path, f"#include {header}\n"),
                             f"^{path}:1: .* may not include")

    def test_the_reporter_and_render_stay_apart_from_analysis_and_experiments(self):
        for path, header in (("src/reporter/a.c", "model/report.h"),
                             ("src/render/a.c", "model/collection.h"),
                             ("src/render/a.c", "reporter/json/write.h")):
            self.assertEqual(self.complaints("layering", path, f'#include "{header}"\n'), "")
        for path, header in (("src/reporter/a.c", "render/formats.h"),
                             ("src/reporter/a.c", "analysis/audit.h"),
                             ("src/reporter/a.c", "experiments/catalog.h"),
                             ("src/render/a.c", "analysis/statistics/shift.h"),
                             ("src/render/a.c", "experiments/catalog.h"),
                             ("src/render/a.c", "compare/collection/collection.h"),
                             ("src/render/a.c", "model/trace.h")):
            self.assertRegex(self.complaints("layering", path, f'#include "{header}"\n'),
                             f"^{path}:1: .* may not include")

    def test_render_names_no_experiment_and_computes_no_statistic(self):
        def complaints(code, path="src/render/a.c"):
            return self.complaints("layering", path, f"\n{code}\n")

        for code in ('f("sync.each");', 'f("gap");', 'f("trace");', 'f("see grid.%s.host");',
                     'starts_with(id, "trace.");', "f(PROGRAM_EXPERIMENT);",
                     """f('"', "launch");"""):
            self.assertRegex(complaints(code), "^src/render/a.c:2: render may not know")
            self.assertEqual(complaints(code, "src/cli/a.c"), "")
        self.assertRegex(complaints("numbers_median(arena, &values);"), "may not compute")
        for code in ('/* As in "sync.each". */', 'f("One launch. It is a gap");',
                     '#include "render/views/trace.h"'):
            self.assertEqual(complaints(code), "")

    def test_try_takes_one_call_that_can_fail(self):
        def complaints(statement, mark="MUST_CHECK"):
            return self.complaints("failures", "src/base/a.c", (
                f"MUST_CHECK bool step(bool);\nstatic {mark} bool f(void)\n{{\n{statement}\n}}\n"))

        self.assertEqual(complaints('TRY(step(a && ");")); /* TRY(a || b); */'), "")
        for condition in ("step(a) && step(b)", "a || FAIL(error)", "a == 1", "is_odd(a)"):
            self.assertRegex(complaints(f"TRY({condition});"), "^src/base/a.c:4: TRY takes one")
        self.assertIn("f can fail", complaints("TRY(step(a));", mark=""))
