"""Amazon Comprehend's batch operations, with its limits. Results come in reverse, as no order is promised."""

import re
from collections import Counter

import py3langid

from tests.standins.server import StandIn

LANGUAGES = {"en", "es", "fr", "de", "it", "pt", "ar", "hi", "ja", "ko", "zh", "zh-TW"}


class Comprehend(StandIn):
    """Fails every text that holds `always_failing`, fails `failing_once` once, and throttles the first calls."""

    def __init__(self, always_failing="\0", failing_once="\0", throttled=0):
        self.always_failing, self.failing_once, self.throttled = always_failing, failing_once, throttled
        self.calls = Counter()
        self.seen = []
        self.violations = []
        self.failed = set()

    @property
    def environment(self):
        return {"HEMICYCLE_ANALYSER": "comprehend", "AWS_ENDPOINT_URL_COMPREHEND": self.url}

    def answer(self, path, headers, body):
        operation, texts = headers["X-Amz-Target"].partition(".BatchDetect")[2], body["TextList"]
        with self.lock:
            if self.throttled:
                self.throttled -= 1
                return 400, {"__type": "ThrottlingException"}
            if violation := self._violation(operation, body):
                self.violations.append(violation)
                return 400, {"__type": violation}
            self.calls[operation] += 1
            self.seen += [(operation, body.get("LanguageCode"), text) for text in texts]
            results, errors = [], []
            for index, text in enumerate(texts):
                if self.always_failing in text or (self.failing_once in text and (operation, text) not in self.failed):
                    self.failed.add((operation, text))
                    errors.append({"Index": index, "ErrorCode": "InternalServerException", "ErrorMessage": "failed"})
                else:
                    results.append({"Index": index, **self._result(operation, text)})
        return 200, {"ResultList": results[::-1], "ErrorList": errors}

    def _violation(self, operation, body):
        texts = body["TextList"]
        if not texts or not all(texts):
            return "InvalidRequestException"
        if len(texts) > 25:
            return "BatchSizeLimitExceededException"
        if any(len(text.encode()) > 5000 for text in texts):
            return "TextSizeLimitExceededException"
        if operation != "DominantLanguage" and body["LanguageCode"] not in LANGUAGES:
            return "UnsupportedLanguageException"
        return None

    def _result(self, operation, text):
        if operation == "DominantLanguage":
            return {"Languages": [{"LanguageCode": py3langid.classify(text)[0], "Score": 0.85}]}
        if operation == "Sentiment":
            good, bad = "excellent" in text, "dangerous" in text
            return {"Sentiment": ["NEUTRAL", "POSITIVE", "NEGATIVE", "MIXED"][good + 2 * bad]}
        if operation == "Entities":
            return {"Entities": [{"Type": "LOCATION", "Text": name} for name in re.findall(r"(?<=in )[A-Z]\w+", text)]}
        return {"KeyPhrases": [{"Text": " ".join(re.findall(r"\w+", text)[-2:])}]}
