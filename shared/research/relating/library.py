"""The indices of the loaded research. They are built on first use after a change, and hold no respondent's word."""

from contextlib import suppress
from functools import partial

from shared.connectors.files import Files, read_json, write_json
from shared.research.relating.closeness import Shelf
from shared.research.relating.lexicon import Lexicon
from shared.research.relating.organisations import build_register
from shared.research.relating.planning import PREFIX, REGISTER, WORKS
from shared.research.relating.works import abstract_of, fetch_works, read_works, title_of
from shared.research.store import ORGANISATIONS, ResearchStore
from shared.text.vectors import Embedder


def update_library(loaded: dict[str, str], research: ResearchStore, files: Files) -> None:
    """`loaded` has the stamp of each kind."""
    for kind, stamp in loaded.items():
        with suppress(FileNotFoundError):
            if read_json(files, f"{PREFIX}{kind}.stamp") == stamp:
                continue
        if kind == ORGANISATIONS:
            write_json(files, REGISTER, build_register(row["record"] for row in research.rows(kind, ["record"])))
        else:
            # A word of the title counts twice.
            texts = ((w.id, f"{title_of(w)} {title_of(w)} {abstract_of(w)}") for w in read_works(research, kind))
            with files.writing(f"{PREFIX}{kind}.npz") as path:
                Lexicon.build(texts).save(path)
        write_json(files, f"{PREFIX}{kind}.stamp", stamp)


def open_shelves(
    loaded: dict[str, str], research: ResearchStore, files: Files, embedder: Embedder, encoder: Embedder
) -> dict[str, Shelf]:
    update_library(loaded, research, files)
    shelves = {}
    for kind in filter(loaded.get, WORKS):
        with files.reading(f"{PREFIX}{kind}.npz") as path:
            shelves[kind] = Shelf(Lexicon.load(path), partial(fetch_works, research, kind), embedder, encoder)
    return shelves
