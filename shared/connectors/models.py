"""Fetching the local models, once."""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from shared.connectors import conda
from shared.connectors.files import Files, Folder
from shared.errors import BadInput, TryAgain
from shared.text import catalogue

ENCODER_PREFIX = f"models/{catalogue.ENCODER}/"
SENTIMENT_KEY = f"{ENCODER_PREFIX}{catalogue.SENTIMENT}.npy"
RETRY_MINUTES = 10


def prepare_encoder(store: Files) -> None:
    """Puts the converted encoder and the sentiment classifier in the store, unless they are there."""
    wanted = {ENCODER_PREFIX + name for name in catalogue.ENCODER_FILES} | {SENTIMENT_KEY}
    if wanted <= store.versions(ENCODER_PREFIX).keys():
        return
    import numpy as np

    from shared.text import sentiment
    from shared.text.encoder import Encoder
    from shared.text.encoder_conversion import CHECKPOINT_FILES, convert

    with TemporaryDirectory() as scratch:
        convert(download(catalogue.ENCODER_REPOSITORY, catalogue.ENCODER_REVISION, CHECKPOINT_FILES), Path(scratch))
        with store.writing(SENTIMENT_KEY) as path:
            np.save(path, sentiment.fit(Encoder(Path(scratch)).encode))
        for name in catalogue.ENCODER_FILES:
            with store.writing(ENCODER_PREFIX + name) as path:
                shutil.move(Path(scratch, name), path)


def prepare_translator(model: str, folder: Path) -> None:
    """Converts a checkpoint, from the hub or a folder, into `folder`. A failed download is not tried again at once."""
    if folder.exists():
        return
    failure = folder.with_name(f"{folder.name}.failed")
    if failure.exists() and time.time() - failure.stat().st_mtime < RETRY_MINUTES * 60:
        raise TryAgain(failure.read_text())
    from shared.text.translator_conversion import convert, needed_files

    folder.parent.mkdir(parents=True, exist_ok=True)
    if (source := Path(model)).is_absolute():
        config = source / "config.json"
        for name in needed_files(config) if config.exists() else [config.name]:
            if not (source / name).exists():
                raise BadInput(f"The translation model's folder {source} has no {name}.")
    else:
        try:
            source = download(model, "main", needed_files(download(model, "main", ["config.json"]) / "config.json"))
        except TryAgain as error:
            failure.write_text(f"{error} A run after {RETRY_MINUTES} minutes tries again.")
            raise TryAgain(failure.read_text()) from error
    with TemporaryDirectory(dir=folder.parent) as scratch:
        (draft := Path(scratch, "model")).mkdir()
        convert(source, draft)
        if not folder.exists():
            draft.rename(folder)


def download(repository: str, revision: str, names: list[str]) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [Path(hf_hub_download(repository, name, revision=revision)) for name in names]
    except Exception as error:  # the hub's, the HTTP client's and the system's exceptions share no base class
        raise TryAgain(f"{repository} could not be downloaded from Hugging Face ({type(error).__name__}).") from error
    return paths[0].parent


def encoder_folder(store: Files, cache: Path) -> Path:
    """A local folder with the encoder. From a bucket, it is copied once for each running container."""
    if isinstance(store, Folder):
        return store.path(ENCODER_PREFIX)
    local = Folder(cache)
    for key in store.versions(ENCODER_PREFIX).keys() - local.versions(ENCODER_PREFIX).keys():
        with store.reading(key) as source, local.writing(key) as target:
            shutil.move(source, target)
    return local.path(ENCODER_PREFIX)


def spacy_models(cache: Path) -> dict[str, Path]:
    """The folder of each language's model, installed where it is missing."""
    version = catalogue.SPACY_VERSION
    return {
        language: conda.install(f"spacy-model-{name}", version, cache / "models", dependencies=False)
        / f"site-packages/{name}/{name}-{version}"
        for language, name in catalogue.SPACY_MODELS.items()
    }
