"""How far a choice's wording leans to one end of a scale, in the main languages of the EU."""

import re

from shared.feedback.model import fold


def _any(*words: str) -> re.Pattern[str]:
    return re.compile("|".join(words))


MIDDLE = _any(
    r"neither .*|weder .*|ni .+ ni .+|n[ée] .+ n[ée] .+|nem .+ nem .+|noch .+ noch .+|ani .+ ani .+|varken .*",
    r"niet .+ niet .+|neutr\w+|undecided|unentschieden|indiff[eé]rente?|teils\W+teils|moderate(ly)?( \w+)?|medium",
    r"average|fair|mittel\w*|moyen\w*|medi[oa]|regular|gemiddeld|średni[oa]?|maybe|vielleicht|peut-être|partly",
    r"partially|teilweise|en partie|sometimes|manchmal|parfois|a veces|a volte|soms|czasami|às vezes|(about )?the same",
    r"to some extent|to a moderate extent|no change",
)
# Wordings that their parts do not explain.
FIXED = {
    _any("always|immer|toujours|siempre|sempre|altijd|zawsze|excellent|ausgezeichnet|excelente|ottimo|uitstekend"): 4,
    _any("daily|every day|täglich|tous les jours|to a very (large|great) extent|essential"): 4,
    _any("weekly|every week|wöchentlich|usually|meistens|to a (large|great) extent|a lot"): 2,
    _any("monthly|every month|monatlich"): 0,
    _any("occasionally|gelegentlich|yearly|a little|slightly|to a (small|limited) extent"): -1,
    _any("above average"): 1,
    _any("below average"): -1,
    _any(r"slightly (?!agree|support|better|dis|un|oppose|worse)\w+"): -1,
    _any("never|not|nie|niemals|jamais|nunca|mai|nooit|nigdy|terrible"): -4,
}
AGREEMENT = r"agree|zu|einverstanden|d'accord|acuerdo|d'accordo|eens|zgadzam|concordo|souhlasím|instämmer|enig"
FOR = _any(
    AGREEMENT,
    r"important[es]*|wichtig|belangrijk|ważn[eay]|viktigt?|důležité|satisf(ied|aite?|ech[oa])|zufrieden|soddisfatto",
    r"tevreden|zadowolony|support(ive)?|favou?r(able)?|dafür|favorevole|likely|wahrscheinlich|probable|relevante?",
    r"pertinente?|useful|nützlich|[uú]tile?|effective|efficient|coherent|wirksam|efficace|eficaz|concerned|confident",
    r"familiar|good|well|gut|bon(ne)?|bien|buen[oa]|buon[oa]|goed|dobr[zy]e?|bom|positi[vf][eoa]?|better|easy|clear",
    r"much|beaucoup|mucho|viel|often|frequently|oft|häufig|souvent|menudo|spesso|vaak|często|high|hoch|élevée?|alt[oa]",
    r"yes|ja|oui|s[íìi]|tak|sim|ano|kyllä|igen|da|ναι|да|true|safe",
)
AGAINST = _any(
    r"disagree|désaccord|desacuerdo|disaccordo|oneens|discordo|nesouhlasím|uenig|lehne|oppos(ed?|ée?)|against|dagegen",
    r"un(important|likely|satisfied|clear|safe|familiar|wichtig|zufrieden|wahrscheinlich)|dissatisfied|onbelangrijk",
    r"nieważn[eay]|oviktigt?|insatisf(aite?|ech[oa])|insoddisfatto|ontevreden|niezadowolony|irrelevante?|ineffective",
    r"inefficient|useless|in[uú]tile?|défavorable|contrario|poor(ly)?|bad|schlecht|mauvaise?|mal[oa]?|slecht|źle|worse",
    r"negati[vf][eoa]?|difficult|rarely|seldom|selten|rarement|raramente|zelden|rzadko|low|niedrig|faible|baj[oa]",
    r"bass[oa]|false",
)
NOT = _any("not|no|don't|nicht|nein|pas|non|niet|nee|nie|não|inte|ikke|nej|ne|ei|nem|nu|όχι|не|nada|niente")
LITTLE = _any("less|little|wenig(er)?|peu|poco|pouco|weinig|mało")
STRONG = _any(
    "very|strongly|fully|totally|completely|highly|definitely|all|sehr|voll|völlig|ganz|gar|überhaupt|très|tout|muy",
    "totalement|totalmente|completamente|molto|affatto|niente|tutto|pienamente|nada|zeer|heel|helemaal|volledig",
    "bardzo|zdecydowanie|całkowicie|muito|helt|mycket|rozhodně|velmi",
)
STRONGEST = _any("extremely|äußerst|extrêmement|extremadamente|estremamente")
WEAK = _any(
    "somewhat|rather|tend|slightly|fairly|quite|partly|partially|mostly|probably|really|so|eher|etwas|ziemlich|plutôt",
    "assez|algo|bastante|abbastanza|piuttosto|parcialmente|enigszins|eerder|redelijk|raczej|delvis|spíše",
)
FILLER = _any("i|to|at|do|in|ich|stimme|trifft|und|ab|à|a|fait|du|en|de|del|per|mee|się|je|suis|estoy|sono")
YES_OR_NO = re.compile(r"(yes|no|ja|nein|oui|non|sí|sì|nee|tak|nie|sim|não) ?[,:;(-].+")


def lean(choice: str) -> float | None:
    """From -4 to 4, or None for a wording that belongs to no known scale."""
    text = fold(choice).strip(" .!")
    if MIDDLE.fullmatch(text):
        return 0
    # The Polish "no" is the German "never". Either way it is the lower end.
    for wording, value in FIXED.items():
        if wording.fullmatch(text):
            return value
    if (composed := _composed(re.findall(r"[\w']+", text))) is not None:
        return composed
    qualified = YES_OR_NO.fullmatch(text)
    return (1.5 if FOR.fullmatch(qualified[1]) else -1.5) if qualified else None


def _composed(words: list[str]) -> float | None:
    kinds = (FOR, AGAINST, NOT, LITTLE, STRONG, STRONGEST, WEAK, FILLER)
    found = [{kind for kind in kinds if kind.fullmatch(word)} for word in words]
    has = set().union(*found)
    if not all(found) or not has & {FOR, AGAINST, NOT, LITTLE}:
        return None
    sign = -1 if AGAINST in has else 1
    if LITTLE in has:
        return -sign * (3 if STRONG in has and NOT not in has else 1)
    if NOT in has:
        sign = -sign
        # "Not very important" is milder than "not important", and "not at all important" harsher.
        if {"very", "sehr", "très", "muy", "molto", "muito"} & set(words):
            return sign
    return sign * (4 if STRONGEST in has else 3 if STRONG in has else 1 if WEAK in has else 2)
