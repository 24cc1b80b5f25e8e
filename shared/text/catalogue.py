"""The models in use and what they read. A name is part of the key of every stored result, so it changes with them."""

# fmt: off
EU_LANGUAGES = frozenset({
    "bg", "cs", "da", "de", "el", "en", "es", "et", "fi", "fr", "ga", "hr", "hu", "it", "lt", "lv", "mt", "nl", "pl",
    "pt", "ro", "sk", "sl", "sv",
})
# The encoder was not trained on Irish or Maltese, and places them far from their translations.
ENCODER_LANGUAGES = EU_LANGUAGES - {"ga", "mt"} | {
    "ar", "ca", "fa", "gl", "gu", "he", "hi", "hy", "id", "ja", "ka", "ko", "ku", "mk", "mn", "mr", "ms", "my", "no",
    "ru", "sq", "sr", "th", "tr", "uk", "ur", "vi", "zh", "zh-TW", "unknown",
}
# fmt: on
# What every translator reads. eTranslation has no others.
TRANSLATED_LANGUAGES = EU_LANGUAGES | {"ar", "is", "ja", "no", "ru", "tr", "uk", "zh", "zh-TW"}

ENCODER_REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENCODER_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
ENCODER = "paraphrase-multilingual-MiniLM-L12-v2-int8"
ENCODER_FILES = ("config.json", "model.bin", "sentencepiece.model", "vocabulary.json")
DIMENSIONS = 384

# One Apache-2.0 model for every official language, Irish and Maltese included.
TRANSLATION_MODEL = "Helsinki-NLP/opus-mt-tc-bible-big-mul-deu_eng_fra_por_spa"
TESSERACT_VERSION = "5.5"
# DORIS's limit on `attachment_topics`.
DOCUMENT_TERMS = 30

# spaCy's models for most other EU languages carry copyleft or non-commercial licences.
SPACY_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
SPACY_VERSION = "3.8.0"

# The fewest senders of a campaign, unless a setting says otherwise.
CAMPAIGN_SIZE = 10
# A few words are far from everything, without saying anything new.
SHORTEST_QUOTE_WORDS = 8

SENTIMENT = "sentiment-1"

DETECTORS = {"local": "py3langid-0.4", "comprehend": "comprehend"}
ANALYSERS = {"local": f"spacy-{SPACY_VERSION}-paragraphs+{SENTIMENT}", "comprehend": "comprehend"}
