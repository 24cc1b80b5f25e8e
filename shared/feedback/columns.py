"""Giving each column of an export its role, and each question its place in the consultation."""

from collections.abc import Mapping, Sequence

from shared.errors import BadInput
from shared.feedback.choices import find_whole, name_matrices
from shared.feedback.model import Column, Metadata, Question, QuestionType, Role, fold
from shared.feedback.profiles import Profile
from shared.feedback.question_types import MOST_CHOICES, SEPARATORS, find_separator, infer_type, is_follow_up
from shared.feedback.roles import PERSONAL, metadata_role
from shared.feedback.sources.source import Declared

# A questionnaire that branches asks citizens and organisations about privacy in a column each.
REPEATABLE = (Metadata.NAME, Metadata.CONTACT, Metadata.PRIVACY, Metadata.TRANSLATION, Metadata.IGNORE)
UNDECLARED = Declared()


def infer_columns(
    headers: Mapping[str, str],
    profiles: Mapping[str, Profile],
    known: Sequence[Question],
    last: Sequence[Column] = (),
    declared: Mapping[str, Declared] = {},
) -> list[Column]:
    """A known question stays one, unless its source says otherwise.

    A column that was found to be personal in the `last` import stays so, whatever it holds now.
    """
    personal = {column.key: column.role for column in last if column.role in PERSONAL and not column.chosen}
    earlier = {question.key: question for question in known}
    keys = list(headers)
    columns: list[Column] = []
    parent = None
    for key, header in headers.items():
        profile, given = profiles[key], declared.get(key, UNDECLARED)
        role: Role | None = given.role if isinstance(given.role, Metadata) else None
        if not role and key not in earlier:
            role = personal.get(key) or metadata_role(header, profile, asked=given.role is not None)
        column = Column(
            key=key,
            header=header or f"Column {len(columns) + 1}",
            role=role or _question_type(header, profile, given, earlier.get(key)),
        )
        if given.parent is not None:
            column.parent = keys[given.parent]
        elif column.role == QuestionType.FREE_TEXT and is_follow_up(header):
            column.parent = parent
        if isinstance(column.role, QuestionType) and not (
            column.role == QuestionType.FREE_TEXT and is_follow_up(header)
        ):
            parent = key
        columns.append(column)
    return columns


def _question_type(header: str, profile: Profile, given: Declared, known: Question | None) -> Role:
    """A type that was inferred from more answers than this export has is kept."""
    if len(given.choices) > MOST_CHOICES:
        return QuestionType.FREE_TEXT
    if given.role and (given.listed or not known or known.type != QuestionType.MULTIPLE_CHOICE):
        return given.role
    return known.type if known and (known.listed or known.evidence > profile.answers) else infer_type(header, profile)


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
    columns: Sequence[Column],
    profiles: Mapping[str, Profile],
    known: Sequence[Question],
    declared: Mapping[str, Declared],
) -> dict[str, Question]:
    """This export's questions by key. A known question keeps its order, and a new one comes last."""
    earlier = {question.key: question for question in known}
    last = max((int(question.order) for question in known), default=0)
    questions = {}
    for column in columns:
        if not isinstance(column.role, QuestionType):
            continue
        profile, before, given = profiles[column.key], earlier.get(column.key), declared.get(column.key, UNDECLARED)
        if not before:
            last += 1
        questions[column.key] = question = Question(
            key=column.key,
            order=given.order or (before.order if before else f"{last:03}"),
            header=column.header,
            type=column.role,
            parent=column.parent,
            matrix=given.matrix or (before.matrix if before else None),
            evidence=max(profile.answers, before.evidence if before else 0),
        )
        if column.role.closed:
            _settle_choices(question, profile, given, before)
    name_matrices(list(questions.values()))
    return questions


def _settle_choices(question: Question, profile: Profile, given: Declared, before: Question | None) -> None:
    listed = given.choices if given.listed else before.choices[: before.listed] if before else []
    question.choices = list({fold(choice): choice for choice in listed if choice}.values())
    question.listed = len(question.choices)
    if question.type == QuestionType.MULTIPLE_CHOICE:
        separator = (before and before.separator) or given.separator or find_separator(question.header, profile)
        question.separator = separator or _commonest_separator(profile)
        # A later export may be too small to show what an earlier one did.
        fewer = before and before.evidence > profile.answers and not given.choices
        whole = (
            before.whole
            if before and fewer
            else find_whole(profile.values, question.separator, given.choices or listed)
        )
        question.whole = find_whole(
            [], question.separator, [*whole, *(before.whole if before and given.choices else ())]
        )
    # Every index document lists all of its question's choices.
    if len({fold(part) for value in profile.values for part in question.split(value)}) > MOST_CHOICES:
        raise BadInput(f"“{question.header}” has over {MOST_CHOICES} different answers; make it FREE_TEXT.")


def _commonest_separator(profile: Profile) -> str:
    return next((mark for mark in SEPARATORS if any(mark in value for value in profile.values)), SEPARATORS[0])
