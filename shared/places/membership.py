"""Which countries belonged to the European Union, or to the Communities before it, on a given day."""

from datetime import date

from shared.places.countries import country_code

# The outermost regions and Åland have ISO codes of their own, and belong to the Union through their states.
STATE_OF = dict.fromkeys(("GF", "GP", "MF", "MQ", "RE", "YT"), "FR") | {"AX": "FI", "EA": "ES", "IC": "ES"}
ACCESSIONS = {
    date(1958, 1, 1): "BE DE FR IT LU NL GF GP MF MQ RE",
    date(1973, 1, 1): "DK GB IE",
    date(1981, 1, 1): "GR",
    date(1986, 1, 1): "ES PT EA IC",
    date(1995, 1, 1): "AT FI SE AX",
    date(2004, 5, 1): "CY CZ EE HU LT LV MT PL SI SK",
    date(2007, 1, 1): "BG RO",
    date(2013, 7, 1): "HR",
    date(2014, 1, 1): "YT",
}
JOINED = {code: day for day, codes in ACCESSIONS.items() for code in codes.split()}
# The first day outside.
LEFT = {"GB": date(2020, 2, 1)}


def is_member(country: str | None, day: date | None) -> bool:
    """`country` is a code, also the EU's own EL and UK, or a name. With no day, the answer is for today's members."""
    code = country_code((country or "").strip())
    if code not in JOINED:
        return False
    return code not in LEFT if day is None else JOINED[code] <= day < LEFT.get(code, date.max)
