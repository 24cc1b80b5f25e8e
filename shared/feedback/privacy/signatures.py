"""Finding a name that is not known, from where it stands: under a letter, in an introduction or in a letterhead."""

import re
from collections.abc import Iterator
from statistics import mean

from shared.feedback.privacy.spans import Span, after, before
from shared.feedback.privacy.words import (
    CAPITAL,
    OFFICE,
    ORGANISATION,
    PERSON,
    UNACCENTED,
    is_function_word,
    is_given_name,
    is_like_a_person,
    is_ordinary,
    plain,
)
from shared.text.salutations import CLOSINGS

# These also occur within sentences, so they count only at the start of one.
FAREWELLS = (
    r"(?:many )?thank(?:s| you)(?: (?:very much|again|in advance|for [a-z ]{3,50}?(?=[,.!\n])))?|regards|sincerely"
    r"|respectfully|yours|(?:all the )?best|cheers|greetings|warmly|cordially|signed|br|(?:vielen )?dank|danke"
    r"|gru(?:ß|ss)e?|[lv]g|merci(?: beaucoup| d'avance)?|amicalement|salutations|(?:muchas )?gracias|saludos|grazie"
    r"|saluti|in fede|obrigad[oa]|saudações|bedankt|groet\w{0,3}|dziękuję|děkuji|ďakujem|s úctou|hvala|lp|pozdrav"
    r"|tack|tak|hilsen|venligst|vänligen|hälsningar|kiitos|yt|aitäh|tänan|paldies|ar cieņu|ačiū|su pagarba|köszönöm"
    r"|üdv|mulțumesc|cu respect|grazzi|go raibh maith agat|ευχαριστώ|με τιμή|φιλικά|благодаря|поздрави"
    r"|in solidarity|le dea-mhéin|beir bua|patiesā cieņā|austusega|\w{0,9} linkėjimai|\w{0,9} pozdrowienia"
    r"|с най-добри пожелания|(?:με )?\w{0,9} χαιρετισμούς|inselli għalik"
)
INTRODUCTIONS = (
    r"my name(?: is|'s)|mein name ist|ich hei(?:ß|ss)e|je m'appelle|mon nom est|je soussignée?|me llamo|mi nombre es"
    r"|mi chiamo|il mio nome è|sottoscritt[oa]|mijn naam is|ik heet|nazywam się|mam na imię|meu nome é|chamo-me"
    r"|me chamo|mă numesc|numele meu (?:este|e)|jmenuji se|(?:mé|moje) jméno je|volám sa|moje meno je|zovem se"
    r"|moje ime je|ime mi je|a nevem|jag heter|mitt namn är|jeg hedder|mit navn er|nimeni on|minu nimi on|mani sauc"
    r"|mans vārds ir|mano vardas(?: yra)?|jisimni|ονομάζομαι|λέγομαι|με λένε|казвам се|името ми е"
)
# What follows these is as often a nationality or a trade.
I_AM = (
    r"i am|i'm|ich bin|(?:i|ich|ik|io|yo|eu|ja|moi)(?=,)|je suis|soy|sono|sou|ik ben|jestem|jsem|som|sem|ja sam|sunt"
    r"|jag är|jeg er|olen|esmu|esu|jiena?|is mise|είμαι|аз съм|this is"
)
BYLINES = (
    r"(?:prepared|written|submitted|drafted|signed) by|by|(?:author|aut(?:eu|o)r|verfasser|[ck]onta[ck]?t)\w{0,8}"
    r"(?: person)?|ansprechpartner(?:in)?|absender|(?:from|von|van|name|nom|nombre|nome|naam)(?= ?:)"
)
CUE = re.compile(
    rf"(?<!\w)(?=\w)(?:(?P<closing>{CLOSINGS})|(?P<introduction>{INTRODUCTIONS})|(?P<farewell>{FAREWELLS})|(?P<i_am>{I_AM})"
    rf"|(?P<byline>{BYLINES}))(?!\w)(?P<gap>[\s,.!:;/–—-]{{1,12}})".translate(UNACCENTED)
)
NAME = re.compile(PERSON)
LOWER_CASE_NAME = re.compile(r"(\w{2,20})(?: \w{2,30})?(?=[.\s]{0,9}\Z)")
TYPED_NAME = re.compile(r"([\w.]{2,20}?)(?: (?!and )[\w'-]{1,30}){0,2}?(?=,|\.(?!\w| [a-z])| and |\n|\Z)")
LOWER_CASE_SURNAME = re.compile(r" [a-z]{3,20}(?=[,\r\n]|\Z)")
QUOTES = '"”“»«’‘'
FULL_STOP = rf"[.!?…;][{QUOTES})]{{0,2}}"
ABBREVIATION = re.compile(r"\b(?:\w|St|Sen|Rep|Gov|Dr|Mr?s?|Prof|vs|cf)\.$")
NEW_START = re.compile(
    rf"(?:(?P<stop>{FULL_STOP}[ \t]|\n|(?<=[a-z]{{2}})(?:[.!?](?=[{CAPITAL}][a-z]+ )|(?= ?[–—-])))\s{{0,9}}"
    rf"(?P<dash>[–—~/-]{{1,3}}\s{{0,3}})?|\A)(?=[{CAPITAL}])"
)
SENTENCE_START = re.compile(rf"(?:^|[.!?;:)\]\n,{QUOTES}-])\s*$")
# Hungarian and Irish put the name before the words that introduce it.
NAMED_FIRST = re.compile(rf"(?<!\w)({PERSON}) (?:vagyok|is ainm dom)\b")
# A few words and a comma stand for any closing, unless they begin a list of names.
AFTER_A_PHRASE = re.compile(
    rf"(?:{FULL_STOP} |\n| {{2}})\w{{1,20}}(?: [^\W\d{CAPITAL}]{{1,20}}){{0,3}},\s{{1,4}}({PERSON})\s*\Z"
)
WHO = re.compile(r"\b(?:who|wer|qui|quién|chi|wie|kto)\b[^.!?]{0,80}\?$", re.I)
CONTACT = re.compile(r"\[(?:e-mail|phone)]")
# The rest of a signature's line, and the short lines below it.
BLOCK = re.compile(r"[^\n]{0,120}(?=\n|\Z)(?:\s{1,4}[^\n]{1,70}(?=\n|\Z)){0,5}")
SENTENCE = re.compile(r"(?:\S+ ){4}.*\w{4}[.!?]+[\"”»)]?\s*$")
# A postcode, or a house number at either end of a street's name.
ADDRESS = re.compile(
    rf"\b\d{{5}}\b|\b\d{{4}} ?[{CAPITAL}]|\b\d{{2,4}}[ -]\d{{2,3}} [{CAPITAL}]|\b[A-Z]{{1,2}}\d\w? \d[A-Z]{{2}}\b"
    rf"|^\d{{1,5}}\w?,? (?:[{CAPITAL}]\S* [{CAPITAL}]|rue|avenue|place)|^\D{{4,40}} \d{{1,3}}(?:[a-zA-Z]|/\d+)?[.,]?$"
)
NOT_AN_ADDRESS = re.compile(r"\[|://|\b(?:page|ref|docket|regist|annex|figure|table)", re.I)
# A signature with no closing is looked for this near the end, and a letterhead this near the start.
EDGE = 350


def find_signatures(text: str) -> Iterator[Span]:
    """Names, and the address lines below them. Contact details must be masked already."""
    for cue in CUE.finditer(plain(text)):
        if name := _name_after(cue, text):
            surname = LOWER_CASE_SURNAME.match(text, name.end()) if cue["closing"] and " " not in name[0] else None
            yield Span(name.start(), (surname or name).end())
            if not (cue["introduction"] or cue["i_am"]):
                yield from _addresses(text, name.end())
    yield from (Span(*found.span(1)) for found in NAMED_FIRST.finditer(text, 0, EDGE) if is_like_a_person(found[1]))
    last = AFTER_A_PHRASE.search(text, max(0, len(text) - EDGE))
    if last and is_like_a_person(last[1]) and not OFFICE.match(last[1]):
        yield Span(*last.span(1))
    places = {0, max(0, len(text) - EDGE), *(max(0, mark.start() - EDGE // 2) for mark in CONTACT.finditer(text))}
    starts = {found.end(): found for at in places for found in NEW_START.finditer(text, at, at + EDGE)}
    for start, found in starts.items():
        name = NAME.match(text, start)
        if name and not _is_a_cue(name[0]) and (_ends_a_letter(found, name) or _heads_an_address(name)):
            yield Span(*name.span())
            yield from _addresses(text, name.end())


def _is_a_cue(name: str) -> bool:
    return any(cue["closing"] or cue["farewell"] for cue in CUE.finditer(f"{plain(name)}\n"))


def _name_after(cue: re.Match[str], text: str) -> re.Match[str] | None:
    name = NAME.match(text, cue.end())
    if not name and cue["introduction"] and cue["gap"] == " ":
        name = TYPED_NAME.match(text, cue.end())
        whole = name and " " in name[0] and not any(map(is_ordinary, name[0].split()[:1]))
        return name if name and (whole or is_given_name(name[1])) and not is_function_word(name[1]) else None
    if not name:
        name = LOWER_CASE_NAME.match(text, cue.end()) if cue["closing"] or cue["farewell"] else None
        return name if name and is_given_name(name[1]) and not is_ordinary(name[1]) else None
    first, rest = name[0].split()[0], after(text, name.end())
    if cue["introduction"]:
        return None if "." in cue["gap"] else name
    # "This is X's legacy" and "Thank you, X!" speak of someone else.
    other = re.search("['’]s$", name[0]) or (cue["farewell"] and cue["gap"] == ", " and re.match("!|, for ", rest))
    if other or OFFICE.match(first) or ORGANISATION.search(" ".join(name[0].split()[:2])):
        return None
    person = is_like_a_person(name[0])
    if not cue["closing"] and not SENTENCE_START.search(before(text, cue.start())):
        return None
    if cue["i_am"]:
        return name if person and cue["gap"] in (" ", ", ") else None
    if cue["byline"]:
        labelled = ":" in cue["gap"] and (person or _may_be_a_person(name))
        return name if labelled or (person and _is_caption(rest) and "." not in cue["gap"]) else None
    given = is_given_name(first)
    if is_function_word(first) and not (given or person):
        return None
    if cue["closing"] and (person or (given and not is_ordinary(first))):
        return name
    ends_line = re.match(r"[ .\t]*(?:[\r\n]|$)", rest)
    if cue["closing"] or "\n" in cue["gap"]:
        known = (
            _ordinary_share(name) < 1 if cue["closing"] or "," in cue["gap"] else ends_line and _may_be_a_person(name)
        )
        return name if _is_caption(rest) and (person or given or known) else None
    unknown = ends_line and "." not in cue["gap"] and _may_be_a_person(name)
    return name if unknown or (person and _is_caption(rest)) or (given and ends_line) else None


def _may_be_a_person(name: re.Match[str]) -> bool:
    return " " in name[0] and not ORGANISATION.search(name[0]) and _ordinary_share(name) < 0.5


def _is_caption(rest: str) -> bool:
    """Whether the rest of a name's line is at most a town or a post, and no sentence that goes on."""
    line = rest.partition("\n")[0].strip()
    goes_on = re.match(r"(?:, )?(?!from |aus |uit |on behalf)([^\W\d_]+)", line)
    continued = goes_on and goes_on[1].islower() and (line[0] != "," or is_function_word(goes_on[1]))
    if line.startswith((":", "?", '"', "”", "»")) or (continued and (len(line) > 50 or re.search(r"[.!?:]", line))):
        return False
    return not SENTENCE.match(line)


def _ordinary_share(name: re.Match[str]) -> float:
    """A heading or a slogan is made of words that a dictionary has, or that the text has in lower case."""
    near = name.string[max(0, name.start() - 5000) : name.start()]
    return mean(is_ordinary(word) or f" {word.lower()} " in near for word in name[0].split() if not word.islower())


def _ends_a_letter(start: re.Match[str], name: re.Match[str]) -> bool:
    """The less a name looks like one, the more it must stand apart."""
    text, person = name.string, is_like_a_person(name[0])
    if not start.start() or len(text) - name.start() > EDGE or OFFICE.match(name[0]):
        return False
    above, below = before(text, start.start() + len(start["stop"])).rstrip(), text[name.end() :]
    dash, on_a_line, last = (start["dash"] or "").strip(), "\n" in start[0], not below.strip()
    in_a_list = above.endswith(":") or (dash and above.rpartition("\n")[2].startswith(dash))
    quoted = dash not in ("", "--") and above.endswith(tuple(QUOTES))
    answers = not (dash or on_a_line) and WHO.search(above)
    if in_a_list or quoted or answers or (ABBREVIATION.search(above) and not on_a_line):
        return False
    if not _is_caption(below) or any(map(SENTENCE.match, below.split("\n"))):
        return False
    if not start["stop"]:
        # After a capitalised word, a dash is more often part of an organisation's name.
        return last and person and above.rpartition(" ")[2].islower()
    if person:
        return bool(dash) or on_a_line or not all(map(is_ordinary, name[0].split()))
    if ORGANISATION.search(name[0]):
        return False
    if " " not in name[0]:
        return last and (dash == "--" or (is_given_name(name[0]) and (bool(dash) or not is_ordinary(name[0]))))
    if not re.search(rf"(?:,|{FULL_STOP})$", above) or name[0].isupper():
        return False
    if (last and on_a_line) or any(_addresses(text, name.end())):
        return _ordinary_share(name) < 1
    described = name[0].count(" ") == 1 and re.match(r",| ?[/(|]|\r?\n", below) and not below.rstrip().endswith(".")
    return bool(last or described) and _may_be_a_person(name)


def _heads_an_address(name: re.Match[str]) -> bool:
    """A letter's addressee stands above an address too, but with an office."""
    block = BLOCK.match(name.string, name.end())
    if not block or not _is_caption(block[0]):
        return False
    if not is_like_a_person(name[0]):
        heads = not name.start() and CONTACT.search(block[0]) and any(_addresses(name.string, name.end()))
        return bool(heads or re.match(r"[ ,<(|]+\[e-mail]", block[0])) and _may_be_a_person(name)
    if CONTACT.search(block[0]) and not any(SENTENCE.match(line) for line in block[0].partition("[")[0].split("\n")):
        return True
    addressed = OFFICE.search(before(name.string, name.start())[-30:] + name[0] + block[0])
    return name.start() < EDGE and not addressed and any(_addresses(name.string, name.end()))


def _addresses(text: str, place: int) -> Iterator[Span]:
    block = BLOCK.match(text, place)
    for line in re.finditer(r"[^\s,|][^\r\n]*(?<!\s)", block[0] if block else ""):
        if SENTENCE.match(line[0]) and not line[0].istitle():
            return
        if ADDRESS.search(line[0]) and not NOT_AN_ADDRESS.search(line[0]):
            yield Span(place + line.start(), place + line.end(), "[contact]")
