"""`hemicycle research search`."""

import json
from argparse import Namespace

from cli.analyse import locked_workspace
from cli.local.workspace import Workspace
from cli.research.stores import check_finished, check_loaded, research_store
from cli.terminal import printable, say
from shared.connectors.files import Folder
from shared.connectors.models import encoder_folder, prepare_encoder
from shared.errors import BadInput
from shared.feedback.embedding import StoredEmbedder
from shared.feedback.store import Store
from shared.research.relating.closeness import Subject
from shared.research.relating.library import open_shelves
from shared.research.relating.planning import stamps
from shared.research.relating.works import entry
from shared.text.catalogue import ENCODER
from shared.text.encoder import Encoder

# A long abstract has 3,000.
LONGEST_TEXT = 10_000
MOST_RESULTS = 100


def search(options: Namespace) -> int:
    text = " ".join(printable(" ".join(options.text)).split())
    if not any(map(str.isalpha, text)):
        raise BadInput("Give some words to search for.")
    if len(text) > LONGEST_TEXT or options.limit > MOST_RESULTS:
        raise BadInput(f"A search takes up to {LONGEST_TEXT:,} characters, and gives up to {MOST_RESULTS} results.")
    check_loaded(workspace := Workspace.locate())
    # A run of `analyse` writes the same indices and embeddings.
    with locked_workspace(), research_store(workspace) as research:
        check_finished(research)
        loaded = {kind: stamp for kind, stamp in stamps(research).items() if options.kind in (None, kind)}
        prepare_encoder(models := Folder(workspace.cache))
        encoder = Encoder(encoder_folder(models, workspace.cache))
        keeping = StoredEmbedder(Store(research.database), ENCODER, lambda: encoder)
        shelves = open_shelves(loaded, research, Folder(workspace.files), keeping, encoder)
        if not shelves:
            raise BadInput(f"No {options.kind or 'projects or articles'} are loaded.")
        vector = encoder.embed([text])[0].whole()
        for kind, shelf in shelves.items():
            if not (matches := shelf.closest(Subject(text.split(), vector, vector), options.limit)):
                say(f"None of the {kind} is close.")
            for match in matches[: options.limit]:
                row = {"kind": kind, "score": match.score, **entry(match.work)}
                title = ": ".join(filter(None, [row.get("acronym"), row["title"]]))
                line = f"{match.score:.2f}  {kind[:-1]}  {row['year'] or '':4}  {title}  {row['link']}"
                print(json.dumps(row) if options.json else printable(line))
    return 0
