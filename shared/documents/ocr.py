"""Reading scanned pages with Tesseract, in the language that they turn out to be in."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from shared.documents.limits import Unreadable
from shared.text.analysis import LanguageDetector

# fmt: off
PACKS = {
    "bg": "bul", "cs": "ces", "da": "dan", "de": "deu", "el": "ell", "en": "eng", "es": "spa", "et": "est", "fi": "fin",
    "fr": "fra", "ga": "gle", "hr": "hrv", "hu": "hun", "it": "ita", "lt": "lit", "lv": "lav", "mt": "mlt", "nl": "nld",
    "pl": "pol", "pt": "por", "ro": "ron", "sk": "slk", "sl": "slv", "sv": "swe", "ca": "cat", "no": "nor", "ru": "rus",
    "tr": "tur", "uk": "ukr",
}
# fmt: on
# The Union's three alphabets, read well enough to tell the language.
ANY_ALPHABET = "eng+ces+ell+bul"
ENOUGH_TO_TELL = 300
PAGE_SECONDS = 120


class Tesseract:
    def __init__(self, prefix: Path, detector: LanguageDetector) -> None:
        self.prefix = prefix
        self.detector = detector

    def __call__(self, pages: Sequence[Callable[[], bytes]]) -> list[str]:
        sample = ""
        for draw in pages[:3]:
            if len(sample) < ENOUGH_TO_TELL:
                sample += self._read(draw(), ANY_ALPHABET)
        pack = PACKS.get(self.detector.detect([sample])[0] or "", "eng")
        return [self._read(draw(), pack) for draw in pages]

    def _read(self, image: bytes, packs: str) -> str:
        command = [str(self.prefix / "bin/tesseract"), "stdin", "stdout", "-l", packs, "--dpi", "300"]
        environment = {"TESSDATA_PREFIX": str(self.prefix / "share/tessdata"), "OMP_THREAD_LIMIT": "1"}
        try:
            done = subprocess.run(
                command, input=image, env=environment, capture_output=True, timeout=PAGE_SECONDS, check=True
            )
        except subprocess.SubprocessError:
            raise Unreadable("OCR failed on a scanned page") from None
        return done.stdout.decode()
