"""Telling the four types of question apart, and follow-ups from questions that stand alone."""

import re
from collections import Counter

from shared.feedback.model import COMMA_AND_CAPITAL, QuestionType, fold, split_choices
from shared.feedback.profiles import Profile
from shared.sequences import is_ranking

MOST_CHOICES = 300
LONGEST_CHOICE = 500
# Where most answers are this long and no usual choice stands beside them, they are letters.
LETTER_WORDS = 14
SEPARATORS = (";", "|", "\n", COMMA_AND_CAPITAL, ",")

FILE_NAME = re.compile(r'\.(pdf|docx?|odt|rtf|txt|csv|xlsx?|ods|pptx?|odp|zip|jpe?g|png|gif|html?|msg)("|$)', re.I)
ASKS_FOR_FILE = re.compile(r"\b(upload|attach)", re.I)
ASKS_FOR_TEXT = re.compile(
    r"\b(specify|explain|describe|elaborate|comments?|remarks?|suggestions?|why|feedback|text|own words|anything else"
    r"|erläutern|begründen|kommentare?|anmerkungen|warum|précise[rz]|explique[rz]|commentaires?|pourquoi"
    r"|especifique|comentarios?|specificare|commenti|toelichten|opmerkingen)\b",
    re.I,
)
ONLY_ASKS_FOR_TEXT = re.compile(
    r"((any|other|further|additional|your|free) ){0,2}(comments?|remarks?|notes?|feedback|text)\W*", re.I
)
ASKS_FOR_SEVERAL = re.compile(r"all that apply|multiple (answers|choices?)|(select|choose|tick) up to|mehrfach", re.I)
SENTENCE_END = re.compile(r"[\w)][.!?。]\W{0,3}$")
USUAL_CHOICE = re.compile(
    r"(yes|no|maybe|true|false|other|none|n/a|neutral|no opinion|not sure|unsure|undecided|(i )?(do not|don.t) know"
    r"|not applicable|never|rarely|sometimes|often|always|low|medium|high|ja|nein|oui|non|sí|sì|nee"
    r"|((strongly|somewhat|rather|fully|partly|very|not|tend to) )*((dis)?agree|(un)?important|(dis)?satisfied"
    r"|support|oppose|good|bad|poor|(un)?likely|much)|neither \w+ nor \w+"
    r"|-?\d{1,3}([.,]\d+)?( ?/ ?\d+)?|\d{1,2} ?[-–=:] .{1,40})"
)
FOLLOW_UP = re.compile(
    r"\W*(q?\d[\w.]*\W+)?(if\b[^,:]{0,60}[,:] ?|(if )?others?\W+|sonstiges\W+|autres?\W+|otros?\W+|altro\W+)?"
    r"(please,? |bitte |veuillez |por favor,? )?"
    r"(specify|explain|elaborate|justify|why|give (details|reasons)|erläutern|begründen|angeben|warum|précise[rz]"
    r"|explique[rz]|pourquoi|especifique|explique|specificare|toelichten)\b(?P<rest>.*)",
    re.I,
)
POINTS_BACK = re.compile(
    r"\b(question above|(above|previous|preceding) (question|answer)"
    r"|(for|explain|specify|justify) your (answer|choice))"
    r"|^\W*(if (yes|no|so|not|other)\b|others?\W*$)",
    re.I,
)
# "Please specify the applications" leans on its parent. "Please explain how the tax affects you" does not.
LONGEST_FOLLOW_UP_WORDS = 4


def is_follow_up(header: str) -> bool:
    found = FOLLOW_UP.fullmatch(header)
    rest = re.findall(r"\w+", re.sub(r"\(.*\)", "", found["rest"])) if found else []
    longest = 1 if re.match(r"\W*(why|warum|pourquoi)", header, re.I) else LONGEST_FOLLOW_UP_WORDS
    return bool(POINTS_BACK.search(header) or (found and len(rest) <= longest))


def infer_type(header: str, profile: Profile) -> QuestionType:
    if not profile.answers:
        return QuestionType.FILE_UPLOAD if ASKS_FOR_FILE.search(header) else QuestionType.FREE_TEXT
    if profile.share(_names_files) >= (0.5 if ASKS_FOR_FILE.search(header) else 0.8) or (
        ASKS_FOR_FILE.search(header)
        and profile.share(lambda value: value == "[]" or _names_files(value) or _is_link(value)) >= 0.8
    ):
        return QuestionType.FILE_UPLOAD
    if ONLY_ASKS_FOR_TEXT.fullmatch(header):
        return QuestionType.FREE_TEXT
    if find_separator(header, profile):
        return QuestionType.MULTIPLE_CHOICE
    return QuestionType.SINGLE_CHOICE if _are_choices(header, _folded(profile.values)) else QuestionType.FREE_TEXT


def find_separator(header: str, profile: Profile) -> str:
    """What joins several choices in one cell; empty where nothing does."""
    if len(profile.values) > MOST_CHOICES and profile.share(SENTENCE_END.search) > 0.2:
        return ""
    if is_ranking(split_choices(value, SEPARATORS[0]) for value in profile.values):
        return SEPARATORS[0]
    for separator in SEPARATORS:
        parts: Counter[str] = Counter()
        combinations: Counter[str] = Counter()
        joined = 0
        for chosen, count in _combinations(profile, separator).items():
            joined += count * (len(chosen) > 1)
            for part in chosen:
                parts[part] += count
                combinations[part] += 1
        if joined < 0.02 * profile.values.total():
            continue
        # Choices come back in other company. The halves of "Yes, for some products" do not.
        mixing = sum(count > 1 for count in combinations.values()) / max(1, len(combinations))
        needed = 0.0 if ASKS_FOR_SEVERAL.search(header) else 0.7 if "," in separator else 0.3
        if parts and mixing >= needed and (_are_choices(header, parts) or (not needed and len(parts) <= 30)):
            return separator
    return ""


def _is_link(value: str) -> bool:
    return all(part.startswith("http") for part in value.split())


def _names_files(value: str) -> bool:
    found = FILE_NAME.search(value)
    if not found or (value.startswith("http") and found[1].lower().startswith("htm")):
        return False
    return (value.startswith("[") or "\n" not in value) and not re.search(r"\shttps?://", value)


def _combinations(profile: Profile, separator: str) -> Counter[frozenset[str]]:
    found: Counter[frozenset[str]] = Counter()
    for value, count in profile.values.items():
        found[frozenset(map(fold, split_choices(value, separator)))] += count
    return found


def _folded(values: Counter[str]) -> Counter[str]:
    folded: Counter[str] = Counter()
    for value, count in values.items():
        folded[fold(value)] += count
    return folded


def _are_choices(header: str, values: Counter[str]) -> bool:
    if len(values) > MOST_CHOICES or any(len(value) > LONGEST_CHOICE for value in values):
        return False
    usual = sum(bool(USUAL_CHOICE.fullmatch(value)) for value in values)
    asks_for_text = ASKS_FOR_TEXT.search(header)
    if usual == len(values):
        return not (asks_for_text and set(values) <= {"no", "none", "n/a"})
    # Form letters repeat as choices do, but they are written as sentences.
    answers = values.total()
    written = sum(count for value, count in values.items() if len(value) > 20 and SENTENCE_END.search(value))
    if not usual:
        written = max(written, sum(count for value, count in values.items() if value.count(" ") >= LETTER_WORDS))
    if written > answers / 2 or (written and asks_for_text):
        return False
    once = sum(count == 1 for count in values.values())
    if once <= answers * (0.02 if asks_for_text else 0.2) and (len(values) <= 30 or once <= len(values) / 2):
        return not asks_for_text or all(value.count(" ") < 8 for value in values)
    # Too few answers for choices to repeat much.
    few = answers <= 30 and not asks_for_text and not written
    short = all(value.count(" ") < 4 for value in values)
    return few and ((usual > 0 and (short or once < len(values))) or (short and once <= answers / 2))
