"""A traced program gets each signal once, and an interrupted trace costs no other."""
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import tracing
from harness import BUILD, PROGRAM, device

# It names each signal that it gets. Real-time signals are queued, so for those the count is exact.
LISTENER = """
import os, signal
signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
print(os.getpid(), flush=True)
while (number := signal.sigwaitinfo(signal.valid_signals()).si_signo) != signal.SIGRTMAX:
    print(number, flush=True)
"""
SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGXCPU, signal.SIGPROF,
           signal.SIGUSR1, signal.SIGRTMIN, signal.SIGRTMIN + 3)


def children_of(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def name_of(pid):
    return Path(f"/proc/{pid}/comm").read_text().strip()


class Case(tracing.Case):
    def setUp(self):
        super().setUp()
        self.simulate(device())

    def start(self, *options, prelude=""):
        """The tracer, in a group of its own, and the program's pid."""
        script = f'{shlex.join(self.client())}; exec "$@"'
        tracer = subprocess.Popen(
            [PROGRAM, "trace", *options, "sh", "-c", script, "sh", sys.executable, "-c",
             prelude + LISTENER], cwd=self.folder, env=self.environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, start_new_session=True)
        self.enterContext(tracer)
        self.addCleanup(tracer.kill)
        program = int(tracer.stdout.readline())
        self.wait_until(lambda: "signal-witness" in map(name_of, children_of(tracer.pid)))
        return tracer, program

    def finish(self, tracer):
        """The last signal passes through the tracer behind all others."""
        tracer.send_signal(signal.SIGRTMAX)
        self.assertEqual(tracer.stdout.read(), "")
        self.assertEqual((tracer.wait(60), os.listdir(self.temporary)), (0, []))


class Signals(Case):
    def assert_each_arrives_once(self, send, **options):
        tracer, _ = self.start(**options)
        for number in SIGNALS:
            send(tracer.pid, number)
            self.assertEqual(int(tracer.stdout.readline()), number)
        self.finish(tracer)

    def test_sent_to_the_tracer(self):
        self.assert_each_arrives_once(os.kill)

    def test_sent_to_the_group(self):
        self.assert_each_arrives_once(os.killpg)

    def test_sent_to_a_group_that_the_program_has_left(self):
        self.assert_each_arrives_once(os.killpg, prelude="import os; os.setpgid(0, 0)")

    def test_sent_to_every_process_of_the_job(self):
        def send(tracer, number):
            for pid in (*children_of(tracer), tracer):
                os.kill(pid, number)
        self.assert_each_arrives_once(send)

    def test_a_killed_tracer_leaves_no_orphan(self):
        tracer, _ = self.start()
        tracer.kill()
        self.assertEqual(tracer.communicate(timeout=60)[0], "")


class Files(Case):
    def test_an_interrupted_trace_does_not_replace_a_complete_one(self):
        complete = self.trace_client(launches=7)
        tracer, _ = self.start("-o", "trace.json")
        os.killpg(tracer.pid, signal.SIGINT)
        tracer.stdout.readline()
        self.finish(tracer)
        self.cllatency("trace", "-o", "trace.json", *self.client(signal=9), status=-9)
        self.assertEqual(json.loads((self.folder / "trace.json").read_text()), complete)
        for name in ("trace.json.partial", "trace.json.2.partial"):
            self.assertEqual(tracing.counts(json.loads((self.folder / name).read_text()))
                             ["step_on"], 100)

    def test_it_works_from_a_folder_with_a_blank_and_a_colon(self):
        installed = self.folder / "my tools: new"
        installed.mkdir()
        for pattern in ("cllatency", "src/**/cllatency-worker", "src/**/libcllatency-layer.so"):
            shutil.copy(next(BUILD.glob(pattern)), installed)
        for loader in tracing.LOADERS.values():
            done = self.cllatency("trace", *loader, *self.client(),
                                  executable=installed / "cllatency")
            self.assertIn("step_on", done.stderr)
