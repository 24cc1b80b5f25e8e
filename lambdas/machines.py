"""The functions of the research and copy machines. Importing this imports no handler."""

from dataclasses import dataclass
from enum import Enum, auto


class Reach(Enum):
    """What a function may reach besides the database. The files are those of the research bucket."""

    READ = auto()
    WRITE = auto()
    SEARCH = auto()
    GRAPH = auto()
    TRANSLATOR = auto()
    SOURCE_KEYS = auto()
    CLUSTERS = auto()


@dataclass(frozen=True)
class MachineFunction:
    """The module `lambdas/<machine>/<step>.py`, and the placeholder `${<machine>_<step>}` in the definition."""

    machine: str
    step: str
    bundle: str
    memory: int
    needs: tuple[Reach, ...] = ()
    timeout: int = 900

    @property
    def name(self) -> str:
        return f"{self.machine}_{self.step}"

    @property
    def module(self) -> str:
        return f"lambdas.{self.machine}.{self.step}"


RESEARCH: tuple[MachineFunction, ...] = ()

COPY = (
    MachineFunction("copy", "plan", "search", 512, (Reach.WRITE, Reach.SEARCH, Reach.CLUSTERS)),
    MachineFunction("copy", "slice", "search", 1769, (Reach.SEARCH, Reach.CLUSTERS)),
    MachineFunction("copy", "verify", "search", 1024, (Reach.SEARCH, Reach.CLUSTERS)),
    MachineFunction("copy", "plan_novelty", "research", 3008, (Reach.WRITE, Reach.SEARCH, Reach.CLUSTERS)),
    MachineFunction("copy", "index_terms", "research", 3008, (Reach.WRITE,)),
    MachineFunction("copy", "join_terms", "research", 3008, (Reach.WRITE,)),
    MachineFunction("copy", "score", "research", 3008, (Reach.READ, Reach.SEARCH, Reach.CLUSTERS)),
    MachineFunction("copy", "process_done", "search", 512, (Reach.WRITE,)),
    MachineFunction("copy", "process_failed", "search", 512, (Reach.WRITE,)),
)

MACHINE_FUNCTIONS = {row.name: row for row in (*RESEARCH, *COPY)}
