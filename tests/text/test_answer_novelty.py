import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.connectors.files import Folder
from shared.connectors.models import encoder_folder, prepare_encoder
from shared.text.encoder import Encoder
from shared.text.language import LocalDetector
from shared.text.neighbours import nearest_others
from shared.text.novelty import answers
from shared.text.novelty.answers import score_answers
from shared.text.novelty.spelling import Speller
from shared.text.vectors import unit

ORDINARY = [
    f"{opening} {wish}."
    for opening in ("The city should", "It is time to", "Our council must")
    for wish in (
        "build protected cycle lanes on the main roads",
        "paint more cycle lanes near the schools",
        "make tickets for buses and trams cheaper",
        "lower the fares on public transport",
        "run the buses more often in the evening",
        "add night buses at the weekend",
    )
]
RARE = "Parcels could be carried by electric barges on the old canals."
DECOYS = {
    "gibberish": "Xqzv brrkt wlomph gzzn kvoorth plimz.",
    "typos": "The ctiy shuold biuld protceted cylce lnaes on the mian raods.",
    "short": "Absolutely",
    "long": " ".join(ORDINARY[:8]),
    "language": "Kaupungin pitäisi rakentaa lisää turvallisia pyöräteitä pääteiden varsille.",
}


def random_vectors(count, seed=0, width=32):
    return unit(np.random.default_rng(seed).normal(size=(count, width)).astype(np.float32))


@pytest.fixture(scope="module")
def score(cache):
    prepare_encoder(Folder(cache))
    encoder, detector = Encoder(encoder_folder(Folder(cache), cache)), LocalDetector()

    def scored(texts, copies=None):
        vectors = np.array([embedding.whole() for embedding in encoder.embed(texts)])
        sent = [(copies or {}).get(text, 1) for text in texts]
        return dict(zip(texts, score_answers(texts, detector.detect(texts), vectors, sent), strict=True))

    return scored


def test_the_rare_idea_comes_first_with_its_own_words(score):
    found = score([*ORDINARY, RARE])
    assert max(found, key=lambda text: found[text].score) == RARE
    assert {"barges", "canals"} <= set(found[RARE].phrases)
    assert found[ORDINARY[0]].phrases == []
    assert {ORDINARY[row] for row in found[ORDINARY[0]].nearest[:2]} == {ORDINARY[6], ORDINARY[12]}


@pytest.mark.parametrize("kind", DECOYS)
def test_form_alone_does_not_outrank_a_rare_idea(score, kind):
    found = score([*ORDINARY, RARE, DECOYS[kind]])
    assert found[DECOYS[kind]].score < found[RARE].score
    assert kind == "short" or found[DECOYS[kind]].phrases == []


def test_copies_lower_a_texts_own_score_and_leave_the_order_of_the_others(score):
    once, twice, campaign = (score([*ORDINARY, RARE], {RARE: copies}) for copies in (1, 2, 5000))
    assert once[RARE].score > twice[RARE].score > campaign[RARE].score == 0
    assert sorted(ORDINARY, key=lambda text: once[text].score) == sorted(ORDINARY, key=lambda t: campaign[t].score)


def test_an_argument_from_another_debate_stands_out(score, public_data):
    with (public_data / "labelled/argkp/arguments_dev.csv").open(encoding="utf-8") as file:
        topics = {row["argument"]: row["topic"] for row in csv.DictReader(file)}
    home, *others = dict.fromkeys(topics.values())
    planted = [next(text for text, topic in topics.items() if topic == other) for other in others]
    found = score([text for text, topic in topics.items() if topic == home] + planted)
    assert set(planted) <= set(sorted(found, key=lambda text: -found[text].score)[: len(found) // 10])


@settings(max_examples=40)
@given(st.lists(st.text("ab cé.中1", max_size=30), unique=True, max_size=9), st.randoms())
def test_any_answers_get_the_same_scores_from_0_to_1_in_any_order(texts, chance):
    vectors, order = random_vectors(len(texts)), chance.sample(range(len(texts)), len(texts))
    languages, copies = chance.choices(["en", "mt", "unknown", None], k=9), chance.choices([1, 1, 2, 9], k=9)
    found = score_answers(texts, languages[: len(texts)], vectors, copies[: len(texts)])
    moved = score_answers(
        *([each[row] for row in order] for each in (texts, languages)), vectors[order], [copies[row] for row in order]
    )
    assert all(0 <= each.score <= 1 and row not in each.nearest for row, each in enumerate(found))
    assert [each._replace(nearest=[order[row] for row in each.nearest]) for each in moved] == [found[r] for r in order]


def test_answers_read_in_several_shards_score_alike(monkeypatch):
    texts = [*ORDINARY, RARE, *DECOYS.values()]
    given = texts, ["en"] * len(texts), random_vectors(len(texts)), [1] * len(texts)
    whole = score_answers(*given)
    monkeypatch.setattr(answers, "SHARD_CHARACTERS", 200)
    assert score_answers(*given) == whole


@given(st.integers(2, 30), st.integers(0, 99))
def test_the_nearest_others_are_those_of_a_full_sort(count, seed):
    vectors, wanted = random_vectors(count, seed), min(5, count - 1)
    expected = np.sort(vectors @ vectors.T)[:, ::-1][:, 1 : wanted + 1]
    rows, cosines = nearest_others(vectors, wanted)
    assert cosines == pytest.approx(expected, abs=1e-5)
    assert np.einsum("id,ijd->ij", vectors, vectors[rows]) == pytest.approx(expected, abs=1e-5)


def test_searching_only_the_nearest_cells_finds_nearly_all_neighbours():
    vectors = random_vectors(15_000, width=12)
    exact, quick = (nearest_others(vectors, 5, exact_rows)[0] for exact_rows in (len(vectors), 0))
    assert (exact == quick).mean() > 0.98


def test_a_slip_is_told_from_a_new_word_and_from_another_ending():
    speller = Speller()
    speller.learn(["Transport", "transport", "canal"])
    slips, sound = ["trnasport", "transpot", "transpoort", "trantport"], ["transpors", "barges", "cannal"]
    assert speller.misspelt(slips + sound) == [True] * 4 + [False] * 3
