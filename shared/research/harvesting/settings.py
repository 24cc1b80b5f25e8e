"""Where the harvests go and how they sign in, read from the environment as the other settings are."""

from datetime import date

from pydantic import Field, SecretStr

from shared.config import Settings


class HarvestSettings(Settings):
    arxiv_url: str = "https://oaipmh.arxiv.org/oai"
    arxiv_set: str = ""
    # No record is stamped earlier.
    arxiv_from: date = date(2005, 9, 16)
    openaire_url: str = "https://api.openaire.eu/graph/v3"
    openaire_token: SecretStr = SecretStr("")
    openaire_refresh_token: SecretStr = SecretStr("")
    openaire_token_url: str = "https://services.openaire.eu/uoa-user-management/api/users/getAccessToken"
    openalex_url: str = "https://api.openalex.org"
    openalex_key: SecretStr = SecretStr("")
    # Seconds between requests, in place of what each service asks for.
    harvest_pause: float | None = Field(default=None, ge=0, le=60)
    harvest_contact: str = ""
    # Neither OpenAIRE nor OpenAlex says what has changed, so a grant or an article is asked about again after this.
    harvest_again_days: int = Field(default=30, ge=0, le=36500)
