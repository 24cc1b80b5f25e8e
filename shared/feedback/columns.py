"""Giving each column of an export its role, and each question its place in the consultation."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from shared.errors import BadInput
from shared.feedback.model import DAMAGED, Column, Metadata, Question, QuestionType, Role, fold, split_choices
from shared.feedback.profiles import Profile
from shared.feedback.question_types import (
    MOST_CHOICES,
    SEPARATORS,
    find_separator,
    infer_type,
    is_follow_up,
)
from shared.feedback.roles import PERSONAL, metadata_role

REPEATABLE = (Metadata.NAME, Metadata.CONTACT, Metadata.TRANSLATION, Metadata.IGNORE)


def infer_columns(
    headers: Mapping[str, str], profiles: Mapping[str, Profile], known: Sequence[Question], last: Sequence[Column] = ()
) -> list[Column]:
    """A known question stays one, and keeps a type that was inferred from more answers than this export has.

    A column that was found to be personal in the `last` import stays so, whatever it holds now.
    """
    personal = {column.key: column.role for column in last if column.role in PERSONAL and not column.chosen}
    earlier = {question.key: question for question in known}
    columns: list[Column] = []
    parent = None
    for key, header in headers.items():
        profile = profiles[key]
        role: Role | None = None if key in earlier else personal.get(key) or metadata_role(header, profile)
        if role is None:
            question = earlier.get(key)
            role = question.type if question and question.evidence > profile.answers else infer_type(header, profile)
        column = Column(key=key, header=header or f"Column {len(columns) + 1}", role=role)
        if isinstance(role, QuestionType):
            if role == QuestionType.FREE_TEXT and is_follow_up(header):
                column.parent = parent
            else:
                parent = key
        columns.append(column)
    return columns


def apply_overrides(
    inferred: Sequence[Column], overrides: Sequence[Column], files: Sequence[list[str]]
) -> list[Column]:
    """`files` has the column keys of each file. In a file, only one column can hold each kind of metadata."""
    chosen = {column.key: column for column in overrides}
    columns = {column.key: chosen.get(column.key, column).model_copy() for column in inferred}
    for keys in files:
        taken: set[Role] = set()
        for column in sorted((columns[key] for key in keys), key=lambda column: not column.chosen):
            if isinstance(column.role, Metadata) and column.role not in REPEATABLE and column.role in taken:
                if column.chosen:
                    raise BadInput(f"Only one column can have the role {column.role}.")
                column.role = Metadata.IGNORE
            taken.add(column.role)
    asked = {key for key, column in columns.items() if isinstance(column.role, QuestionType)}
    first_text = next((key for key, column in columns.items() if column.role == QuestionType.FREE_TEXT), None)
    for column in columns.values():
        if column.role == Metadata.TRANSLATION:
            column.parent = column.parent if column.parent in asked else first_text
        elif column.key not in asked or column.parent not in asked - {column.key}:
            column.parent = None
    return list(columns.values())


def place_questions(
    columns: Sequence[Column], profiles: Mapping[str, Profile], known: Sequence[Question]
) -> dict[str, Question]:
    """This export's questions by key. A known question keeps its order, and a new one comes last."""
    earlier = {question.key: question for question in known}
    last = max((int(question.order) for question in known), default=0)
    questions = {}
    for column in columns:
        if not isinstance(column.role, QuestionType):
            continue
        profile, before = profiles[column.key], earlier.get(column.key)
        if not before:
            last += 1
        question = Question(
            key=column.key,
            order=before.order if before else f"{last:03}",
            header=column.header,
            type=column.role,
            parent=column.parent,
            evidence=max(profile.answers, before.evidence if before else 0),
        )
        if column.role == QuestionType.MULTIPLE_CHOICE:
            question.separator = (before and before.separator) or find_separator(column.header, profile)
            question.separator = question.separator or _commonest_separator(profile)
        if column.role.closed:
            distinct = {fold(part) for value in profile.values for part in split_choices(value, question.separator)}
            # Every index document lists all of its question's choices.
            if len(distinct) > MOST_CHOICES:
                raise BadInput(f"“{column.header}” has over {MOST_CHOICES} different answers; make it FREE_TEXT.")
        questions[column.key] = question
    return questions


def list_choices(values: Counter[str], separator: str) -> list[str]:
    """Each choice in its commonest spelling, with numbers in their natural order."""
    spellings: Counter[str] = Counter()
    for value, count in values.items():
        if value not in DAMAGED:
            for part in split_choices(value, separator):
                spellings[" ".join(part.split())] += count
    usual = {fold(text): text for text in sorted(spellings, key=lambda text: (spellings[text], text.istitle(), text))}
    return [usual[key] for key in sorted(usual, key=_natural)]


def _natural(text: str) -> tuple[float, str]:
    number = re.match(r"-?\d{1,9}(\.\d+)?", text)
    return float(number[0]) if number else float("inf"), text


def _commonest_separator(profile: Profile) -> str:
    return next((mark for mark in SEPARATORS if any(mark in value for value in profile.values)), SEPARATORS[0])
