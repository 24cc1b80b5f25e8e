"""E-mail addresses, phone numbers and account numbers, which their shape or their label gives away."""

import re
from collections.abc import Iterator

from shared.feedback.privacy.spans import Span, after, before, replace
from shared.feedback.privacy.words import is_function_word, plain

LOCAL = r"(?<![\w.+%-])[\w.+%-]{1,64}(?:['’][\w.-]{1,40})?"
EMAIL = re.compile(rf"{LOCAL} ?(?:@|\[at\]|\(at\)) ?[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,6}}\.[^\W\d_]{{2,24}}")
AT = "at|ät|arroba|arobase|chiocciola|małpa|apenstaartje|kukac|zavináč|snabel-a"
DOT = "dot|punkt|punto|ponto|point|punt|kropka|piste|pont|tečka"
SPELT_AT = rf"(?: ?[(\[{{<] ?(?:{AT}|a|@) ?[)\]}}>] ?| ?[@＠]\s?| (?P<word>{AT}) )"
SPELT_DOT = rf"(?: ?[(\[{{<] ?(?:{DOT}|\.) ?[)\]}}>] ?| (?:{DOT}|\.) )"
SPELT_EMAIL = re.compile(
    rf"{LOCAL}(?:{SPELT_DOT}[\w-]{{1,40}}){{0,3}}{SPELT_AT}"
    rf"(?P<host>[\w-]{{1,63}}(?:(?:\.|-\n|{SPELT_DOT})[\w-]{{1,63}}){{0,4}}"
    rf"(?:(?:\.|{SPELT_DOT})(?!pdf|doc|odt)[a-z]{{2,6}}"
    rf"|\.\s(?-i:com|org|net|eu|info|biz|[a-z]{{2}}(?! [a-z])))(?![\w/]))",
    re.I,
)
MAY_HOLD_EMAIL = re.compile(rf"[@＠]|[(\[{{<] ?(?:{AT}|a) ?[)\]}}>]| (?:{AT}) [\w-]{{1,63}}(?:\.\w|{SPELT_DOT})")
MAIL_HOST = re.compile(r"\w{0,20}mail|gmx|outlook|yahoo|proton|posteo|icloud|web\.de", re.I)

MANY_DIGITS = re.compile(r"\d(?:\W{0,3}\d){5,}")
BETWEEN_NUMBERS = re.compile(r"((?:\d[ .-]?){8}\d)/(?=\+?(?:\d[ .-]?){9})")
GAP = r"[ \xa0\u2009\u202f.\u2010-\u2013-]"
PHONE_GAP = rf"(?:{GAP}|[()/])"
BRACKET = r"(?:\((?=[\d+ .-]{1,8}\)))?"
NUMBER = rf"\+?{BRACKET}\+?\d(?:{PHONE_GAP}{{0,3}}\d){{5,16}}"
PHONE = re.compile(
    rf"(?P<abroad>(?<![\w+]){BRACKET}(?:\+ ?\(?|(?<![/.,=-])(?<!\d )00 ?)[1-9](?:{PHONE_GAP}{{0,3}}\d){{7,14}}(?!\d))"
    rf"|(?<![\w/=+#%-])(?<!\d[.,:])(?:"
    rf"(?P<trunk>{BRACKET}0[ -]?[1-9](?:{PHONE_GAP}{{0,3}}\d){{6,10}}"
    rf"|(?:1{GAP})?{BRACKET}[2-9]\d\d\)?{GAP}?[2-9]\d\d{GAP}\d{{4}})"
    rf"|(?<!\d )(?:{BRACKET}[1-9]\d{{0,3}}(?:[-.]\d{{1,3}})?\)?(?:{GAP}\d{{2,7}}){{1,4}}|[2-9]\d{{7,10}})"
    rf")(?![/,.:-]?\d|\w)"
)
IBAN = re.compile(rf"(?<![^\W_])(?=([a-z]{{2}}{GAP}?\d{GAP}?\d(?:(?:{GAP}|\s){{0,2}}[a-z\d]){{11,30}}))", re.I | re.A)
# By the length of their IBANs.
IBAN_COUNTRIES = {
    **{15: "NO", 16: "BE", 18: "DK FI FO GL NL", 19: "MK SI", 20: "AT BA EE KZ LT LU XK", 21: "CH HR LI LV"},
    **{22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL", 24: "AD CZ ES MD PK RO SA SE SK TN", 25: "PT"},
    **{26: "IS TR", 27: "FR GR IT MC SM", 28: "AL AZ BY CY HU LB PL", 29: "BR EG QA UA", 30: "JO KW MU", 31: "MT"},
}
CARD = re.compile(rf"(?<![\w/=.-])[1-6]\d{{3}}({GAP}?)\d{{4,6}}\1\d{{4,5}}(?:\1\d{{1,4}}){{0,2}}(?!\w)")
# Labels are matched in plain text.
LINK = r"(?:[\s.:#°º()/-]|\b(?:number|numero|no|nr|n|is|ist|est|es|on|at|op|unter|au|al|me|us|mij|mich|moi)\b){0,12}"
LABELLED = re.compile(
    r"\b(?:(?P<phone>t[ei]l|tlf|tfno?|tele[fp]\w{2,14}|(?:cell)?phone|mob\w{0,12}|movil|telemovel|portable|handy\w{0,6}"
    r"|fax|gsm|cell\w{0,5}|call|reach(?= (?:me|us)\b)|my no"
    r"|ring|bel|whatsapp|sms|puh\w{0,10}|rufnummer|talr\w{0,4}|guthan|τηλ\w{0,6}|κινητο"
    r"|тел\w{0,4}|wa\.me|[tmf](?=[.:]))"
    r"|iban|rib|nib|acct|a/c|(?<!into )account|sort code"
    r"|(?:credit|debit) card|(?:bank|giro)?konto\w{0,7}|kto|blz|compte|cuenta"
    r"|cont[oau]l?(?: corrente)?|(?:bank)?rekening\w{0,6}|rachun\w{2}|konta|uc[e]?tu?|racuna?|tili(?:numero)?"
    r"|(?:bank)?szamla\w{0,6}|saskait\w{1,2}|konts|arveldusarve|kont|cuntas|bankgiro|plusgiro|λογαριασμ\w{1,2}|сметка)"
    rf"(?![^\W\d])(?: banca\w{{1,4}})?{LINK}"
    rf"(?P<number>(?(phone){NUMBER}|(?:[a-z]{{2}}\d\d ?)?[a-z]{{0,4}} ?\d(?:{PHONE_GAP}?(?:[a-z](?=\d))?\d){{5,30}}))"
)
REFERENCE = re.compile(
    r"(?:\b(?:is[bs]n|doi|pmid|celex|arxiv|iso|iec|en|din|etsi|ts|rfc|orcid|vat|ust|kvk|sire[nt]|(?-i:EIN)|id|no|nr|n|ares|ref\w{0,7}"
    r"|pp?|pages?|version|\w{0,20}regist\w{1,12}|agreement|grant|patent|docket|project|case|art\w{0,5})\b"
    r"(?:[ \xa0.:#°º\"-]|number|nummer|is|1[03]\b|(?-i:[A-Z]{2}\b)){0,8}|(?://|www\.|\b10\.\d{4,5}/)\S*|\w[()]|\d:)\Z",
    re.I,
)
YEAR = r"(?:19|20)\d\d"
DAY = r"[0-3]?\d"
DATE = re.compile(
    rf"{DAY}([./ -]) ?{DAY}\1 ?{YEAR}(?!\d)|{DAY}([./-]){DAY}\2\d\d(?: |$)|{YEAR}([./ -]?)[01]\d\3[0-3]\d(?: |$)"
    rf"|(?:\d{{1,2}}\D)?{YEAR}\D{{1,3}}(?:\d\d\D)?{YEAR}|[0-2]?\d\.[0-5]\d ?[–-] ?[0-2]?\d\.[0-5]\d$"
    rf"|[0-3]\d[01]\d{YEAR}$|(?:{YEAR}){{2}}$"
)
FIGURE = re.compile(r".*\D000\b|.*0000$|\d+\.\d+$|\d+(?:\.\d+)?[–-]\d+\.\d+$|\d{1,3}(?:\.\d{3})+[–-]")
THOUSANDS = re.compile(rf"\d{{1,3}}(?:{GAP}?\d{{3}})+|\d{{3,5}}[–-]\d{{3,5}}")
UNIT = r"[€$£%]|\b(?:eur\w{0,4}|usd|gbp|chf|pln|[sdn][eok]k|czk|huf|ron|bgn|kr|zł|kč|ft)\b"
COUNTED_BEFORE = re.compile(rf"(?:{UNIT}|\b(?:of|than|about|over|total|von|de|di|van)|[=~≈×*]) ?\Z", re.I)
COUNTED_AFTER = re.compile(rf"\s?(?:{UNIT})", re.I)


def mask_contacts(text: str) -> str:
    spans = [*_emails(text)]
    for start, end in _surroundings(MANY_DIGITS, text, text):
        stretch = BETWEEN_NUMBERS.sub(r"\1;", text[start:end])
        spans += [Span(start + first, start + last, mark) for first, last, mark in _numbers(stretch)]
    return replace(text, spans)


def _surroundings(clue: re.Pattern[str], searched: str, text: str) -> list[tuple[int, int]]:
    """The stretches around a clue, joined where they meet. The slower patterns read only these."""
    stretches: list[tuple[int, int]] = []
    for found in clue.finditer(searched):
        start = found.start() - len(before(text, found.start()))
        if stretches and start <= stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, found.end() + len(after(text, found.end()))))
    return stretches


def _emails(text: str) -> Iterator[Span]:
    for start, end in _surroundings(MAY_HOLD_EMAIL, text.replace("İ", "I").lower(), text):
        for found in *EMAIL.finditer(text[start:end]), *SPELT_EMAIL.finditer(text[start:end]):
            if found.re is EMAIL or found["word"] not in ("at", "At") or _is_address(found):
                yield Span(start + found.start(), start + found.end(), "[e-mail]")


def _is_address(found: re.Match[str]) -> bool:
    """False of "published at example.org" and "at this point in time"."""
    local = found.string[found.start() : found.start("word")]
    labelled = "mail" in before(found.string, found.start())[-20:].lower()
    if " point " in found["host"] or found["host"].startswith(("the ", "a ")):
        return False
    return bool(labelled or " " in found["host"] or re.search(r"\w\w[._]\w\w", local) or MAIL_HOST.match(found["host"]))


def _numbers(text: str) -> Iterator[Span]:
    """An account comes before a phone number that starts at the same place."""
    for found in IBAN.finditer(text):
        for end in re.finditer(r"\w\b", found[1]):
            number = re.sub(r"\W", "", found[1][: end.end()])
            if _is_iban(number):
                yield Span(found.start(), found.start() + end.end(), "[account]")
    for found in CARD.finditer(text):
        digits = re.sub(r"\D", "", found[0])
        if len(digits) < 20 and _is_card(digits) and not DATE.match(found[0]) and not _is_reference(found):
            yield Span(*found.span(), "[account]")
    for found in LABELLED.finditer(plain(text)):
        number = found["number"].lstrip()
        dated = DATE.match(number) and not number.isdigit()
        if not (dated or re.match(r"[a-z]+ ", number) or _is_amount(number, after(text, found.end()))):
            yield Span(found.end() - len(number), found.end(), "[phone]" if found["phone"] else "[account]")
    for found in PHONE.finditer(text):
        if _is_phone(found):
            yield Span(*found.span(), "[phone]")


def _is_iban(number: str) -> bool:
    """One text in 97 passes the check by chance, so the length has to be its country's too."""
    digits = "".join(str(int(sign, 36)) for sign in number[4:] + number[:4])
    return number[:2].upper() in IBAN_COUNTRIES.get(len(number), "").split() and int(digits) % 97 == 1


def _is_card(digits: str) -> bool:
    """Luhn's check."""
    return sum(sum(divmod(int(digit) * (1 + at % 2), 10)) for at, digit in enumerate(reversed(digits))) % 10 == 0


def _is_reference(found: re.Match[str]) -> bool:
    return bool(REFERENCE.search(before(found.string, found.start())))


def _is_amount(number: str, following: str) -> bool:
    return bool(
        COUNTED_AFTER.match(following) or re.fullmatch(rf"\+?[1-9]\d{{0,2}}(?:{GAP}\d{{3}})?(?:{GAP}000)+", number)
    )


def _is_phone(found: re.Match[str]) -> bool:
    """The less a number's shape says, the more its neighbours decide."""
    number, following = found[0], after(found.string, found.end())
    if found["abroad"]:
        return not _is_amount(number, following) and ("+" in number or not _is_reference(found))
    if DATE.match(number.lstrip("(")) or _is_reference(found) or re.fullmatch(r"\d{10,12}-\d\d", number):
        return False
    if found["trunk"]:
        return True
    if not 8 <= sum(map(str.isdigit, number)) <= 11 or FIGURE.match(number) or _is_amount(number, following):
        return False
    noun = re.match(r" ([^\W\d_]+)", following)
    counts = noun and noun[1].islower() and not is_function_word(noun[1])
    return not (THOUSANDS.fullmatch(number) and (counts or COUNTED_BEFORE.search(before(found.string, found.start()))))
