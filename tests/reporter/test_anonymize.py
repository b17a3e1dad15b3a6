"""--anonymize hides what identifies a machine, and keeps what comparison needs."""
import json

import harness
import saved_reports

UUID = "8932f937-d72c-4106-c12f-20bd9faed9f6"
OTHER_UUID = "0badcafe-1111-2222-3333-444455556666"


class Anonymize(saved_reports.Case):
    def measure(self, *arguments, **keys):
        self.simulate(harness.device(uuid=UUID.replace("-", ""), **keys))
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
        device["events"][0]["variant"] = "/home/secret/program"
        secrets = ["orchid", "secret", UUID[:8], UUID[-12:], OTHER_UUID[:8], device["id"][-8:],
                   "5ec2e7aa", self.folder.name]
        path = self.save(report)
        for form in ("json", "text", "markdown", "html", "csv", "samples-csv", "events-csv",
                     "trace", "gbench"):
            text = self.export(form, "--anonymize", path).lower()
            self.assertEqual([secret for secret in secrets if secret.lower() in text], [], form)

    def test_pseudonyms_are_stable_consistent_and_distinct(self):
        first = self.anonymize(self.measure("-d", UUID))
        device = first["devices"][0]
        # Posted reports hold these, so they must never change.
        self.assertEqual((first["host"]["name"], device["uuid"], device["id"]),
                         ("host-cf4c4e0b", "a11a5000-0000-8000-3540-d5e8bed5d793",
                          "simulated-gpu-7637d0b1"))
        self.assertEqual(first["plan"]["devices"][0]["id"], device["id"])
        self.assertEqual(first["plan"]["selectors"], [device["uuid"]])
        self.assertRegex(device["driver_library"], r"^path-[0-9a-f]{8}/sim0\.so$")
        self.assertEqual(self.anonymize(first), first)
        other = self.measure()
        other["host"]["name"], other["devices"][0]["uuid"] = "tulip", OTHER_UUID
        other = self.anonymize(other)
        self.assertNotEqual(other["host"]["name"], first["host"]["name"])
        self.assertNotEqual(other["devices"][0]["id"], device["id"])

    def test_a_label_is_replaced_whole(self):
        report = self.measure()
        labels = ("/home/my secret", "/data/x=secret", "secret/run", "secret", "label-secret")
        pseudonyms = [self.anonymize({**report, "label": label})["label"] for label in labels]
        self.assertEqual(len(set(pseudonyms)), len(labels))
        for pseudonym in pseudonyms:
            self.assertRegex(pseudonym, "^label-[0-9a-f]{8}$")
            self.assertEqual(self.anonymize({**report, "label": pseudonym})["label"], pseudonym)
        self.assertEqual(self.anonymize(report)["label"], "")

    def test_anonymized_reports_compare_with_one_another(self):
        for name, latency in (("base.json", 4000), ("new.json", 40000)):
            report = self.measure(submit_to_start=latency, driver_version=latency)
            self.save(self.anonymize(report), name)
        done = self.cllatency("compare", "base.json", "new.json", "--format", "json", status=1)
        (device,) = json.loads(done.stdout)["devices"]
        self.assertEqual((device["host"], device["verdict"]), ("host-cf4c4e0b", "regressed"))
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
