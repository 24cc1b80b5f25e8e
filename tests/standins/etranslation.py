"""eTranslation REST v2, with its limits, and with faults drawn from a seed."""

import json
import random
import re
import threading
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from urllib.request import Request, urlopen

from cli.local.servers import free_port
from tests.standins.server import StandIn

ACCOUNT = ("hemicycle-tests", "not-a-secret")
SOURCES = re.compile("BG|CS|DA|DE|EL|ES|ET|FI|FR|GA|HR|HU|IT|LT|LV|MT|NL|PL|PT|RO|SK|SL|SV|IS|NB|AR|ZH|JA|RU|TR|UK")
FAULTS = ("dropped", "repeated", "early", "late", "damaged", "failed", "crashed")


def translation_of(text):
    """Each line with a letter gets a mark, so a test can tell whose words came back."""
    return "\n".join(f"EN: {line}" if re.search(r"[^\W\d_]", line) else line for line in text.split("\n"))


class ETranslation(StandIn):
    """Each fault is a chance from 0 to 1. `busy` documents of another client take up the quota, and then part of it."""

    def __init__(self, seed=0, delay=0.05, late_by=3.0, busy=0, **chances):
        assert set(chances) <= set(FAULTS)
        self.random, self.chances = random.Random(seed), chances
        self.delay, self.late_by, self.busy = delay, late_by, busy
        self.documents = []
        self.violations = []
        self.in_flight = self.most_in_flight = self.over_quota = 0
        self.port = free_port()

    @property
    def environment(self):
        return {
            "HEMICYCLE_TRANSLATOR": "etranslation",
            "HEMICYCLE_ETRANSLATION_URL": self.url,
            "HEMICYCLE_ETRANSLATION_APPLICATION": ACCOUNT[0],
            "HEMICYCLE_ETRANSLATION_PASSWORD": ACCOUNT[1],
            "HEMICYCLE_CALLBACK_URL": f"http://127.0.0.1:{self.port}/callbacks",
            "HEMICYCLE_CALLBACK_PORT": str(self.port),
            # With no faults, a busy machine must not pass for a lost callback.
            "HEMICYCLE_TRANSLATION_TIMEOUT": "2" if self.chances else "60",
        }

    def answer(self, path, headers, body):
        if headers["Authorization"] != "Basic " + b64encode(":".join(ACCOUNT).encode()).decode():
            return 401, {}
        with self.lock:
            if code := self._violation(path, body):
                self.violations.append(code)
                return 400, {"errorCode": code, "errorMessage": "INVALID"}
            if self.in_flight + self.busy >= 50 or (self.busy and not self.over_quota):
                self.over_quota += 1
                return 400, {"errorCode": -11200, "errorMessage": "QUOTA_EXCEEDED"}
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            text = b64decode(body["documentToTranslate"]["document"]["content"], validate=True).decode()
            self.documents.append((body["sourceLanguage"], text))
            number = len(self.documents)
            faults = {fault for fault in FAULTS if self.random.random() < self.chances.get(fault, 0)}
            chance = random.Random(self.random.random())
        job = threading.Thread(target=self._work, args=[number, body, text, faults, chance], daemon=True)
        job.start()
        if "early" in faults:
            job.join(0.5)
        return (500, None) if "crashed" in faults else (200, {"requestId": number})

    def _violation(self, path, body):
        caller, document = body.get("callerInformation", {}), body.get("documentToTranslate", {}).get("document", {})
        checks = {
            -10000: path == "/askTranslate",
            -10001: set(caller) <= {"externalReference", "username", "institution", "departmentNumber"},
            -10003: len(caller.get("externalReference", "")) <= 200,
            -10104: "http" in body.get("deliveries", {}),
            -10201: "textToTranslate" not in body and 0 < len(document.get("content", "")) <= 20_000_000,
            -10202: document.get("format") == "txt" and "." not in document.get("filename", ""),
            -10501: all("http" in body.get("notifications", {}).get(kind, {}) for kind in ("success", "failure")),
            -10701: SOURCES.fullmatch(body.get("sourceLanguage", "")) and body.get("targetLanguages") == ["EN"],
        }
        return next((code for code, passed in checks.items() if not passed), None)

    def _work(self, number, request, text, faults, chance):
        if "early" not in faults:
            time.sleep(self.late_by if "late" in faults else chance.uniform(0, self.delay))
        with self.lock:
            self.in_flight -= 1
        if "dropped" in faults:
            return
        shared = {"requestId": number, "externalReference": request["callerInformation"]["externalReference"]}
        if "failed" in faults:
            failure = {
                "targetLanguages": ["EN"],
                "errorCode": chance.choice([-40005, -30000]),
                "errorMessage": "FAILED",
            }
            calls = [(request["notifications"]["failure"]["http"], shared | failure)]
        else:
            shared |= {"sourceLanguage": request["sourceLanguage"], "targetLanguage": "EN"}
            result = damage(translation_of(text), chance) if "damaged" in faults else translation_of(text)
            delivery = shared | {"outputFormat": "txt", "result": b64encode(result.encode()).decode()}
            calls = [(request["notifications"]["success"]["http"], shared), (request["deliveries"]["http"], delivery)]
        calls *= 1 + ("repeated" in faults)
        for url, body in chance.sample(calls, len(calls)):
            assert url.startswith("http://127.0.0.1:")
            # A delivery is tried again on a server error.
            for _ in range(4):
                with suppress(OSError), urlopen(Request(url, json.dumps(body).encode()), timeout=30):
                    break


def damage(document, chance):
    """Loses a line, joins two, swaps a marker with its neighbour, or cuts the document short."""
    lines = document.rstrip("\n").split("\n")
    at = chance.choice([number for number, line in enumerate(lines[:-1]) if line.strip()])
    marker = chance.choice([number for number, line in enumerate(lines[:-1]) if line.startswith("[[")])
    return "\n".join(
        chance.choice(
            [
                lines[:at] + lines[at + 1 :],
                [*lines[:marker], f"{lines[marker]} {lines[marker + 1]}", *lines[marker + 2 :]],
                [*lines[:marker], lines[marker + 1], lines[marker], *lines[marker + 2 :]],
                lines[: at + 1],
            ]
        )
    )
