"""Uses cllatency as installed, with no source at hand. .dev/portability.sh runs this."""
import json
import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def package(pattern):
    return max((SOURCE / "dist").glob(pattern), key=os.path.getmtime)


class Installing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="cllatency-install-"))
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "vendors").mkdir()
        shutil.copy("/etc/OpenCL/vendors/pocl.icd", self.folder / "vendors")
        self.environment = {**os.environ, "OCL_ICD_VENDORS": f"{self.folder}/vendors/"}

    def call(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, timeout=900,
                              capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout[-3000:]}{done.stderr}")
        return done.stdout

    def read(self, name):
        return json.loads((self.folder / name).read_bytes())

    def use_commands(self, prefix):
        # A link on the PATH must do as well as the program itself.
        (self.folder / "link").symlink_to(prefix / "bin/cllatency")
        self.call("./link", "run", "--processes", "6", "--samples", "100", "-e", "launch",
                  "-o", "sweep.json")
        self.assertTrue(self.read("sweep.json")["complete"])
        self.call("./link", "report", "sweep.json", "--format", "html", "-o", "sweep.html")
        self.assertIn("<svg", (self.folder / "sweep.html").read_text(encoding="utf-8"))
        self.call("./link", "compare", "sweep.json", "sweep.json", "--format", "json",
                  "-o", "same.json")
        self.assertTrue(self.read("same.json")["devices"][0]["results"])
        self.assertIn(" is usual in ",
                      self.call("./link", "report", SOURCE / "data/nvidia-h200.json"))

    def use_library_and_tracer(self, prefix):
        (description,) = prefix.rglob("cllatency.pc")
        self.environment["PKG_CONFIG_PATH"] = str(description.parent)
        self.environment["LD_LIBRARY_PATH"] = str(description.parents[1])
        flags = shlex.split(self.call("pkg-config", "--cflags", "--libs", "cllatency", "OpenCL"))
        self.assertTrue(any(flag.startswith(f"-I{prefix}") for flag in flags), flags)
        example = prefix / "share/doc/cllatency/docs/examples/measure.c"
        self.call("cc", example, "-o", "example", *flags)
        self.assertIn("round trip", self.call("./example"))
        self.call(prefix / "bin/cllatency", "trace", "-o", "trace.json", "--", "./example")
        self.assertTrue(self.read("trace.json")["devices"][0]["results"])

    def use(self, prefix):
        self.use_commands(prefix)
        self.use_library_and_tracer(prefix)
        self.assertIn("EXIT STATUS", self.call("man", "-M", prefix / "share/man", "cllatency"))
        self.assertTrue((prefix / "share/bash-completion/completions/cllatency").exists())
        self.assertEqual({path.name for path in prefix.glob("share/cllatency/*.schema.json")},
                         {path.name for path in SOURCE.glob("data/**/*.schema.json")})

    def test_from_a_clone_that_is_deleted_to_a_tree_that_is_moved(self):
        if (SOURCE / ".git").exists():
            self.call("git", "clone", SOURCE.as_uri(), "checkout")
        else:
            shutil.unpack_archive(package("*.tar.gz"), self.folder)
            next(self.folder.glob("cllatency-*")).rename(self.folder / "checkout")
        self.call("meson", "setup", "checkout/build", "checkout", "-Dtests=false",
                  f"--prefix={self.folder}/first")
        self.call("meson", "install", "-C", "checkout/build")
        shutil.rmtree(self.folder / "checkout")
        self.use((self.folder / "first").rename(self.folder / "moved"))

    def test_from_the_deb(self):
        """It is unpacked and not installed, to leave this machine as it is."""
        self.call("apt-get", "install", "--simulate", "--reinstall", package("*.deb"))
        self.call("dpkg-deb", "--extract", package("*.deb"), "root")
        self.environment["PKG_CONFIG_SYSROOT_DIR"] = str(self.folder / "root")
        self.use(self.folder / "root/usr")

    def test_lintian_finds_no_error(self):
        self.assertNotRegex(self.call("lintian", "--fail-on", "error", package("*.deb")), "(?m)^E:")


if __name__ == "__main__":
    unittest.main()
