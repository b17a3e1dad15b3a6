"""libcllatency, and the project as `meson install` lays it out."""
import json
import os
import re
import subprocess

from harness import BUILD, SOURCE, Case, build_option, device, medians
from report_schema import validate
from workloads import FINISH, launch, launches

HEADER = SOURCE / "include/cllatency.h"
LIBRARY = BUILD / "src/api/libcllatency.so"
# Once released, a function stays in this list for good.
EXPORTS = (SOURCE / "tests/api/exports.txt").read_text().split()


class Library(Case):
    def output_of(self, *command, env=None):
        done = subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True,
                              timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def symbols(self, path, which):
        listing = self.output_of("nm", "--dynamic", which, path).splitlines()
        return {line.split()[-1].split("@")[0] for line in listing if " A " not in line}

    def test_the_interface_from_c(self):
        self.simulate(device(vendor_id="0x10DE", submit_to_start=456000)
                      + device(name="Faulty", fault="clWaitForEvents error"))
        (self.folder / "loop.json").write_text(json.dumps(launches(launch(), FINISH)))
        self.output_of(BUILD / "tests/virtual-library-test", env=self.environment)
        validate(json.loads((self.folder / "saved").read_bytes()))

    def test_it_leaves_the_process_as_it_found_it(self):
        self.simulate(device(after_callback=2000) + device(fault="clEnqueueMapBuffer error"))
        self.output_of(BUILD / "tests/virtual-side-effects-test", env=self.environment)

    def test_it_exports_what_the_header_declares_and_nothing_else(self):
        self.assertCountEqual(self.symbols(LIBRARY, "--defined-only"), EXPORTS)
        self.assertCountEqual(re.findall(r"^CLL_API [^(;]*?(cll_\w+)\(", HEADER.read_text(), re.M),
                              EXPORTS)

    def test_it_neither_prints_nor_exits(self):
        forbidden = {"exit", "_exit", "_Exit", "abort", "stdout", "stderr", "printf", "puts"}
        self.assertEqual(self.symbols(LIBRARY, "--undefined-only") & forbidden, set())

    def test_the_program_links_no_opencl(self):
        self.assertNotIn("OpenCL", self.output_of("readelf", "--dynamic", BUILD / "cllatency"))

    def test_the_header_compiles_alone(self):
        for compiler, language, standard in (("cc", "c", "c89"), ("cc", "c", "c11"),
                                             ("c++", "c++", "c++11")):
            with self.subTest(standard):
                self.output_of(compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra",
                               "-Wpedantic", "-Werror", "-fsyntax-only", HEADER)

    def test_an_installation_sweeps_and_builds_the_example(self):
        root = self.folder / "root"
        self.output_of("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", root)
        prefix = root / build_option("prefix").lstrip("/")
        libraries = prefix / build_option("libdir")
        flags = self.output_of("pkg-config", "--cflags", "--libs", "cllatency", "OpenCL",
                               env={**os.environ, "PKG_CONFIG_SYSROOT_DIR": str(root),
                                    "PKG_CONFIG_PATH": str(libraries / "pkgconfig")}).split()
        if build_option("b_sanitize") != "none":
            flags.append(f"-fsanitize={build_option('b_sanitize')}")
        self.output_of("cc", SOURCE / "docs/examples/measure.c", "-o", "virtual-example", *flags)

        self.simulate(device(completion=9000))
        shown = self.output_of("./virtual-example",
                               env={**self.environment, "LD_LIBRARY_PATH": str(libraries)})
        self.assertEqual(shown, "round trip: 21.0 us\n")
        self.assertIn("21.0 µs", self.cllatency("report", "report.json").stdout)
        swept = self.output_of(prefix / "bin/cllatency", "--quick", "-e", "launch", "-o", "-",
                               env=self.environment)
        self.assertEqual(medians(json.loads(swept))["launch.round_trip"], 21000)
