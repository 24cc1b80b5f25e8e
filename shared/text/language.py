"""Language detection on one machine."""

from collections.abc import Sequence

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from shared.text.analysis import UNKNOWN
from shared.text.catalogue import EU_LANGUAGES
from shared.text.language_rules import decide, words_of

# The model treats 140 languages as equally likely, and so takes Croatian for Bosnian and English for Nigerian Pidgin.
PRIORS = dict.fromkeys(EU_LANGUAGES, 4.0) | {"en": 12.0} | dict.fromkeys(("ca", "no", "ru", "uk", "zh", "ar"), 3.0)
OTHER_PRIOR = 0.5
NOT_LANGUAGE = "zxx"


class LocalDetector:
    def __init__(self) -> None:
        self.model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

    def detect(self, texts: Sequence[str]) -> list[str | None]:
        return [self._detect(words) if words else UNKNOWN for words in map(words_of, texts)]

    def _detect(self, words: str) -> str:
        weights = {code: chance * PRIORS.get(code, OTHER_PRIOR) for code, chance in self.model.rank(words)}
        best: str = max(weights, key=weights.__getitem__)
        return UNKNOWN if best == NOT_LANGUAGE else decide(words, best, weights[best] / sum(weights.values()))
