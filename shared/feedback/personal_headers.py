"""Headers that ask for a respondent's name or contact details, in any official language."""

import re
import unicodedata

from shared.feedback.model import Metadata

# All without accents, and in lower case.
NAME = re.compile(
    r"(first|last|sur|fore|full|user|nick|vor|nach|familien)?names?|signature|login|author|noms?|prenoms?|nombres?"
    r"|apellidos?|(cog|sobre)?nome|apelido|(voor|achter)?naam|imie|nazwisko|(for|efter)?na(mn|vn)|(etu|suku|ees)?nimi"
    r"|perekonnanimi|jmeno|prijmeni|meno|priezvisko|(vezetek|kereszt)?neve?|ime|prezime|priimek|(pre)?numele|(pre)?nume"
    r"|vardas|pavarde|(uz)?vards|ainm|sloinne|isem|kunjom|ονομα(τεπωνυμο)?|επωνυμο|име|имена|фамилия"
    r"|hei(ß|ss)(en|t)|nimesi|uzytkownika"
)
CONTACT = re.compile(
    r"e?mail(adresse|address)?|courriel|correo|(tele)?phone|tel|telefon\w{0,8}|telefoon\w{0,6}|mobile?|fax|contact"
    r"|adresse?|address|anschrift|direccion|indirizzo|street|postcode|postal|zip|ip|birth|birthdate|iban"
    r"|latitude|longitude|puhelin\w{0,6}|sahkoposti\w{0,6}|τηλεφωνο|телефон"
)
# Words that may stand beside those without making the header a question.
AROUND = re.compile(
    r"q|what|whats|is|s|are|your|you|please|tell|us|enter|give|provide|state|leave|the|of|and|or|my|optional|required"
    r"|first|last|given|family|full|middle|user|respondents?|participant|submitter|recipient|sender|person|if|any"
    r"|numbers?|no|line|code|details|info|information|home|work|mailing|date|location|e|title|job|position"
    r"|ihr|ihre|und|vor|votre|vos|et|de|famille|numero|su|y|completo|electronico|di|i|uw|en|a|si|ir|un|och|og|ja|es"
    r"|quel|quelle|quels|est|sont|cual|cuales|tu|qual|qu[ae]l?e|il|la|tuo|tua|suo|seu|o|wie|ist|lautet|dein|deine|sie|du"
    r"|nazwa|utente|usuario|utilisateur|d|wat|je|jouw|jakie|jest|twoje|podaj|vad|ar|ditt|hvad|er|dit|mika|on|sinun|care|este|dumneavoastra|vase|jake"
    r"|voor|for|etu|vezetek|in|и|και|du|repondant|legal|consultee|resident|commenter|student|member|applicant"
)
THING = re.compile(r"organi|company|institution|street|road|project|product|school|city|town|place|file|brand|group")
ORGANISATION = re.compile(r"organi[sz]ation|company|affiliation|institution")


def personal_role(header: str) -> Metadata | None:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    plain = "".join(sign for sign in unicodedata.normalize("NFKD", spaced.lower()) if not unicodedata.combining(sign))
    words = re.findall(r"[^\W\d_]+", plain)
    # "Name and organisation" holds a person's name, and "Organisation name" does not.
    both = bool(re.search(r"\b(and|or)\b|[/&,]", plain))
    rest = [word for word in words if not AROUND.fullmatch(word) and not (both and ORGANISATION.fullmatch(word))]
    if not rest or not all(NAME.fullmatch(word) or CONTACT.fullmatch(word) for word in rest):
        return None
    return Metadata.NAME if any(map(NAME.fullmatch, rest)) or "person" in words else Metadata.CONTACT


def may_ask_for_a_name(header: str) -> bool:
    """True of "Tenant name" and "Sign with your name", whose values must then decide."""
    words = re.findall(r"[^\W\d_]+", header.lower())
    about_a_person = (len(words) <= 3 or {"your", "my"} & set(words)) and not THING.search(header.lower())
    return bool(about_a_person) and any(map(NAME.fullmatch, words))
