"""Requests to one cluster: credentials, retries, and errors that quote neither a password nor a document."""

import json
import re
import time
from base64 import b64encode
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from opensearchpy import Connection, SSLError, TransportError

from shared.config import PREFIX, Settings
from shared.connectors import aws, search
from shared.copying.request import CopyRequest, End
from shared.errors import BadInput, TryAgain

# Seconds before each try. Together they outlast a full write queue, and stay well within a scroll's life.
PAUSES = (0, 0.25, 0.5, 1, 2, 4, 8, 16)
# A wrong address should be told at once.
QUICK = PAUSES[:3]
SOURCE_KEY = re.compile(r'"_source"\s*:\s*')
# Only a value's end is wanted, and Python refuses to convert a very long integer.
SKIPPER = json.JSONDecoder(parse_int=len, parse_float=len, strict=False)


def passes(status: object) -> bool:
    """Whether a later try may succeed. A request that got no answer has no number."""
    return not isinstance(status, int) or status in (408, 429) or status >= 500


@dataclass(frozen=True)
class Cluster:
    """`role` is "source" or "target"."""

    role: str
    connection: Connection
    headers: Mapping[str, str] = field(repr=False)
    pauses: tuple[float, ...]

    def tries(self) -> Iterator[None]:
        return map(time.sleep, self.pauses)

    def ask(self, method: str, path: str, body: Any = None, ignore: Container[int] = (), **params: str) -> Any:
        """The reply, or None for a status in `ignore`."""
        return self._parse(self._send(method, path, body, ignore, params))

    def documents(self, path: str, body: Any, **params: str) -> Any:
        """A reply in which each `_source` is JSON text, as it was stored. Parsed, 1.10 would become 1.1."""
        text, parts, end = self._send("POST", path, body, (), params), [], 0
        while found := SOURCE_KEY.search(text, end):
            parts.append(text[end : found.end()])
            end = SKIPPER.raw_decode(text, found.end())[1]
            # A bulk request takes a line for each document, and JSON has line ends only between its values.
            parts.append(json.dumps(text[found.end() : end].replace("\n", " ").replace("\r", " ")))
        return self._parse("".join(parts) + text[end:])

    def _send(self, method: str, path: str, body: Any, ignore: Container[int], params: dict[str, str]) -> str:
        headers = {**self.headers, "content-type": f"application/{'x-ndjson' if isinstance(body, bytes) else 'json'}"}
        content = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        for _ in self.tries():
            try:
                return str(self.connection.perform_request(method, path, params, content, headers=headers)[2])
            except TransportError as error:
                status, reason = error.status_code, _reason(error)
                if isinstance(error, SSLError) and re.search("CERTIFICATE_VERIFY|WRONG_VERSION", str(error)):
                    raise BadInput(
                        f"{self} offers no trusted certificate. Check https against http, or name its authority's"
                        " certificate in SSL_CERT_FILE."
                    ) from None
            if status in ignore:
                return "null"
            if status == 401:
                names = f"{PREFIX}COPY_{self.role.upper()}_USERNAME and _PASSWORD, or _API_KEY"
                raise BadInput(f"{self} wants other credentials. They come from {names}, or from a secret.")
            if not passes(status):
                raise BadInput(f"{self} refused {method} {path} with status {status}{reason}.")
        raise TryAgain(f"{self} " + (f"kept answering {status}." if isinstance(status, int) else "does not answer."))

    def _parse(self, text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise BadInput(f"{self} does not answer as OpenSearch or Elasticsearch does.") from None

    def __str__(self) -> str:
        return f"The {self.role} cluster at {self.connection.host}"


class Clusters(NamedTuple):
    source: Cluster
    target: Cluster


def connect(
    request: CopyRequest, settings: Settings, environment: Mapping[str, str], pauses: tuple[float, ...] = PAUSES
) -> Clusters:
    ends = {"source": request.source, "target": request.target}
    return Clusters(*(Cluster(role, *_reach(role, end, settings, environment), pauses) for role, end in ends.items()))


def _reach(
    role: str, end: End, settings: Settings, environment: Mapping[str, str]
) -> tuple[Connection, dict[str, str]]:
    if not (url := end.url or settings.search_url):
        raise BadInput(f"The copy's {role} needs a url, since Hemicycle has no cluster of its own here.")
    signed = end.signed if end.url else settings.search_signed
    prefix = f"{PREFIX}COPY_{role.upper()}_"
    account = {name: environment.get(prefix + name.upper()) for name in ("username", "password", "api_key") if end.url}
    if end.secret:
        account = _read_secret(end.secret, url)
    headers = {}
    if key := account.get("api_key"):
        if not re.fullmatch(r"[!-~]+", key := key.strip()):
            raise BadInput(f"The {role}'s API key must be in its encoded form, on one line.")
        headers["authorization"] = f"ApiKey {key}"
    elif user := account.get("username"):
        headers["authorization"] = "Basic " + b64encode(f"{user}:{account.get('password') or ''}".encode()).decode()
    # The client itself would parse the documents, and would retry without a pause.
    return search.connect(url, signed=signed).transport.get_connection(), headers


def _read_secret(name: str, url: str) -> dict[str, Any]:
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        secret = aws.read_secret(name)
    except (BotoCoreError, ClientError, ValueError) as error:
        cause = error.response["Error"]["Code"] if isinstance(error, ClientError) else type(error).__name__
        raise BadInput(f"The secret for {url} cannot be read as JSON ({cause}).") from None
    # Otherwise whoever may start a copy could have the password sent to an address of their own.
    if not isinstance(secret, dict) or str(secret.get("url")).rstrip("/") != url:
        raise BadInput(f"The secret {name} must have the url {url} to be used for that cluster.")
    return secret


def _reason(error: TransportError) -> str:
    """Only the cluster's own account is passed on: a gateway's page may repeat the request."""
    cause = error.info.get("error") if isinstance(error.info, dict) else None
    if not isinstance(cause, dict):
        return ": the address may not be the cluster's own" if error.status_code in (400, 404, 405) else ""
    return f": {str((cause.get('root_cause') or [cause])[0].get('reason'))[:400]}"
