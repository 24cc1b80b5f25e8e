"""What the states pass to one another: ids, counts and keys, never records."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from shared.datasets.rows import DateOrder


class RunInput(BaseModel):
    """An execution's input. `files`, `columns` and `codebook` are keys in the bucket; `attachments` is a prefix."""

    model_config = ConfigDict(extra="forbid")

    files: list[str] = []
    consultation: str | None = None
    title: Annotated[str, Field(max_length=500)] | None = None
    columns: str | None = None
    attachments: str | None = None
    date_order: DateOrder | None = None
    replace: bool = False
    codebook: str | None = None
    rediscover: bool = False


class RunEvent(BaseModel):
    run_id: str


class Start(RunEvent):
    input: Any


class Failure(RunEvent):
    error: dict[str, Any]


class Batch(RunEvent):
    """One item of a Map. `key` names a file of answer ids, and `subject` a question or an output."""

    number: int
    key: str = ""
    consultation: str = ""
    subject: str = ""


class TranslationTurn(Batch):
    token: str


class Manifest(BaseModel):
    """A file of `count` Batches."""

    key: str
    count: int


class Staged(BaseModel):
    """`changed` is false when no answer, theme or score has to be worked out."""

    changed: bool
    attachments: Manifest
    texts: Manifest
    answers: Manifest
    consultations: Manifest
    questions: Manifest
    codebooks: bool


class Grouped(BaseModel):
    translations: Manifest
    by_callback: bool
    texts: Manifest
    timeout: int


class Polled(BaseModel):
    """Whether a step is done, and if not, the seconds until it should be asked again."""

    finished: bool
    pause: int


class Outputs(BaseModel):
    index: Manifest
    verify: bool
    reports: Manifest
