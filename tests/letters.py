"""Synthetic letters, written by a language model. No real campaign is behind them."""

import random

TREES = (
    "The council plans to fell the old lime trees along the river to widen the road."
    " These trees cool the whole district in summer and shelter many birds."
    " A wider road would only bring more cars and more noise to our homes."
    " Please withdraw the plan and protect every tree on the embankment."
)
TREES_TRANSLATED = {
    "de": "Die Stadt will die alten Linden am Fluss fällen, um die Straße zu verbreitern."
    " Diese Bäume kühlen im Sommer das ganze Viertel und bieten vielen Vögeln Schutz."
    " Eine breitere Straße würde nur mehr Autos und mehr Lärm zu unseren Häusern bringen."
    " Bitte ziehen Sie den Plan zurück und schützen Sie jeden Baum am Ufer.",
    "fr": "La ville prévoit d'abattre les vieux tilleuls le long de la rivière pour élargir la route."
    " Ces arbres rafraîchissent tout le quartier en été et abritent de nombreux oiseaux."
    " Une route plus large n'apporterait que plus de voitures et de bruit devant nos maisons."
    " Merci de retirer ce projet et de protéger chaque arbre du quai.",
    "pl": "Miasto planuje wyciąć stare lipy nad rzeką, aby poszerzyć drogę."
    " Te drzewa chłodzą latem całą dzielnicę i dają schronienie wielu ptakom."
    " Szersza droga sprowadziłaby pod nasze domy tylko więcej samochodów i hałasu."
    " Prosimy o wycofanie planu i ochronę każdego drzewa na nabrzeżu.",
}
FERRY = (
    "The night ferry is the only way home for nurses who work late on the island."
    " Ending it would force many of us to give up our jobs at the hospital."
    " The savings are tiny beside the cost of hiring new staff every year."
    " Keep the crossing running after midnight on all days of the week."
)
ABOUT_TREES = [
    "Ich mag die Bäume am Fluss sehr, weil meine Kinder dort jeden Sonntag spielen. Straßen haben wir in dieser Stadt"
    " wirklich schon genug. Man sollte das Geld lieber für Schulen und Spielplätze ausgeben.",
    "Je suis contre l'élargissement, car les travaux dureraient trois ans. Mon commerce ne survivrait pas à un tel"
    " chantier. Les arbres sont beaux, mais c'est surtout l'emploi qui m'inquiète dans cette affaire.",
]

LANES = [
    "We need more cycle lanes.",
    "Build safe cycle lanes on every main road.",
    "Protected cycle lanes would make me ride to work.",
    "Cycle lanes should be separated from cars.",
    "Wir brauchen mehr sichere Radwege.",
    "Il faut plus de pistes cyclables.",
]
FARES = [
    "Bus fares are far too high.",
    "Cut the fares, tickets cost too much.",
    "Monthly tickets should have lower fares.",
    "High fares keep poor families off the bus.",
    "Die Fahrkarten sind viel zu teuer.",
    "Los billetes son demasiado caros.",
]
AIR = [
    "Air pollution is making children ill.",
    "Exhaust fumes cause air pollution and asthma.",
    "Please reduce air pollution near schools.",
    "The air is too dirty to breathe in winter.",
    "Die Luftverschmutzung macht uns krank.",
    "L'inquinamento dell'aria danneggia la salute.",
]

HEADER = ["id", "Date", "Country", *(f"Rate this: {letter}" for letter in "ABCDEF"), "Comments"]
OWN = {
    "trees-5": "We also need many more safe cycle lanes.",
    "trees-6": "My grandmother keeps eleven beehives on the roof of the old brewery.",
    "trees-13": "Mój dziadek codziennie łowi ryby z tego starego mostu.",
}


def campaign_rows():
    """One campaign in four languages, one of closed answers, nine senders of a letter, and independent answers."""
    de, fr, pl = TREES_TRANSLATED.values()
    english = [TREES] * 3 + [f"Dear Sir or Madam,\n\n{TREES}\n\nKind regards", TREES.rpartition(" Please")[0]]
    english += [f"{TREES} {OWN['trees-5']}", f"{OWN['trees-6']}\n\n{TREES}", TREES.replace("whole", "entire")]
    texts = {
        "trees": [*english, de, de, de, fr, fr, f"{pl} {OWN['trees-13']}"],
        "ferry": [FERRY] * 9,
        "form": [""] * 12,
        "stock": ["No comment"] * 12,
        "agreeing": ABOUT_TREES,
        "lanes": LANES,
        "fares": FARES,
        "air": AIR,
    }
    chance, scale = random.Random(1), ["Poor", "Fair", "Good", "Very good", "Excellent"]
    return [
        [
            f"{kind}-{number}",
            f"2026-03-{number + 1:02}",
            ("Ireland", "Germany")[number % 2],
            *([*scale, "Poor"] if kind == "form" else chance.choices(scale, k=6)),
            text,
        ]
        for kind, sent in texts.items()
        for number, text in enumerate(sent)
    ]
