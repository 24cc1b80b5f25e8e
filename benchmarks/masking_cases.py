"""Seeded personal details, planted in real sentences. Names and numbers come from Faker and phonenumbers."""

import random
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import phonenumbers
from anyascii import anyascii
from faker import Faker

TEMPLATES = tomllib.loads(Path(__file__).with_name("masking-templates.toml").read_text("utf-8"))
# Faker has no Maltese names.
LOCALES = """bg_BG cs_CZ da_DK de_DE el_GR en_US es_ES et_EE fi_FI fr_FR ga_IE hr_HR hu_HU it_IT lt_LT lv_LV mt_MT nl_NL
pl_PL pt_PT ro_RO sk_SK sl_SI sv_SE"""
REGIONS = "AT BE BG HR CY CZ DK EE FI FR DE GR HU IE IT LV LT LU MT NL PL PT RO SK SI ES SE GB US"
PARTICLES = {"van", "von", "der", "den", "del", "mac", "mhic", "nic"}


class Case(NamedTuple):
    """It is missed if a secret is left or, where there are none, if four digits are."""

    kind: str
    names: list[str]
    text: str
    secrets: list[str]

    def missed(self, masked: str) -> bool:
        if not self.secrets:
            return sum(map(str.isdigit, masked)) >= 4
        left = re.sub(r"\[[a-z-]+]", " ", masked).casefold()
        return any(secret.casefold() in left for secret in self.secrets)


class Planter:
    def __init__(self, sentences: dict[str, list[str]], seed: int, held_out: bool) -> None:
        self.sentences = {code: [s for s in lines if not re.search(r"\d", s)] for code, lines in sentences.items()}
        self.random, self.half = random.Random(seed), slice(held_out, None, 2)
        self.fakers = {locale[:2]: Faker(locale) for locale in LOCALES.split()}
        for faker in self.fakers.values():
            faker.seed_instance(self.random.random())

    def pick(self, group: str, name: str) -> str:
        return self.random.choice(TEMPLATES[group][name][self.half])

    def person(self, language: str) -> tuple[str, str]:
        faker, sex = self.fakers[language], self.random.choice(["male", "female"])
        return getattr(faker, f"first_name_{sex}")(), getattr(faker, f"last_name_{sex}")()

    def cases(self, language: str) -> Iterator[Case]:
        """One of each kind."""
        names = list(self.person(language))
        for kind, written, secrets in self._own_names(language, *names):
            yield self._plant(kind, names, language, self.pick("frames", "inline"), secrets, x=written)
        a, b = (re.sub(r"\W", "", anyascii(name)) for name in names)
        host, top = self.fakers["en"].domain_name().split(".")
        parts = {"A": a, "B": b, "a": a.lower(), "b": b.lower(), "i": a[0].lower(), "host": host, "top": top}
        yield Case("Own name in a file name", names, self.pick("spellings", "file").format(**parts), [a, b])
        for kind, known, spelling in ("Own name in a URL or handle", names, "address"), ("E-mail address", [], "email"):
            written = self.pick("spellings", spelling).format(**parts)
            yield self._plant(kind, known, language, self.pick("frames", "inline"), [a, b], x=written)
        for kind, frame, written in self._numbers():
            yield self._plant(kind, [], language, self.pick("frames", frame), [], x=written)
        faker = self.fakers[language]
        fields = _forms(*names) | {
            "closing": self.pick("closings", language),
            "town": faker.city(),
            "job": faker.job(),
            "address": faker.address(),
            "email": f"office@{host}.{top}",
            "phone": self._phone()[0],
        }
        for kind, frame in {
            "Signature after a closing": self.pick("frames", "closing"),
            "Signature with no closing": self.pick("frames", "bare"),
            "Self-introduction": self.pick("introductions", language) + " {after}",
            "Letterhead or byline": self.pick("frames", "letterhead"),
        }.items():
            yield self._plant(kind, [], language, frame, names, **fields)

    def _own_names(self, language: str, first: str, last: str) -> Iterator[tuple[str, str, list[str]]]:
        forms = _forms(first, last) | {"other": self.person(language)[0]}
        for kind, spelling in {
            "Own name in full": "full",
            "Own name in part, or with initials": "part",
            "One word of it in lower case": "lower",
            "Own name broken over a line": "broken",
        }.items():
            written = self.pick("spellings", spelling).format(**forms)
            yield kind, written, [first, last, *([forms["head"], forms["tail"]] if spelling == "broken" else [])]
        full = f"{first} {last}"
        if language in ("bg", "el"):
            yield "Own name in the other alphabet", anyascii(full), [anyascii(full)]
        elif not full.isascii():
            german = full.translate({ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue", ord("å"): "aa", ord("ø"): "oe"})
            written = self.random.choice([anyascii(full), anyascii(german), unicodedata.normalize("NFD", full)])
            yield "Own name with accents dropped or respelt", written, [written]
        if language in TEMPLATES["cases"]:
            rules = self.pick("cases", language)
            given, family = _decline(first, rules), _decline(last, rules)
            yield "Own name declined", f"{given} {family}", [given, family]
            yield "Surname alone, declined", family, [family]

    def reversed_alphabet(self, language: str) -> Case:
        """The column is in Latin letters, and the text is not."""
        names = self.person(language)
        frame, latin = self.pick("frames", "inline"), list(map(anyascii, names))
        return self._plant("Own name in the other alphabet", latin, language, frame, names, x=" ".join(names))

    def _phone(self) -> tuple[str, str]:
        """The library's example for a region, with new last digits, as international and as national."""
        kind = self.random.choice([phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE])
        number = phonenumbers.example_number_for_type(self.random.choice(REGIONS.split()), kind)
        number.national_number += self.random.randrange(10_000) - number.national_number % 10_000
        abroad, home = (
            phonenumbers.format_number(number, style)
            for style in (phonenumbers.PhoneNumberFormat.INTERNATIONAL, phonenumbers.PhoneNumberFormat.NATIONAL)
        )
        code, rest = abroad.split(" ", 1)
        abroad = self.random.choice([abroad, f"00{abroad[1:]}", f"({code}) {rest}", f"{code} (0){rest}"])
        gap = self.random.choice([" ", " ", "", "-", ".", "\u00a0"])
        return abroad.replace(" ", gap), home.replace(" ", gap)

    def _numbers(self) -> Iterator[tuple[str, str, str]]:
        abroad, home = self._phone()
        yield "Phone number with a country code", "inline", abroad
        yield "National phone number, labelled", "phone", home
        yield "National phone number, unlabelled", "inline", home
        faker = self.random.choice(list(self.fakers.values()))
        gap, case = self.random.choice([" ", " ", "", "-", ".", "\u00a0"]), self.random.choice([str, str, str.lower])
        width = self.random.choice([4, 4, 4, 3, 5])
        yield "IBAN", "inline", case(gap.join(re.findall(f".{{1,{width}}}", faker.iban())))
        yield "Card number", "inline", gap.join(re.findall(".{1,4}", faker.credit_card_number()))
        shape = self.random.choice(["########", "###-#######-##", "######-##########/####", "#### #### ## ##########"])
        national = self.random.choice([faker.bban(), faker.numerify(shape)])
        yield "National account number, labelled", "account", national

    def _plant(self, kind: str, names: list[str], language: str, frame: str, secret: list[str], **fields: str) -> Case:
        words = [word for part in secret for word in re.split(r"[ -]", part) if len(word) > 2]
        words = [word for word in words if word.lower() not in PARTICLES]
        around = " ".join(fields.get(name, "") for name in ("town", "job", "address", "email", "closing")).casefold()
        words = [word for word in words if word.casefold() not in around]
        while True:
            before, after = self.random.sample(self.sentences[language], 2)
            if not any(word.casefold() in f"{before} {after}".casefold() for word in words):
                break
        text = frame.format(before=before, after=after, **fields)
        # A name too short to look for makes no case.
        return Case(kind if words or not secret else "", names, text, words)


def _forms(first: str, last: str) -> dict[str, str]:
    return {
        "first": first,
        "last": last,
        "FIRST": first.upper(),
        "LAST": last.upper(),
        "first_lower": first.lower(),
        "last_lower": last.lower(),
        "initial": first[0],
        "last_initial": last[0],
        "head": last[: len(last) // 2],
        "tail": last[len(last) // 2 :],
    }


def _decline(word: str, rules: str) -> str:
    old, new = next(pair for rule in rules.split() if word.endswith((pair := rule.split(">"))[0]))
    return word.removesuffix(old) + new
