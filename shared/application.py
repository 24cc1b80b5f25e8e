"""The connections and models that the settings call for. Each is made on first use, and imports only what it needs."""

import os
from functools import cache, cached_property
from typing import TYPE_CHECKING

from shared.config import Settings
from shared.connectors import aws, documents
from shared.connectors.files import Files, open_store
from shared.feedback.store import Store
from shared.feedback.texts import Recipe
from shared.text import catalogue
from shared.text.analysis import Analyser, LanguageDetector

if TYPE_CHECKING:
    from shared.connectors.search import Index
    from shared.connectors.workflow import Workflow
    from shared.feedback.translation.sending import Sender
    from shared.text.vectors import Embedder


class Application:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.recipe = Recipe(
            detector=catalogue.DETECTORS[settings.analyser],
            translator=None if settings.translator == "none" else settings.translator,
            analyser=catalogue.ANALYSERS[settings.analyser],
            encoder=catalogue.ENCODER,
        )

    @cached_property
    def store(self) -> Store:
        if self.settings.documents_secret:
            return Store(documents.connect_documentdb(self.settings.documents_secret, self.settings.cache))
        return Store(documents.connect(self.settings.documents_url))

    @cached_property
    def files(self) -> Files:
        return open_store(self.settings.processing_store)

    @cached_property
    def models(self) -> Files:
        return open_store(self.settings.models_store)

    @cached_property
    def index(self) -> "Index":
        from shared.connectors import search
        from shared.feedback.index_mapping import INDEX

        return search.Index(search.connect(self.settings.search_url, signed=self.settings.search_signed), INDEX)

    @cached_property
    def workflow(self) -> "Workflow":
        from shared.connectors.workflow import Workflow

        return Workflow(self.settings.workflow_url)

    @cached_property
    def detector(self) -> LanguageDetector:
        if self.settings.analyser == "comprehend":
            from shared.connectors.comprehend import Comprehend

            return Comprehend(aws.client("comprehend"))
        from shared.text.language import LocalDetector

        return LocalDetector()

    @cached_property
    def analyser(self) -> Analyser:
        if self.settings.analyser == "comprehend":
            from shared.connectors.comprehend import Comprehend

            return Comprehend(aws.client("comprehend"))
        import numpy as np

        from shared.connectors import models
        from shared.text.local_analysis import LocalAnalyser

        with self.models.reading(models.SENTIMENT_KEY) as path:
            return LocalAnalyser(self.embedder, np.load(path), models.spacy_models(self.settings.cache))

    @cached_property
    def embedder(self) -> "Embedder":
        from shared.feedback.embedding import StoredEmbedder

        return StoredEmbedder(self.store, self.recipe.encoder, lambda: self._encoder)

    @cached_property
    def _encoder(self) -> "Embedder":
        from shared.connectors.models import encoder_folder
        from shared.text.encoder import Encoder

        return Encoder(encoder_folder(self.models, self.settings.cache))

    @cached_property
    def sender(self) -> "Sender":
        from shared.connectors.etranslation import ETranslation
        from shared.feedback.translation.sending import Sender

        settings = self.settings
        settings.check_etranslation()
        account = settings.etranslation_application, settings.etranslation_password.get_secret_value()
        if settings.etranslation_secret:
            secret = aws.read_secret(settings.etranslation_secret)
            account = secret["application"], secret["password"]
        return Sender(
            name=settings.translator,
            service=ETranslation(settings.etranslation_url, *account),
            callback_url=settings.callback_url,
            timeout=settings.translation_timeout,
            attempts=settings.translation_attempts,
            store=self.store,
            workflow=self.workflow,
        )


@cache
def application() -> Application:
    """One for each process, so that a warm function keeps its connections and models."""
    return Application(Settings.read(os.environ))
