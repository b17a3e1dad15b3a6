"""The experiment that only CPU devices get, in a worker of its own."""
import os

from comparing import Measuring, workers_of
from harness import device, medians, results


class OneCore(Measuring):
    def test_it_times_a_launch_and_a_short_batch(self):
        report = self.sweep_device("-e", "one_core", type="cpu")
        self.assertEqual(medians(report), {"one_core.each": 13000, "one_core.enqueue": 2000,
                                           "one_core.once": (13000 + 9 * 6000) / 10,
                                           "one_core.transfer": 2 * 11000})
        self.assertEqual({(result["role"], result["confined"])
                          for result in results(report).values()},
                         {("primary", True), ("secondary", True)})

    def test_a_gpu_has_no_such_results(self):
        report = self.sweep_device("-e", "launch,one_core")
        self.assertEqual({result["experiment"] for result in results(report).values()}, {"launch"})
        self.assertTrue(report["complete"])

    def cpus_of_worker(self, *arguments):
        (self.folder / "struck").unlink(missing_ok=True)
        self.simulate(device(type="cpu", fault=self.hang(3)))
        with self.hung("run", *arguments) as program:
            worker, = workers_of(program)
        return worker["Cpus_allowed_list"], int(worker["Cpus_allowed"].replace(",", ""), 16)

    def test_only_its_worker_is_confined(self):
        self.assertEqual(self.cpus_of_worker("-e", "one_core")[1].bit_count(), 1)
        self.assertEqual(self.cpus_of_worker("-e", "launch,one_core")[1].bit_count(),
                         len(os.sched_getaffinity(0)))

    def test_it_stays_within_the_users_pin(self):
        for cpu in sorted(os.sched_getaffinity(0))[:2]:
            self.assertEqual(self.cpus_of_worker("-e", "one_core", "--pin", cpu)[0], str(cpu))
