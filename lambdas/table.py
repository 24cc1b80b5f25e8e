"""Every function, for CDK to deploy and the local runner to serve. Importing this imports no handler."""

from dataclasses import dataclass
from enum import Enum, auto


class Needs(Enum):
    """What a function may reach besides the database."""

    READ_FILES = auto()
    WRITE_FILES = auto()
    COMPREHEND = auto()
    ETRANSLATION = auto()
    TASK_TOKENS = auto()
    SEARCH = auto()


@dataclass(frozen=True)
class Function:
    """`name` is the module in lambdas/feedback and the placeholder in the definition.

    `bundle` names the `lambda-…` extra in pyproject.toml that holds what the function imports.
    """

    name: str
    bundle: str
    memory: int
    needs: tuple[Needs, ...]
    timeout: int = 900

    @property
    def module(self) -> str:
        return f"lambdas.feedback.{self.name}"


READ, WRITE = Needs.READ_FILES, Needs.WRITE_FILES

# Lambda gives one whole core at 1,769 MB.
FUNCTIONS = {
    function.name: function
    for function in (
        Function("ingest", "ingest", 4096, (WRITE,)),
        Function("stage", "services", 3008, (WRITE,)),
        Function("prepare_models", "encoder", 4096, (WRITE,)),
        Function("detect_language", "services", 1024, (READ, Needs.COMPREHEND)),
        Function("group", "services", 1769, (WRITE,)),
        Function("translate", "services", 512, (READ, Needs.ETRANSLATION, Needs.TASK_TOKENS), timeout=120),
        Function("translation_callback", "services", 512, (Needs.TASK_TOKENS,), timeout=28),
        Function("embed", "encoder", 1769, (READ,)),
        Function("analyse", "services", 1024, (READ, Needs.COMPREHEND)),
        Function("process", "services", 1769, (READ,)),
        Function("themes", "themes", 4096, (READ,)),
        Function("novelty", "themes", 4096, (READ,)),
        Function("plan_outputs", "search", 1769, (WRITE, Needs.SEARCH)),
        Function("index", "search", 1769, (READ, Needs.SEARCH)),
        Function("verify_index", "search", 3008, (Needs.SEARCH,)),
        Function("report", "report", 3008, (WRITE,)),
        Function("process_done", "services", 1024, (WRITE,)),
        Function("process_failed", "services", 512, ()),
    )
}
