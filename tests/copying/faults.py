"""A loopback proxy in front of a real OpenSearch. It makes faults, and stands in for Elasticsearch's replies."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes


class Proxy:
    """`answer(request)` gives a status and bytes or a JSON value, or None to drop the connection."""

    def __init__(self, upstream):
        self.upstream = urllib3.connection_from_url(upstream, maxsize=8)
        self.answer = self.forward
        self.requests = []

    def forward(self, request, body=None):
        kind = {"content-type": request.headers["content-type"]}
        reply = self.upstream.urlopen(request.method, request.path, (body or request.body) or None, kind)
        return reply.status, reply.data

    def sent(self, part):
        return [request for request in self.requests if part in request.path]

    def __enter__(self):
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def relay(self):
                headers = {name.lower(): value for name, value in self.headers.items()}
                request = Request(
                    self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0)))
                )
                proxy.requests.append(request)
                if reply := proxy.answer(request):
                    content = reply[1] if isinstance(reply[1], bytes) else json.dumps(reply[1]).encode()
                    self.send_response(reply[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

            do_GET = do_POST = do_PUT = do_DELETE = relay

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()
