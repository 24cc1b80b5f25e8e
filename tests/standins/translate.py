"""Amazon Translate's TranslateText, with its size limit."""

import random

from tests.standins.etranslation import damage, translation_of
from tests.standins.server import StandIn


class Translate(StandIn):
    """Damages the first `damaged` documents of several texts."""

    def __init__(self, damaged=0):
        self.damaged = damaged
        self.texts = []

    @property
    def environment(self):
        return {"HEMICYCLE_TRANSLATOR": "amazon", "AWS_ENDPOINT_URL_TRANSLATE": self.url}

    def answer(self, path, headers, body):
        if len(body["Text"].encode()) > 10_000:
            return 400, {"__type": "TextSizeLimitExceededException"}
        with self.lock:
            self.texts.append(body["Text"])
            english = translation_of(body["Text"])
            if self.damaged and english.startswith("[["):
                self.damaged -= 1
                english = damage(english, random.Random(self.damaged))
        return 200, {"TranslatedText": english, "SourceLanguageCode": "xx", "TargetLanguageCode": "en"}
