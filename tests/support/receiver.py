"""A web server on loopback that stands in for a webhook, Slack or Telegram."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.status = [], 200
        self.refusals = 0  # requests to answer with 503 first
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = 503 if self.server.refusals else self.server.status
        self.server.refusals -= bool(self.server.refusals)
        self.server.requests.append(
            SimpleNamespace(path=self.path, headers=self.headers, body=body, status=status)
        )
        reply = b'{"ok":true}' if self.path.startswith("/bot") else b"ok"
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass
