"""Where a harvest stands, and what a harvester hands over after each request."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pydantic import BaseModel, ConfigDict

# Gives the ids that sort after the one given, in order.
Subjects = Callable[[str], Iterable[str]]
# A list whose token has expired starts again, but not for ever.
MOST_RESTARTS = 3


class Position(BaseModel):
    """`batch` holds the ids being asked about, and `query` and `token` say which page of theirs comes next.

    For OAI-PMH, `since` and `until` bound the window being listed, and `opened` is the day on which that began.
    """

    model_config = ConfigDict(frozen=True)

    scope: str = ""
    since: str = ""
    until: str = ""
    opened: str = ""
    after: str = ""
    batch: list[str] = []
    query: int = 0
    token: str = ""
    seen: int = 0
    restarts: int = 0


class Step(NamedTuple):
    """`position` counts once `content` is stored. `answered` are the ids about which nothing is left to ask."""

    position: Position
    content: bytes = b""
    answered: tuple[str, ...] = ()
    problem: str = ""
