import random
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.text.campaigns.additions import is_original, letter_sentences, says_something
from shared.text.campaigns.blocks import find_blocks
from shared.text.campaigns.copies import find_copies
from shared.text.campaigns.shingles import shingle
from shared.text.terms import Wording


def prose(chance, count):
    return " ".join(f"w{chance.randrange(5000)}" for _ in range(count))


def groups_of(texts, size=10):
    """The groups of at least `size`, as sets of texts."""
    sent = Counter(texts)
    distinct = sorted(sent)
    found = find_copies(distinct, [sent[text] for text in distinct], size)
    groups = [{distinct[row] for row in rows} for rows in found]
    return sorted((group for group in groups if sum(sent[text] for text in group) >= size), key=len, reverse=True)


def copies(chance, letter, count):
    words = letter.split()
    kinds = [
        lambda: f"Dear Sir,\n{letter.upper()}\nKind regards, {prose(chance, 2)}",
        lambda: f"{prose(chance, chance.randint(10, 150))}. {letter}",
        lambda: " ".join(prose(chance, 1) if chance.random() < 0.08 else word for word in words),
        lambda: " ".join(words[: (cut := chance.randrange(len(words) // 2))] + words[cut + len(words) // 3 :]),
    ]
    return [kinds[number % 4]() for number in range(count)]


@given(st.lists(st.text("aAb1éÉя ,’\n", max_size=30), min_size=1, max_size=8), st.integers(1, 3))
def test_shingles_are_runs_of_words_in_any_case_and_punctuation(texts, width):
    words = [re.findall(r"\w+", text.lower()) for text in texts]
    runs = [{tuple(row[at : at + width]) for at in range(len(row) - width + 1)} for row in words]
    found = shingle(texts, np.ones(len(texts), np.int64), width, 1)
    held = found.shared.toarray().astype(int)
    assert found.sizes.tolist() == list(map(len, runs))
    assert (held @ held.T).tolist() == [[len(one & other) for other in runs] for one in runs]


@pytest.mark.parametrize("seed", range(5))
def test_every_kind_of_copy_joins_its_letter_and_a_shared_quotation_joins_no_letters(seed):
    chance = random.Random(seed)
    quotation = prose(chance, 70)
    large, small = (copies(chance, f"{prose(chance, 100)} {quotation}", count) for count in (200, 12))
    independent = [prose(chance, 120) for _ in range(200)]
    assert groups_of(large + small + independent) == [set(large), set(small)]


def test_two_letters_that_are_mostly_one_quotation_stay_two():
    chance = random.Random(1)
    quotation = prose(chance, 70)
    one, other = (
        [f"{letter} {number}" for number in range(12)] for letter in [f"{quotation} {prose(chance, 30)}" for _ in "ab"]
    )
    assert sorted(map(sorted, groups_of(one + other))) == sorted([sorted(one), sorted(other)])


def test_a_short_letter_is_found_signed_or_with_an_addition():
    chance, letter = random.Random(1), "Keep the night ferry running for the nurses of our island."
    signed = [f"Dear Minister, {letter}\nKind regards,\n{prose(chance, 3)}" for _ in range(4)]
    texts = [*[letter] * 3, *signed, *(f"{letter} {prose(chance, 20)}" for _ in range(3))]
    assert groups_of(texts) == [set(texts)]


def test_a_letter_says_more_than_the_question():
    question = "Should school uniforms be abandoned?"
    assert not is_original(
        Wording("I think that school uniforms should be abandoned in all public schools", "en"), question
    )
    assert is_original(Wording("School uniforms cost poor families too much, so please abandon them", "en"), question)


def test_people_who_paste_the_questions_and_answer_for_themselves_are_no_campaign():
    chance = random.Random(1)
    questions = [prose(chance, 40) for _ in range(5)]
    assert groups_of([" ".join(f"{asked} {prose(chance, 90)}" for asked in questions) for _ in range(40)]) == []


def test_saying_the_claim_again_is_no_campaign_but_a_slogan_is():
    chance, claim = random.Random(1), "we should abandon the use of school uniform because it is"
    slogan = "Stop the new road and save the old lime trees now!"
    echoes = [f"{claim} {prose(chance, chance.randint(5, 15))}" for _ in range(60)]
    assert groups_of([*echoes, *["I fully agree with this proposal."] * 50, *[slogan] * 10]) == [{slogan}]


def test_a_letter_with_no_spaces_is_found():
    letter = "市议会计划砍伐河边的老树以拓宽道路。这些树在夏天为整个街区降温，请撤回这个计划。"
    texts = [f"{letter}第{number}号" for number in range(10)]
    assert groups_of(texts) == [set(texts)]


@given(st.lists(st.text(max_size=20), max_size=5, unique=True))
def test_any_few_short_texts_make_no_group(texts):
    assert find_copies(texts, [1] * len(texts), 10) == []


def test_a_reworded_sentence_is_the_letters_and_a_new_one_the_senders():
    first, second = "Please withdraw the plan to fell the old lime trees.", " They cool the whole district in summer."
    sent = [[first, second], [first.replace("withdraw", "drop"), second], [first, " My mother planted one of them."]]
    assert letter_sentences(sent, [8, 1, 1]) == [[True, True], [True, True], [True, False]]


def test_words_that_the_letter_shown_lacks_are_an_addition_however_they_came():
    letter, shared = "Please keep the night ferry running for all the nurses who work late", " Wheelchairs need a ramp."
    sent = [[letter], [letter, shared], [f"{letter} and my own son has a nut allergy"]]
    assert letter_sentences(sent, [8, 7, 1]) == [[True], [True, False], [False]]


@pytest.mark.parametrize("sentence", ["Dearth of buses hurts us.", "To the contrary, prices will rise.", "Ban them."])
def test_a_short_view_is_an_addition(sentence):
    assert says_something(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "Thank you.",
        "My name is [name], and I live in Dover, Kent.",
        "Dear Sir or Madam,",
        "Kind regards,\n[name]",
        "Mit freundlichen Grüßen",
        "Ok",
    ],
)
def test_a_greeting_or_a_signature_is_no_addition(sentence):
    assert not says_something(sentence)


def camps(seed, count, questions, faithful):
    """Two camps whose members each follow their camp's line more or less closely."""
    chance = np.random.default_rng(seed)
    lines = chance.integers(1, 6, (2, questions))
    follows = chance.random((count, questions)) < chance.uniform(*faithful, (count, 1))
    answers = np.where(follows, lines[chance.integers(0, 2, count)], chance.integers(1, 6, (count, questions)))
    return answers.astype(np.int32)


@given(st.integers(0, 999), st.sampled_from([40, 3000]), st.sampled_from([2, 5, 12]), st.sampled_from([0.3, 0.7, 0.85]))
def test_camps_of_opinion_make_no_block(seed, count, questions, least):
    assert find_blocks(camps(seed, count, questions, (least, least + 0.07)), 10) == []


@pytest.mark.parametrize(("senders", "found"), [(9, False), (15, True), (5000, True)])
def test_a_copied_form_is_a_block(senders, found):
    answers = camps(1, 1000, 12, (0.3, 0.9))
    blocks = find_blocks(np.vstack([answers, np.tile(np.int32([1, 5, 2, 4] * 3), (senders, 1))]), 10)
    assert [block.rows for block in blocks] == [list(range(1000, 1000 + senders))] * found


@pytest.mark.parametrize(("senders", "changed"), [(40, 5), (100, 6), (1000, 20)])
def test_a_few_senders_who_change_an_answer_do_not_hide_the_form(senders, changed):
    forms = np.tile(np.int32([1, 5, 2, 4] * 3), (senders + changed, 1))
    forms[np.arange(changed), np.arange(changed) % 12] = 3
    assert [len(block.rows) for block in find_blocks(np.vstack([camps(1, 300, 12, (0, 0.5)), forms]), 10)] == [senders]


def test_ticking_one_column_throughout_is_a_block_only_in_great_numbers():
    def with_lines(*counts):
        lines = [np.full((count, 12), column, np.int32) for column, count in enumerate(counts, 1)]
        return [len(block.rows) for block in find_blocks(np.vstack([camps(1, 500, 12, (0, 0.1)), *lines]), 10)]

    assert (with_lines(45), with_lines(200, 2, 4)) == ([], [200])
