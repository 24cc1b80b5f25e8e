"""A real web server on loopback, which serves what a test gives it and notes what it was asked."""

import threading
from contextlib import contextmanager
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type


class Website(BaseHTTPRequestHandler):
    """A page is its content, or (status, headers), or a list of those to give in turn."""

    def do_GET(self):
        page = self.server.pages.get(self.path, (404, {}))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        body = b"" if isinstance(page, tuple) else page.encode() if isinstance(page, str) else page
        tag = f'"{sha256(body).hexdigest()}"'
        usual = {"ETag": tag, "Content-Type": guess_type(self.path)[0] or "text/html"}
        status, headers = page if isinstance(page, tuple) else (200, usual)
        if self.headers["If-None-Match"] == tag:
            status, body = 304, b""
        self.server.asked.append((self.path, status))
        self.server.agent = self.headers["User-Agent"]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def website():
    with ThreadingHTTPServer(("127.0.0.1", 0), Website) as server:
        server.pages, server.asked, server.url = {}, [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
