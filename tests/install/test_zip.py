"""Uses the Windows package under Wine. .dev/portability.sh runs this."""
import re
import shutil
import subprocess
import sys
import unittest

from test_install import SOURCE, package

sys.path.append(str(SOURCE / "tests/windows"))
import test_wine  # noqa: E402

OF_THE_SYSTEM = {"advapi32.dll", "kernel32.dll", "msvcrt.dll", "shell32.dll", "opencl.dll"}


class Zip(test_wine.WineCase):
    def setUp(self):
        super().setUp()
        shutil.unpack_archive(package("*.zip"), self.folder)
        (self.program,) = self.folder.glob("*/bin/cllatency.exe")
        self.prefix = self.program.parents[1]

    def test_a_sweep_and_a_comparison_in_a_folder_with_spaces_and_accents(self):
        name = f"{test_wine.ACCENTED}.json"
        self.cllatency("run", "--processes", "6", "--samples", "100", "-e", "launch", "-o", name)
        self.assertTrue(self.report(name)["complete"])
        self.cllatency("compare", name, name, "--format", "json", "-o", "same.json")
        self.assertTrue(self.report("same.json")["devices"][0]["results"])

    def test_it_needs_only_dlls_of_the_system(self):
        files = list(self.program.parent.iterdir())
        self.assertEqual(len(files), 3, files)
        for file in files:
            headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", file], text=True)
            needed = set(re.findall(r"dll name: (\S+)", headers.lower()))
            self.assertLessEqual(needed, OF_THE_SYSTEM, file)
            self.assertEqual("opencl.dll" in needed, file != self.program, file)

    def test_the_example_builds_and_runs_with_the_dll(self):
        deps = SOURCE / "build-windows/deps"
        self.program = self.prefix / "bin/example.exe"
        subprocess.run(["x86_64-w64-mingw32-gcc", "share/doc/cllatency/docs/examples/measure.c",
                        "-DCL_TARGET_OPENCL_VERSION=120", "-Iinclude", f"-I{deps}/include", "-Llib",
                        f"-L{deps}/lib", "-lcllatency", "-lOpenCL", "-o", self.program],
                       cwd=self.prefix, check=True)
        self.assertIn(b"round trip", self.cllatency().stdout)


if __name__ == "__main__":
    unittest.main()
