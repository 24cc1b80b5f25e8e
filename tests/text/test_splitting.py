from hypothesis import given
from hypothesis import strategies as st

from shared.text.recent import Recent
from shared.text.sentences import sentences, split_by_bytes

TEXTS = st.lists(
    st.sampled_from(["Word", " ", ". ", "?\n", "é", "語。", "🙂", "e.g. ", '"', "\n\n"]), max_size=200
).map("".join)


@given(TEXTS | st.text())
def test_sentences_join_to_the_text_again(text):
    assert "".join(sentences(text)) == text


@given(TEXTS, st.integers(4, 80))
def test_pieces_fit_the_limit_and_lose_only_white_space(text, limit):
    pieces = split_by_bytes(text, limit)
    assert all(piece.strip() and len(piece.encode()) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_cut_falls_at_the_end_of_a_sentence():
    text = "This is the first sentence here. This is the second sentence here."
    assert split_by_bytes(text, 50) == ["This is the first sentence here.", " This is the second sentence here."]


def test_a_recent_piece_is_not_worked_on_again():
    recent, worked = Recent(2), []

    def work(pieces):
        worked.extend(pieces)
        return map(str.upper, pieces)

    for pieces in "aba", "ac", "ab":
        assert recent.results(pieces, work) == {piece: piece.upper() for piece in pieces}
    assert worked == list("abcb")
