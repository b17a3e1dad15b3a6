"""The kernels, through the compilers of GPUs that are not at hand. .dev/vendors.sh runs this."""
import os
import subprocess

from harness import SOURCE, Case

KERNELS = sorted((SOURCE / "cl_kernels").glob("*.cl"))
DELAY = SOURCE / "cl_kernels/delay.cl"
ARRIVE = SOURCE / "cl_kernels/arrive.cl"
CLANG = os.environ.get("CLLATENCY_TEST_CLANG", "clang-19")

# The clock that the probe should end up with, and the instruction that reads it.
REALTIME = ("AMD_REALTIME", "s_memrealtime")
MESSAGE = ("AMD_SENDMSG", "s_sendmsg_rtn_b64")
AMD_GENERATIONS = {"gfx803": REALTIME, "gfx906": REALTIME, "gfx90a": REALTIME, "gfx942": REALTIME,
                   "gfx1030": REALTIME, "gfx1100": MESSAGE, "gfx1151": MESSAGE, "gfx1201": MESSAGE}
if CLANG != "clang-19":  # A later one knows these too.
    AMD_GENERATIONS.update(gfx950=REALTIME, gfx1250=MESSAGE)

# Whether it has the uncached store.
INTEL_GENERATIONS = {"skl": False, "tgllp": False, "dg2-g10": True, "pvc": True}


class Compilers(Case):
    def compile(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def for_amd(self, gpu, kernel, clock="LOOP"):
        """Like AMD's driver, it keeps no function but the kernels."""
        return self.compile(CLANG, "-x", "cl", "-cl-std=CL1.2", "--target=amdgcn-amd-amdhsa",
                            f"-mcpu={gpu}", "-nogpulib", "-O2", "-Wall", "-Werror", "-S", "-o", "-",
                            "-mllvm", "-amdgpu-internalize-symbols", f"-DDELAY_CLOCK_{clock}",
                            kernel)

    def test_every_kernel_compiles_for_amd(self):
        self.assertGreaterEqual(len(KERNELS), 4)
        for gpu in AMD_GENERATIONS:
            for kernel in KERNELS:
                with self.subTest(gpu=gpu, kernel=kernel.name):
                    done = self.for_amd(gpu, kernel)
                    self.assertEqual(done.returncode, 0, done.stderr)

    def test_each_amd_generation_has_its_clock(self):
        for gpu, (clock, instruction) in AMD_GENERATIONS.items():
            with self.subTest(gpu):
                done = self.for_amd(gpu, DELAY, clock)
                self.assertGreaterEqual(done.stdout.count(instruction), 2, done.stderr)

    def test_a_clock_that_a_generation_lacks_is_a_plain_error(self):
        self.assertIn("has no s_memrealtime", self.for_amd("gfx1100", DELAY, "AMD_REALTIME").stderr)

    def test_the_kernel_that_stays_keeps_its_loop_between_its_writes(self):
        for gpu in AMD_GENERATIONS:
            with self.subTest(gpu):
                self.assertRegex(self.for_amd(gpu, ARRIVE).stdout,
                                 r"(?s)\narrive_and_stay:.*(global|flat)_store.*s_cbranch"
                                 r".*(global|flat)_store")

    def for_intel(self, gpu, kernel, macro):
        return self.compile("ocloc", "compile", "-file", kernel, "-device", gpu,
                            "-options", f"-Werror -D{macro}")

    def test_every_kernel_and_the_cycle_counter_compile_for_intel(self):
        builds = [(kernel, "LOOP") for kernel in KERNELS] + [(DELAY, "INTEL_CYCLE_COUNTER")]
        for gpu in INTEL_GENERATIONS:
            for kernel, clock in builds:
                with self.subTest(gpu=gpu, kernel=kernel.name, clock=clock):
                    done = self.for_intel(gpu, kernel, f"DELAY_CLOCK_{clock}")
                    self.assertIn("Build succeeded", done.stdout, done.stdout + done.stderr)

    def test_the_uncached_store_compiles_or_is_a_plain_error(self):
        for gpu, has_it in INTEL_GENERATIONS.items():
            with self.subTest(gpu):
                self.assertIn("Build succeeded" if has_it else "LSC not supported",
                              self.for_intel(gpu, ARRIVE, "INTEL_UNCACHED_STORE").stdout)
