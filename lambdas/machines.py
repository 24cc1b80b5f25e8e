"""The functions of the research and copy machines. Importing this imports no handler."""

from dataclasses import dataclass
from enum import Enum, auto


class Reach(Enum):
    """What a function may reach besides the database. The files are those of the research bucket."""

    READ = auto()
    # Reading and writing only the files that go when a run ends.
    WRITE = auto()
    TIER_0 = auto()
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


RESEARCH = (
    MachineFunction("research", "start", "search", 512),
    MachineFunction("research", "harvest", "datasets", 1024, (Reach.TIER_0, Reach.SOURCE_KEYS)),
    MachineFunction("research", "tier_1", "datasets", 3008, (Reach.READ,)),
    MachineFunction("research", "plan_geocoding", "research", 1024, (Reach.WRITE,)),
    MachineFunction("research", "geocode", "research", 3008, (Reach.READ, Reach.TRANSLATOR)),
    MachineFunction("research", "plan_graph", "research", 1024, (Reach.WRITE, Reach.GRAPH)),
    MachineFunction("research", "graph", "research", 1769, (Reach.READ, Reach.GRAPH)),
    MachineFunction("research", "plan_centrality", "research", 3008, (Reach.WRITE, Reach.GRAPH)),
    MachineFunction("research", "centrality", "research", 3008, (Reach.WRITE,)),
    MachineFunction("research", "join_centrality", "research", 3008, (Reach.READ, Reach.GRAPH)),
    MachineFunction("research", "plan_novelty", "research", 3008, (Reach.WRITE,)),
    MachineFunction("research", "index_terms", "research", 3008, (Reach.WRITE,)),
    MachineFunction("research", "join_terms", "research", 3008, (Reach.WRITE,)),
    MachineFunction("research", "novelty", "research", 3008, (Reach.READ,)),
    MachineFunction("research", "plan_index", "research", 1024, (Reach.WRITE, Reach.SEARCH)),
    MachineFunction("research", "index", "research", 1769, (Reach.READ, Reach.SEARCH)),
    MachineFunction("research", "verify_index", "research", 1769, (Reach.SEARCH,)),
    MachineFunction("research", "process_done", "search", 512, (Reach.WRITE,)),
    MachineFunction("research", "process_failed", "search", 512, (Reach.WRITE,)),
)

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
