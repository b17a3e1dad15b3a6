"""Programs written by others, on PoCL, with their launches counted by other means."""
import re
import shutil

import harness
import tracing
from harness import BUILD, SOURCE, findings, results
from tracing import LOADERS, advice, counts


@harness.slow
class Programs(tracing.Case):
    def setUp(self):
        super().setUp()
        self.use_real_drivers("pocl")
        if b"__asan_init" in (BUILD / "src/trace/recorder/libcllatency-layer.so").read_bytes():
            self.skipTest("a sanitized layer loads only into a sanitized program")

    def traces(self, command):
        """For each loader a report, which has as many launches as PoCL's own log."""
        for loader, prefix in LOADERS.items():
            report = self.trace([*prefix, "env", "POCL_DEBUG=events", *command])
            logged = len(re.findall(r"Created event .*ndrange_kernel", self.done.stderr))
            stamped = results(report)["trace.all-kernels.start_to_end"]["count"]
            self.assertEqual((counts(report)["all-kernels"], stamped), (logged, logged), loader)
            yield report

    def test_clpeak(self):
        self.assertTrue(shutil.which("clpeak"), "install clpeak")
        for report in self.traces(["clpeak", "--kernel-latency"]):
            # It prints the mean of QUEUED to START, in whole microseconds, but for two launches.
            samples = results(report)["trace.all-kernels.queued_to_start"]["samples"][0][2:]
            printed = float(re.search(r"latency : ([\d.]+) us", self.done.stdout)[1])
            self.assertAlmostEqual(sum(samples) / len(samples) / 1000, printed, delta=1)
            self.assertIn("sync_dominates", findings(report))

    def test_pyopencl(self):
        script = SOURCE / "tests/programs/pyopencl_client.py"
        for report in self.traces(["/usr/bin/python3", "-W", "ignore", script]):
            self.assertEqual(self.done.stdout, "37 222 0\n")
            self.assertEqual((counts(report)["tally"], counts(report)["all-kernels"]), (37, 42))
            self.assertIn("<module> (pyopencl_client.py:11)",
                          findings(report)["sync_dominates"]["summary"])

    def test_clblast(self):
        sources = ["programs/clblast_client.c", "bench/bare/device.c", "bench/bare/support.c"]
        self.run_client(["cc", "-g", "-D_GNU_SOURCE", "-DCL_TARGET_OPENCL_VERSION=120", "-rdynamic",
                         *(SOURCE / "tests" / name for name in sources),
                         "-o", "client", "-lclblast", "-lOpenCL", "-ldl"])
        for report in self.traces(["./client"]):
            self.assertEqual(self.done.stdout, f"{counts(report)['all-kernels']} 13000\n")
            self.assertEqual(counts(report)["Xdot"], 12)
            self.assertIn("main (clblast_client.c:", findings(report)["sync_dominates"]["summary"])

    def test_opencv(self):
        self.environment["OPENCV_OPENCL_DEVICE"] = ":CPU:0"
        command = ["/usr/bin/python3", SOURCE / "tests/programs/opencv_client.py"]
        expected = self.run_client(command).stdout
        for report in self.traces(command):
            self.assertEqual(self.done.stdout, expected)
            self.assertEqual(counts(report)["boxFilter"], 200)
            self.assertIn("cv::UMat::copyTo", findings(report)["sync_dominates"]["summary"])

    def test_ffmpeg(self):
        filters = "format=yuv420p,hwupload,avgblur_opencl,sobel_opencl,hwdownload,format=yuv420p"
        command = ["ffmpeg", "-nostdin", "-v", "error", "-init_hw_device", "opencl=first:0.0",
                   "-filter_hw_device", "first", "-f", "lavfi", "-i", "testsrc=s=320x240:d=1",
                   "-vf", filters, "-f", "md5", "-"]
        expected = self.run_client(command).stdout
        for report in self.traces(command):
            self.assertEqual(self.done.stdout, expected)
            self.assertEqual(counts(report)["sobel_global"], 3 * 25)
            self.assertNotIn("short_kernels", advice(report))
