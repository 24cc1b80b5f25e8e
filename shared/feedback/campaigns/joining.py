"""From letters and blocks of closed answers to campaigns, each with an id that lasts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from shared.feedback.campaigns.letters import Letter
from shared.hashing import digest


@dataclass
class ClosedBlock:
    """`answers` are by question order."""

    responses: set[str]
    answers: dict[str, str]
    expected: float


@dataclass
class Campaign:
    responses: set[str] = field(default_factory=set)
    letters: list[Letter] = field(default_factory=list)
    blocks: list[ClosedBlock] = field(default_factory=list)
    id: str = ""

    @property
    def content(self) -> str:
        if not self.letters:
            return str(sorted(self.blocks[0].answers.items()))
        return " ".join(self.letters[0].text.split())


def join_campaigns(letters: Sequence[Letter], blocks: Sequence[ClosedBlock], size: int) -> list[Campaign]:
    """What mostly the same people sent is one campaign. The largest comes first."""
    campaigns: list[Campaign] = []
    for letter in sorted(letters, key=lambda letter: -len(letter.responses)):
        if (campaign := _same_senders(letter.responses, campaigns)) is None:
            campaigns.append(campaign := Campaign())
        campaign.responses |= letter.responses
        campaign.letters.append(letter)
    with_a_letter = set[str]().union(*(campaign.responses for campaign in campaigns))
    for block in sorted(blocks, key=lambda block: (-len(block.responses), sorted(block.answers.items()))):
        # Two campaigns can recommend the same closed answers, and their letters keep them apart.
        campaign, others = _same_senders(block.responses, campaigns), block.responses - with_a_letter
        if campaign is None and len(others) >= size:
            campaigns.append(campaign := Campaign())
        if campaign is not None:
            campaign.responses |= others
            campaign.blocks.append(block)
    return sorted(campaigns, key=lambda campaign: (-len(campaign.responses), campaign.content))


def give_ids(campaigns: Sequence[Campaign], earlier: Mapping[str, Sequence[str]]) -> None:
    """A campaign keeps the id that most of its earlier senders had. A new one is named by a hash of its content.

    `earlier` has the ids of each response's campaigns before this run.
    """
    before = Counter(name for names in earlier.values() for name in names)
    claims = [
        (-count, number, name)
        for number, campaign in enumerate(campaigns)
        for name, count in Counter(name for key in campaign.responses for name in earlier.get(key, ())).items()
        if 2 * count > min(before[name], len(campaign.responses))
    ]
    taken: set[str] = set()
    for _, number, name in sorted(claims):
        if name not in taken and not campaigns[number].id:
            campaigns[number].id = name
            taken.add(name)
    for campaign in campaigns:
        name = campaign.content
        while not campaign.id:
            if (name := f"C-{digest(name, size=4)}") not in taken:
                campaign.id = name
                taken.add(name)


def _same_senders(responses: set[str], campaigns: Sequence[Campaign]) -> Campaign | None:
    best = max(campaigns, key=lambda campaign: len(responses & campaign.responses), default=None)
    return best if best and 2 * len(responses & best.responses) > min(len(responses), len(best.responses)) else None
