"""The real local models."""

import numpy as np
import pytest

from shared.connectors import models
from shared.connectors.files import Folder
from shared.text.analysis import Analysis
from shared.text.encoder import Encoder
from shared.text.language import LocalDetector
from shared.text.local_analysis import LocalAnalyser


@pytest.fixture(scope="module")
def detector():
    return LocalDetector()


@pytest.fixture(scope="module")
def encoder(example, cache):
    return Encoder(models.encoder_folder(Folder(cache), cache))


@pytest.fixture(scope="module")
def analyser(encoder, cache):
    return LocalAnalyser(encoder, np.load(cache / models.SENTIMENT_KEY), models.spacy_models(cache))


@pytest.mark.parametrize("text", ["N/A", "-", "None", "12", "https://example.org/a/page", "[name]", "No comment"])
def test_text_too_short_to_tell_has_no_language(detector, text):
    assert detector.detect([text]) == ["unknown"]


def test_a_language_from_outside_the_union_is_not_taken_for_one_inside(detector):
    texts = ["Bu öneriyi kesinlikle destekliyorum ve teşekkür ederim.", "Я повністю підтримую цю пропозицію."]
    assert detector.detect(texts) == ["tr", "uk"]


def test_99_in_100_sentences_of_the_official_languages_are_recognised(detector, public_data):
    hits = [
        found == path.stem
        for path in (public_data / "labelled/ntrex").glob("*.txt")
        for found in detector.detect(path.read_text("utf-8").split("\n")[1:1000:2])
    ]
    assert np.mean(hits) >= 0.99


def test_a_translation_lies_nearer_than_another_subject(encoder):
    bus, autobus, fish = encoder.encode(
        ["The bus is too expensive.", "Autobus jest za drogi.", "Fish stocks are falling."]
    )
    assert bus @ autobus > bus @ fish + 0.4


def test_a_vector_does_not_depend_on_its_batch(encoder):
    texts = ["The bus is late.", "The train is early.", "A much longer sentence stands in the same batch as those two."]
    assert np.array_equal(encoder.encode(texts)[:1], encoder.encode(texts[:1]))


def test_the_end_of_a_long_sentence_is_read(encoder):
    start = "and so on " * 60
    whales, taxes, probe = encoder.encode([start + "whale hunting " * 60, start + "income tax " * 60, "whale hunting"])
    assert whales @ probe > taxes @ probe + 0.2


@pytest.mark.parametrize(
    ("language", "text", "sentiment"),
    [
        ("en", "A superb plan, and I am thrilled with it.", "positive"),
        ("en", "This dreadful law will destroy our livelihood.", "negative"),
        ("en", "Annex III should list the competent authorities.", "neutral"),
        ("en", "I really love the aim of this plan. The execution is a shameful mess.", "mixed"),
        ("fi", "Tämä on kamala ehdotus, vastustan sitä jyrkästi.", "negative"),
    ],
)
def test_sentiment_has_four_classes_in_any_language_of_the_encoder(analyser, language, text, sentiment):
    assert analyser.analyse([text], language)[0].sentiment == sentiment


def test_entities_and_phrases_are_found_to_the_end_of_a_long_answer(analyser):
    text = "This is padding, and it goes on. " * 900 + "We are building offshore wind farms in Denmark."
    [found] = analyser.analyse([text], "en")
    assert ("LOCATION", "Denmark") in found.entities
    assert "offshore wind farms" in found.key_phrases


def test_a_model_gets_no_language_that_it_cannot_read(analyser):
    assert analyser.analyse(["Komisja Europejska ma siedzibę w Brukseli."], "pl") == [Analysis("neutral", None, None)]
    assert not analyser.reads("ga")
    assert not analyser.reads("mt")
