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


class Layering(Case):
    def complaints(self, path, header):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(f"#include {header}\n")
        script = f"import layering, pathlib; print(*layering.violations(pathlib.Path('{path}')))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=self.folder,
                                       env={"PYTHONPATH": str(SOURCE / ".dev")}, text=True).strip()

    def test_a_folder_includes_only_what_lies_below_it(self):
        self.assertEqual(self.complaints("src/cli/a.c", '"base/text.h"'), "")
        for path, header in (("src/model/a.c", '"analysis/audit.h"'),
                             ("src/model/a.c", '"../analysis/audit.h"'),
                             ("src/reporter/a.c", "<CL/cl.h>"),
                             ("src/cli/a.c", '"device/bench.h"'),
                             ("src/cli/a.c", "<cJSON.h>")):
            self.assertRegex(self.complaints(path, header), f"^{path}:1: .* may not include")
