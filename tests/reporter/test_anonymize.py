"""--anonymize hides what identifies a machine, and keeps what comparison needs."""
import json
import shutil
import stat

import harness
import saved_reports
import tracing

UUID = "8932f937-d72c-4106-c12f-20bd9faed9f6"
OTHER_UUID = "0badcafe-1111-2222-3333-444455556666"
FORMATS = ("json", "text", "markdown", "html", "csv", "samples-csv", "events-csv", "trace",
           "gbench", "prometheus")


class Anonymize(saved_reports.Case):
    def measure(self, *arguments, **keys):
        self.simulate(harness.device(**{"uuid": UUID.replace("-", ""), **keys}))
        report = self.sweep("-e", "launch", "--samples", 20, "--processes", 5, *arguments)
        report["host"]["name"] = "orchid.secret.example"
        return report

    def anonymize(self, report):
        return json.loads(self.export("json", "--anonymize", self.save(report)))

    def test_nothing_is_left_in_any_format(self):
        self.environment["CUDA_VISIBLE_DEVICES"] = f"GPU-{UUID[:8]},MIG-{OTHER_UUID}"
        self.environment["OPENCL_LAYERS"] = ""
        report = self.measure("-d", UUID.replace("-", "").upper())
        device = report["devices"][0]
        report["label"] = f"on ORCHID, {device['id']}, see ~/secret/notes and ../secret/x"
        report["plan"]["selectors"] += [device["id"]]
        report["plan"]["devices"].append({**report["plan"]["devices"][0], "id": "gone-5ec2e7aa"})
        report["platforms"][0]["reason"] = r"cannot load C:\Users\A Secret\icd.dll: error 5"
        report["tool"]["command"] = "/home/secret/bin/tool"
        device["settings"]["OPENCL_LAYERS"] = "/home/secret/a.so:/opt/secret things/b.so"
        device["reason"] = f"orchid.secret.example: cannot open '/home/my secret' on GPU-{UUID}"
        device["status"] = "partial"
        device["notes"] = ["/home/secret/.cache/x.cl:12: error"]
        device["processes"][0]["reason"] = device["results"][0]["reason"] = "(/tmp/secret)"
        device["delay"]["rejected"] = {"x": "it crashed; the driver printed: secret 12"}
        secrets = ["orchid", "secret", UUID[:8], UUID[-12:], OTHER_UUID[:8], device["id"][-8:],
                   "5ec2e7aa", self.folder.name]
        path = self.save(report)
        for form in FORMATS:
            text = self.export(form, "--anonymize", path).lower()
            self.assertEqual([secret for secret in secrets if secret.lower() in text], [], form)

    def test_pseudonyms_are_stable_consistent_and_distinct(self):
        first = self.anonymize(self.measure("-d", UUID))
        device = first["devices"][0]
        self.assertRegex(device["id"], "^simulated-gpu-[0-9a-f]{12}$")
        self.assertEqual(self.anonymize(self.measure())["devices"][0]["uuid"], device["uuid"])
        self.assertEqual(first["plan"]["devices"][0]["id"], device["id"])
        self.assertEqual(first["plan"]["selectors"], [device["id"]])
        self.assertRegex(device["driver_library"], "^path-[0-9a-f]{12}$")
        self.assertEqual(self.anonymize(first), first)
        other = self.measure(uuid=OTHER_UUID.replace("-", ""))
        other["host"]["name"] = "tulip"
        other = self.anonymize(other)
        self.assertNotEqual(other["host"]["name"], first["host"]["name"])
        self.assertNotEqual(other["devices"][0]["id"], device["id"])

    def test_only_the_user_can_tell_what_a_pseudonym_stands_for(self):
        report = self.measure()
        first = self.anonymize(report)
        secret = self.folder / "settings/cllatency/secret"
        self.assertEqual(stat.S_IMODE(secret.stat().st_mode), 0o600)
        secret.unlink()
        second = self.anonymize(report)
        self.assertNotEqual(first["host"]["name"], second["host"]["name"])
        for key in "id", "uuid", "driver_library":
            self.assertNotEqual(first["devices"][0][key], second["devices"][0][key])

        # Posted reports hold these, so they must never change. This is OpenSSL's SipHash-2-4.
        secret.write_bytes(bytes(range(16)))
        self.assertEqual(self.anonymize(report)["host"]["name"], "host-005418713541")
        secret.write_bytes(b"cut")
        self.assertIn("damaged", self.cllatency("report", self.save(report), "--anonymize",
                                                status=2).stderr)

    def test_without_a_home_the_secret_serves_once(self):
        self.environment["XDG_CONFIG_HOME"] = "/dev/null"
        runs = [self.cllatency("report", self.save(self.measure()), "--anonymize") for _ in "12"]
        self.assertIn("match no later", runs[0].stderr)
        self.assertEqual(len({run.stdout.split(" · ")[1] for run in runs}), 2)

    def test_known_settings_and_drivers_stay_and_a_scans_own_values_go(self):
        self.simulate(harness.device())
        self.cllatency("scan", "-e", "launch", "--quick", "--samples", 20, "--save", "scan/",
                       "--vary", "TULIP_MODE=orchid,31337", "--vary", "POCL_AFFINITY=1,daisy")
        for form in set(FORMATS) - {"json", "gbench"}:
            text = self.export(form, "--anonymize", "-v", "scan").lower()
            self.assertNotRegex(text, r"tulip|orchid|daisy|\b31337\b", form)
        self.assertIn("POCL_AFFINITY=1", self.export("prometheus", "--anonymize", "scan"))

        report = self.measure()
        report["devices"][0]["driver_library"] = "/home/me/lib/libpocl.so.2.10.0"
        self.assertRegex(self.anonymize(report)["devices"][0]["driver_library"],
                         r"^path-[0-9a-f]{12}/libpocl\.so\.2\.10\.0$")

    def test_a_failed_programs_output_goes(self):
        self.cllatency("ab", "--b", "FAIL=1", "--save", "kept", "--", "sh", "-c",
                       '[ -z "$FAIL" ] || { echo patient 4711 >&2; exit 5; }', status=1)
        path, = (self.folder / "kept/b").iterdir()
        self.assertIn("patient", path.read_text())
        reason = json.loads(self.export("json", "--anonymize", path))["devices"][0]["reason"]
        self.assertEqual(reason, "the program exited with status 5; it printed: [removed]")
        for form in FORMATS:
            self.assertNotIn("patient", self.export(form, "--anonymize", "-v", path), form)

    def test_a_label_is_replaced_whole(self):
        report = self.measure()
        labels = ("/home/my secret", "/data/x=secret", "secret/run", "secret", "label-secret")
        pseudonyms = [self.anonymize({**report, "label": label})["label"] for label in labels]
        self.assertEqual(len(set(pseudonyms)), len(labels))
        for pseudonym in pseudonyms:
            self.assertRegex(pseudonym, "^label-[0-9a-f]{12}$")
            self.assertEqual(self.anonymize({**report, "label": pseudonym})["label"], pseudonym)
        self.assertEqual(self.anonymize(report)["label"], "")

    def test_anonymized_reports_compare_with_one_another(self):
        for name, latency in (("base.json", 4000), ("new.json", 40000)):
            report = self.measure(submit_to_start=latency, driver_version=latency)
            self.save(self.anonymize(report), name)
        done = self.cllatency("compare", "base.json", "new.json", "--format", "json", status=1)
        (device,) = json.loads(done.stdout)["devices"]
        self.assertEqual(device["verdict"], "regressed")
        self.assertRegex(device["host"], "^host-[0-9a-f]{12}$")
        self.assertIn("submit_to_start", device["moved_most"])

    def test_idle_time_keeps_its_step(self):
        report = saved_reports.gpu_report()
        report["host"]["name"] = "kernel"
        results = self.anonymize(report)["devices"][0]["results"]
        self.assertEqual({result.get("idle_after") for result in results},
                         {None, "write", "kernel"})

    def test_ordinary_words_and_all_figures_stay(self):
        for host in ("gpu", "launch", "cllatency", "NVIDIA", "host", "queue"):
            report = json.loads(self.export("json", self.save(saved_reports.gpu_report())))
            report["host"]["name"] = host
            before = report["devices"][0]
            before["notes"] = ["before and/or after, 1/2 load, 3.5 GB/s"]
            before["events"] = []
            after = self.anonymize(report)
            self.assertEqual(after["tool"], report["tool"])
            for key in ("name", "key", "platform", "type", "driver_version", "notes", "results",
                        "findings"):
                self.assertTrue(after["devices"][0][key] == before[key], f"{host}: {key}")


class Traces(tracing.Case):
    def trace_into(self, folder, **options):
        program = self.folder / "virtual-tulip"
        shutil.copy(tracing.CLIENTS / "traced-program", program)
        self.cllatency("trace", "-o", f"{folder}/", *self.client()[:2], program,
                       *(f"{key}={value}" for key, value in options.items()))
        return sorted((self.folder / folder).iterdir())[-1]

    def test_nothing_is_left_of_the_program(self):
        self.simulate(harness.device())
        path = self.trace_into("one")
        report = json.loads(path.read_text())
        sites = harness.findings(report)["sync_dominates"]["sites"]
        secrets = {"tulip", "step_on", *(site[key].rsplit("/")[-1] for site in sites
                                         for key in ("function", "file") if site[key])} - {"main"}
        self.assertGreater(len(secrets), 3)
        for form in FORMATS:
            text = self.cllatency("report", path, "--anonymize", "-v", "-f", form).stdout
            self.assertEqual([secret for secret in secrets if secret in text], [], form)

        posted = json.loads(self.cllatency("report", path, "--anonymize", "-f", "json").stdout)
        self.assertEqual(sorted(tracing.counts(posted).values()),
                         sorted(tracing.counts(report).values()))
        self.assertLessEqual(set(harness.findings(posted)["sync_dominates"]["evidence"]),
                             set(harness.results(posted)))

    def test_nor_in_a_comparison_and_anonymized_traces_still_compare(self):
        self.simulate(harness.device())
        for number in range(5):
            for side, launches in ("a", 100), ("b", 300):
                path = self.trace_into(f"{side}{number}", launches=launches + number)
                (self.folder / side).mkdir(exist_ok=True)
                (self.folder / f"posted-{side}").mkdir(exist_ok=True)
                self.cllatency("report", path, "--anonymize", "-o", f"posted-{side}/{number}.json")
                path.rename(self.folder / side / path.name)

        done = self.cllatency("compare", "posted-a", "posted-b", "-f", "json", status=1)
        self.assertEqual(json.loads(done.stdout)["devices"][0]["kernels_gone"], [])
        for form in "text", "markdown", "json", "junit", "html":
            for only in [], ["--only", "trace.step_on.*", "--only", "*tulip*"]:
                done = self.cllatency("compare", "a", "b", "--anonymize", "-v", "-f", form, *only,
                                      status=None)
                self.assertIn("name-", done.stdout)
                self.assertNotRegex(done.stdout, "step_on|tulip", form)
