"""Every function, for CDK to deploy and the local runner to serve. Importing this imports no handler."""

from dataclasses import dataclass
from enum import Enum, auto

from lambdas.machines import MACHINE_FUNCTIONS
from shared.building.layout import BATCHES, DUMP, FIXD, LOCAL, PKGD, PROFILES, PUBLISHED, RAWD, RECIPES, RIPD


class Needs(Enum):
    """What a function may reach besides the database."""

    READ_FILES = auto()
    WRITE_FILES = auto()
    ATTACHMENTS = auto()
    HARVESTS = auto()
    ERASURE_KEY = auto()
    COMPREHEND = auto()
    TOPIC_JOBS = auto()
    AMAZON_TRANSLATE = auto()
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

# Lambda gives one whole core at 1,769 MB, and a new account may be held to 3,008.
FUNCTIONS = {
    function.name: function
    for function in (
        Function("ingest", "ingest", 3008, (WRITE, Needs.ATTACHMENTS, Needs.ERASURE_KEY)),
        Function("harvest", "services", 1769, (Needs.HARVESTS, Needs.ERASURE_KEY)),
        Function("stage", "services", 3008, (WRITE,)),
        Function("prepare_models", "encoder", 3008, (WRITE,)),
        Function("extract", "extract", 3008, (READ, Needs.ATTACHMENTS)),
        Function("detect_language", "services", 1024, (READ, Needs.COMPREHEND)),
        Function("group", "services", 1769, (WRITE,)),
        Function("translate", "services", 512, (READ, Needs.ETRANSLATION, Needs.TASK_TOKENS), timeout=120),
        Function("translation_callback", "services", 512, (Needs.TASK_TOKENS,), timeout=28),
        Function("translate_directly", "services", 512, (READ, Needs.AMAZON_TRANSLATE)),
        Function("embed", "encoder", 1769, (READ,)),
        Function("analyse", "services", 1024, (READ, Needs.COMPREHEND)),
        Function("process", "services", 1769, (READ,)),
        Function("topics", "themes", 3008, (WRITE, Needs.ATTACHMENTS, Needs.TOPIC_JOBS)),
        Function("copies", "themes", 3008, (WRITE,)),
        Function("campaigns", "themes", 3008, (READ,)),
        Function("embed_codebooks", "encoder", 3008, (WRITE,)),
        Function("themes", "themes", 3008, (READ,)),
        Function("overview", "themes", 1024, ()),
        Function("novelty", "themes", 3008, (READ,)),
        Function("relate", "encoder", 3008, (WRITE,)),
        Function("plan_quotes", "services", 512, (WRITE,)),
        Function("translate_quotes", "services", 512, (READ,)),
        Function("plan_outputs", "search", 1769, (WRITE, Needs.SEARCH)),
        Function("index", "search", 1769, (READ, Needs.SEARCH)),
        Function("verify_index", "search", 3008, (Needs.SEARCH,)),
        Function("report", "report", 3008, (WRITE,)),
        Function("process_done", "search", 1024, (WRITE, Needs.SEARCH)),
        Function("process_failed", "search", 512, (Needs.SEARCH,)),
    )
}
# No step of the machine: it starts it, and reaches no database.
START_RUN = Function("start_run", "services", 256, (), timeout=20)


@dataclass(frozen=True)
class DatasetFunction:
    """`name` is the module in lambdas/datasets. It may reach these prefixes of one bucket, and the runs' records."""

    name: str
    memory: int
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    bundle: str = "datasets"
    timeout: int = 900

    @property
    def module(self) -> str:
        return f"lambdas.datasets.{self.name}"


DATASET_FUNCTIONS = {
    function.name: function
    for function in (
        DatasetFunction("plan_builds", 512, (RECIPES,), (BATCHES,)),
        DatasetFunction("rip", 1024, (RECIPES,), (RIPD,)),
        DatasetFunction("parse", 3008, (RECIPES, RIPD), (RAWD, DUMP)),
        DatasetFunction("profile", 3008, (RECIPES, DUMP), (PROFILES,)),
        DatasetFunction("validate", 3008, (RECIPES, RAWD, DUMP, PROFILES), (FIXD,)),
        DatasetFunction("package", 1769, (FIXD,), (PKGD,)),
        DatasetFunction("publish", 1024, (FIXD, PKGD), (f"{PUBLISHED}{LOCAL}/",)),
        DatasetFunction("build_failed", 512),
        DatasetFunction("mirror", 1024, (RECIPES,), (PUBLISHED,)),
        DatasetFunction("builds_done", 1024, (), (PUBLISHED,)),
        DatasetFunction("builds_failed", 512),
    )
}
MODULES = {name: row.module for table in (FUNCTIONS, DATASET_FUNCTIONS) for name, row in table.items()}
MODULES |= {name: row.module for name, row in MACHINE_FUNCTIONS.items()}
