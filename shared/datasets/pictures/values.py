"""What a field's characters mean. Each function raises ValueError for characters that do not fit."""

import re
from datetime import datetime
from decimal import Decimal

INTEGERS = {
    10: re.compile(r"[-+]? *[0-9]+"),
    16: re.compile(r"[-+]?(0[xX])?[0-9a-fA-F]+"),
    8: re.compile(r"[-+]?[0-7]+"),
    2: re.compile(r"[-+]?[01]+"),
}
FLOAT = re.compile(r"[-+]? *([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
NEGATIVE, POSITIVE = "-SsWw", " +NnEe"
# A millionth of a degree is finer than a hundredth of a second.
DEGREE_PLACES = 6


def integer(base: int, text: str) -> str:
    return str(int(_checked(INTEGERS[base], text), base))


def any_base(text: str) -> str:
    """As in C: 0x starts a hexadecimal number, and 0 an octal one."""
    digits = text.lstrip("-+").lower()
    return integer(16 if digits.startswith("0x") else 8 if digits.startswith("0") else 10, text)


def bits(text: str) -> str:
    return _checked(INTEGERS[2], text)


def fixed(places: int, text: str) -> str:
    return _spelled(Decimal(f"{_checked(INTEGERS[10], text)}e-{places}"))


def floating(point: str, text: str) -> str:
    if point == "," and "." in text:
        raise ValueError
    return _spelled(Decimal(_checked(FLOAT, text.replace(point, "."))))


def sign(text: str) -> str:
    if text not in ("-", "+", " "):
        raise ValueError
    return "-1" if text == "-" else "1"


def signed(mark: str, number: str, negative: str, positive: str) -> str:
    if mark not in negative + positive or number.startswith("-"):
        raise ValueError
    return f"-{number}" if mark in negative and Decimal(number) else number


def degrees(widths: list[int], text: str) -> str:
    """Degrees, then perhaps minutes and seconds."""
    total = Decimal(0)
    for at, width in enumerate(widths):
        part, text = int(_checked(re.compile("[0-9]+"), text[:width])), text[width:]
        if at and part >= 60:
            raise ValueError
        total += Decimal(part) / 60**at
    return _spelled(round(total, DEGREE_PLACES).normalize())


def moment(pattern: str, kind: str, text: str) -> str:
    found = datetime.strptime(text, pattern)  # noqa: DTZ007
    if kind == "string":
        return text.strip()
    return (found.date() if kind == "date" else found.timetz() if kind == "time" else found).isoformat()


def _checked(pattern: re.Pattern[str], text: str) -> str:
    if not pattern.fullmatch(text := text.strip()):
        raise ValueError
    return text.replace(" ", "")


def _spelled(number: Decimal) -> str:
    return format(number if number else abs(number), "f")
