"""No command loses a report or an input, however the files are named."""
import json
import os
import random
import resource
import shutil
import signal
import socket
import stat
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

import comparing
import tracing
from comparing import PLAN
from harness import BUILD, PROGRAM, device

SLOW = device(submit_to_start=400000)


class Case(comparing.Case, tracing.Case):
    def setUp(self):
        super().setUp()
        self.base = self.folder / self.write("base", self.measure())
        self.new = self.folder / self.write("new", self.report(self.gpu(factor=5)))
        self.struck = self.folder / "struck"
        self.cllatency("report", self.base, "--anonymize")  # This makes the secret's file.
        self.simulate(device(fault=f"clCreateContext print once={self.struck}"))

    def writers(self):
        """Each way to write a file, up to its name."""
        return [("run", *PLAN, "-o"), ("report", "base.json", "-o"),
                ("report", "base.json", "--format", "json", "-o"),
                ("compare", "base.json", "base.json", "-o"), ("check", "base.json", "-o"),
                ("check", "base.json", "--save"), ("ab", *PLAN, "-o"), ("trace", "-o")]

    def write_with(self, writer, path, **options):
        program = self.client() if writer[0] == "trace" else []
        return self.cllatency(*writer, path, *program, **options)

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_refused(self, *arguments, hint="", **options):
        before = self.contents()
        done = self.cllatency(*arguments, status=2, **options)
        self.assertIn(hint, done.stderr)
        self.assertTrue(self.contents() == before, f"{arguments} measured or changed a file")


class Identity(Case):
    def respell(self, name, chance):
        """Another path to the same file, which need not exist."""
        link = f"link-{chance.getrandbits(32)}"
        way = chance.choice(["same", "dot", "absolute", "detour", "link", "folder link", "hard"])
        if way == "hard" and (self.folder / name).is_file():
            os.link(self.folder / name, self.folder / link)
        elif way in ("link", "hard"):
            (self.folder / link).symlink_to(name)
        elif way == "folder link":
            (self.folder / link).symlink_to(".")
            return f"{link}/{name}"
        else:
            return {"same": name, "dot": f".//{name}", "absolute": f"{self.folder}/{name}",
                    "detour": f"temporary/../{name}"}[way]
        return link

    def test_no_output_of_any_command_replaces_an_input_under_any_spelling(self):
        chance = random.Random(20)
        self.write("history", [self.measure(), self.report(self.gpu(factor=1.01))])
        for name in ("baseline", "base.JSON", "x.json.partial"):
            shutil.copy(self.base, self.folder / name)
        shutil.copy("/bin/true", self.folder / "program")
        named = ["base.json", "baseline", "base.JSON", "x.json.partial"]
        for _ in range(12):
            held = chance.choice([*named, "history/1.json"])
            source = self.respell(held if held in named else "history", chance)
            file = self.respell(held, chance)
            output = self.respell(held, chance)
            for arguments in (
                ("report", file, "-o", output),
                ("report", "new.json", file, "--format", "csv", "-o", output),
                ("report", file, "--anonymize", "--format", "json", "-o", output),
                ("compare", source, "new.json", "-o", output),
                ("compare", "new.json", source, "--format", "json", "-o", output),
                ("check", source, "-o", output),
                ("check", source, "--save", output),
                ("ab", *PLAN, "-o", output),
                ("trace", "-o", output, "cat", file),
                ("trace", "-o", self.respell("program", chance), "./program"),
                ("check", source, "--save", self.respell("absent.json", chance),
                 "-o", self.respell("absent.json", chance)),
            ):
                with self.subTest(arguments):
                    self.assert_refused(*arguments, hint="name another")

    def test_standard_input_and_output_are_files_too(self):
        with self.base.open() as source:
            self.assert_refused("report", "-", "--anonymize", "-o", "base.json", stdin=source)
        with self.base.open("a") as log:
            self.assert_refused("report", "base.json", "-o", "/dev/stdout", capture_output=False,
                                stdout=log, stderr=subprocess.PIPE)

    def test_names_that_differ_only_in_case_are_two_files_where_the_system_says_so(self):
        self.cllatency("check", "base.json", "--save", "A.json", "-o", "a.json")
        self.assertEqual([json.loads((self.folder / name).read_text())["format"]
                          for name in ("A.json", "a.json")],
                         ["cllatency-report", "cllatency-comparison"])

    def test_the_sides_of_ab_cannot_share_a_folder(self):
        (self.folder / "kept/a").mkdir(parents=True)
        (self.folder / "kept/b").symlink_to("a")
        self.assert_refused("ab", *PLAN, "--save", "kept/", hint="are the same")

    def test_a_partial_file_replaces_neither_the_baseline_nor_an_earlier_one(self):
        earlier = self.base.rename(self.folder / "new.json.partial").read_bytes()
        self.simulate()
        done = self.cllatency("check", "new.json.partial", "--save", "new.json", status=1)
        self.assertEqual((self.folder / "new.json.partial").read_bytes(), earlier)
        self.assertIn("saved new.json.2.partial", done.stderr)


class Exports(Case):
    def test_no_export_replaces_a_report_of_any_name_version_or_encoding(self):
        text = self.new.read_text()
        later = json.dumps({**json.loads(text), "format_version": 99}, sort_keys=True, indent=1)
        for name, content in (("plain", text.encode()), ("later.txt", later.encode()),
                              ("wide.csv", text.encode("utf-16")), ("cut", text[:500].encode()),
                              ("other.json", text.encode("utf-8-sig"))):
            (self.folder / name).write_bytes(content)
            for writer in (("report", "base.json"), ("report", "base.json", "--anonymize"),
                           ("compare", "base.json", "base.json"), ("check", "base.json"),
                           ("ab", *PLAN)):
                with self.subTest((name, writer)):
                    self.assert_refused(*writer, "-o", name, hint="holds a report")

    def test_an_export_can_be_made_again(self):
        for _ in range(2):
            self.cllatency("report", "base.json", "-o", "copy.json")
            self.cllatency("report", "base.json", "-o", "page.html")
            self.cllatency("compare", "base.json", "base.json", "-o", "comparison.json")
        for source in ("base.json", "new.json"):
            self.cllatency("report", source, "--anonymize", "-o", "posted.json")
        self.assertEqual(json.loads((self.folder / "posted.json").read_text())["devices"][0]
                         ["results"], json.loads(self.new.read_text())["devices"][0]["results"])


class Baselines(Case):
    def test_a_run_that_regressed_stays_out_of_the_baseline(self):
        (self.folder / "link").symlink_to("b")
        (self.folder / "dangling.json").symlink_to("b/behind.json")
        self.write("b", [self.measure()])
        self.simulate(SLOW)
        destinations = ("b/", "./b", "link/", "b/next.json", "dangling.json")
        for destination in destinations:
            done = self.cllatency("check", "b/", "--save", destination, status=1)
            self.assertRegex(done.stderr, "saved b/regressed/.*kept out of the baseline")
        self.assertCountEqual(os.listdir(self.folder / "b"), ["0.json", "regressed"])
        self.assertEqual(len(os.listdir(self.folder / "b/regressed")), 2 * len(destinations))
        self.judge("compare", "b", "b/regressed", verdict="regressed")

    def test_a_run_that_passed_joins_it(self):
        self.write("b", [self.measure()])
        self.cllatency("check", "b/", "--save", "b/")
        self.assertEqual(len(list(self.folder.glob("b/*.json"))), 2)


class Streams(Case):
    def test_an_open_descriptor_is_written_at_its_position(self):
        log = self.folder / "job.log"
        for writer in self.writers():
            for name, mode in (("/dev/stdout", "a"), ("/dev/fd/1", "w")):
                with self.subTest((writer, name)), log.open(mode) as stream:
                    stream.truncate(0)
                    print("before", file=stream, flush=True)
                    self.write_with(writer, name, capture_output=False, stdout=stream,
                                    stderr=subprocess.PIPE)
                    print("after", file=stream, flush=True)
                    self.assertRegex(log.read_text(), r"(?s)^before\n.*Simulated GPU.*after\n$")

    def test_a_socket_is_written_to(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            self.cllatency("report", "base.json", "-o", "/dev/stdout", capture_output=False,
                           stdout=theirs, stderr=subprocess.PIPE)
            self.assertIn(b"Simulated GPU", ours.recv(65536))

    def test_a_pipe_is_written_to_and_stays_one(self):
        pipe = self.folder / "fifo.json"
        os.mkfifo(pipe)
        for writer in self.writers():
            with self.subTest(writer), ThreadPoolExecutor() as pool:
                received = pool.submit(pipe.read_text)
                self.write_with(writer, pipe)
                self.assertIn("cllatency-", json.loads(received.result())["format"])
                self.assertTrue(pipe.is_fifo())

    def test_a_run_without_figures_goes_to_a_stream_all_the_same(self):
        self.simulate(device(fault="clCreateContext error"))
        done = self.cllatency("run", *PLAN, "-o", "/dev/stderr", status=3)
        self.assertIn('"cllatency-report"', done.stderr)


class Replacing(Case):
    def test_a_replaced_file_keeps_its_owner_and_mode(self):
        path = self.folder / "out"
        owner = (1234, 5678) if os.geteuid() == 0 else (os.getuid(), os.getgid())
        for writer in self.writers():
            with self.subTest(writer):
                path.write_text("old")
                os.chown(path, *owner)
                path.chmod(0o2750)
                self.write_with(writer, path)
                after = path.stat()
                self.assertEqual((after.st_uid, after.st_gid, stat.S_IMODE(after.st_mode)),
                                 (*owner, 0o2750))
                self.assertIn("Simulated GPU", path.read_text())

    @unittest.skipUnless(os.geteuid() == 0, "needs a second user")
    def test_so_does_another_users(self):
        program = shutil.copy(PROGRAM, self.folder)
        path = self.folder / "shared.txt"
        path.write_text("old" * 10000)
        path.chmod(0o666)
        self.folder.chmod(0o777)
        self.environment.pop("LD_PRELOAD")
        self.cllatency("report", "base.json", "-o", path, executable=program, user=1234)
        self.assertEqual((path.stat().st_uid, path.read_text()),
                         (0, self.cllatency("report", "base.json", executable=program).stdout))

    def test_a_dangling_link_is_followed(self):
        link = self.folder / "temporary/link"
        link.symlink_to("../target")
        for writer in self.writers():
            with self.subTest(writer):
                self.write_with(writer, link)
                self.assertTrue(link.is_symlink())
                self.assertIn("Simulated GPU", (self.folder / "target").read_text())
                (self.folder / "target").unlink()

    def test_a_file_size_limit_is_an_error_and_leaves_nothing(self):
        self.assert_refused(
            "report", "base.json", "-o", "page.html", hint="File too large",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))

    def test_a_signal_while_writing_leaves_no_temporary_file(self):
        self.preload(BUILD / "tests/sim/libcllatency-sim-disk.so")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
            self.environment["CLLATENCY_SIM_SIGNAL"] = str(int(number))
            for writer in self.writers():
                with self.subTest((number, writer)):
                    self.write_with(writer, "out", status=None)
                    self.assertIn("Simulated GPU", (self.folder / "out").read_text())
                    (self.folder / "out").unlink()
                    self.assertEqual(list(self.folder.rglob("*cllatency-????????????????")), [])

    def test_a_signal_leaves_no_folder_of_drivers(self):
        hang = f"clGetDeviceIDs hang process=2 once={self.struck}"
        for command, number in (("list", signal.SIGINT), ("run", signal.SIGXCPU)):
            self.simulate(f"fault={hang}\n", "fault=clIcdGetPlatformIDsKHR crash\n")
            with subprocess.Popen([PROGRAM, command], env=self.environment,
                                  stderr=subprocess.DEVNULL) as program:
                while not self.struck.exists() and program.poll() is None:
                    time.sleep(0.01)
                self.assertEqual(len(os.listdir(self.temporary)), 1)
                program.send_signal(number)
            self.assertEqual((program.returncode, os.listdir(self.temporary)), (130, []))
            self.struck.unlink()


class ClosedStreams(Case):
    def without(self, descriptors, *arguments, status=0):
        self.cllatency(*arguments, status=status,
                       preexec_fn=lambda: [os.close(number) for number in descriptors])

    def test_commands_work_without_their_standard_streams(self):
        for closed in ((0, 1), (0, 2), (1, 2), (0, 1, 2)):
            with self.subTest(closed):
                self.without(closed, "run", *PLAN, "-o", "run.json")
                self.without(closed, "check", "run.json")
                self.without(closed, "compare", "run.json", "new.json", status=1)

    def test_data_that_go_nowhere_are_an_error(self):
        self.without((0, 1), "run", *PLAN, "-o", "-", status=2)
        self.without((0, 1), "run", *PLAN, "-o", "/dev/stdout", status=2)
