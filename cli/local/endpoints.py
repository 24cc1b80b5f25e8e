"""Loopback HTTP servers: the parts of AWS that the engine and the workers call, and the callback API."""

import json
import math
import secrets
import threading
import time
from abc import ABC, abstractmethod
from base64 import b64encode
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

# Lambda's limit on an event.
MAX_BODY_BYTES = 6 * 2**20
# At most 50 documents are in flight, and each brings two calls.
CALLBACKS_IN_TEN_SECONDS = 500

Invoke = Callable[[str, Any], dict[str, Any]]


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)


class Endpoint(ABC):
    """Binds at once, so that its address can be given out before it knows how to answer."""

    def __init__(self, port: int = 0) -> None:
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            timeout = 60

            def do_POST(self) -> None:
                size = self.headers.get("Content-Length", "0")
                if self.headers.get("Transfer-Encoding") or not size.isdecimal():
                    reply = Reply(411)
                elif int(size) > MAX_BODY_BYTES:
                    reply = Reply(413)
                else:
                    address = urlsplit(self.path)
                    reply = endpoint.answer(unquote(address.path), address.query, self.rfile.read(int(size)))
                self.send_response(reply.status)
                for name, value in {"Content-Length": str(len(reply.body)), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.body)

            do_GET = do_POST

            def log_message(self, *_: object) -> None:
                """Addresses hold secrets."""

        class Server(ThreadingHTTPServer):
            request_queue_size = 128

            def handle_error(self, *_: object) -> None:
                """A caller that has hung up needs no answer."""

        self.server = Server(("127.0.0.1", port), Handler)
        self.address = f"http://127.0.0.1:{self.server.server_port}"

    @abstractmethod
    def answer(self, path: str, query: str, body: bytes) -> Reply: ...

    def __enter__(self) -> Self:
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.server.shutdown()
        self.server.server_close()


class Services(Endpoint):
    """Lambda's Invoke, S3's GetObject for a Map's manifest, and SendTaskSuccess. A secret path keeps others out."""

    invoke: Invoke
    send_task_success: Callable[[str, str], bool]

    def __init__(self, files: Path) -> None:
        super().__init__()
        self.files = files
        self.secret = secrets.token_urlsafe(24)

    def url(self, service: str) -> str:
        return f"{self.address}/{self.secret}/{service}"

    def answer(self, path: str, query: str, body: bytes) -> Reply:
        _, secret, service, *rest = f"{path}//".split("/")
        if not secrets.compare_digest(secret.encode(), self.secret.encode()):
            return Reply(404)
        if service == "lambda":
            outcome = self.invoke(rest[2].rpartition(":")[2], json.loads(body))
            if "error" in outcome:
                return Reply(200, json.dumps(outcome["error"]).encode(), {"X-Amz-Function-Error": "Unhandled"})
            return Reply(200, json.dumps(outcome["result"]).encode())
        if service == "s3":
            return Reply(200, self.files.joinpath(*rest[1:]).read_bytes())
        call = json.loads(body)
        if self.send_task_success(call["taskToken"], call["output"]):
            return Reply(200, b"{}")
        return Reply(400, b'{"__type": "TaskTimedOut"}')


class Callbacks(Endpoint):
    """Does API Gateway's part. A tunnel or a reverse proxy brings eTranslation's calls here."""

    def __init__(self, port: int, invoke: Invoke) -> None:
        super().__init__(port)
        self.invoke = invoke
        self.recent: deque[float] = deque([-math.inf], maxlen=CALLBACKS_IN_TEN_SECONDS)

    def answer(self, path: str, query: str, body: bytes) -> Reply:
        if time.monotonic() - self.recent[0] < 10:
            return Reply(429)
        self.recent.append(time.monotonic())
        event = {
            "pathParameters": {"ticket": path.rpartition("/")[2]},
            "queryStringParameters": dict(parse_qsl(query)),
            "body": b64encode(body).decode(),
            "isBase64Encoded": True,
        }
        result = self.invoke("translation_callback", event).get("result")
        return Reply(result["statusCode"], result["body"].encode()) if result else Reply(502)
