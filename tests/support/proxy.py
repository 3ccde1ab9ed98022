"""A loopback proxy in front of the tests' search server, which passes it off as Elasticsearch and fails on request.

It adapts the media types, the product header, the greeting and the name of BM25. All else is the real server's doing.
"""

import json
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import urllib3

REJECTED = {"type": "es_rejected_execution_exception", "reason": "the queue is full"}


class Proxy:
    def __init__(self, upstream, tls=None):
        parts = urlsplit(upstream)
        self.upstream = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/")
        credentials = parts.username and unquote(f"{parts.username}:{parts.password}")
        self.pool = urllib3.PoolManager(headers=urllib3.make_headers(basic_auth=credentials), retries=False, maxsize=8)
        self.version = self.pool.request("GET", self.upstream).json()["version"]
        self.tls, self.port, self.server = tls, 0, None

        self.disguise = True
        """False shows the server as what it is."""
        self.authorization = None
        """The header that every request must carry."""
        self.reject = 0
        """Answer this many of the next requests with 429."""
        self.fail_bulks = 0
        """In this many of the next bulk requests, leave out every other action, from the first, and say it failed."""
        self.bulk_status = 429
        self.rewrite = lambda path, reply: reply
        """Changes the JSON of each reply."""
        self.requests = []
        """Path and body of each request."""

        self.start()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        """Accept connections, on the same port as before."""
        self.server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.server.proxy, self.server.connections, self.port = self, [], self.server.server_port
        if self.tls:
            self.server.socket = self.tls.wrap_socket(self.server.socket, server_side=True)
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def stop(self):
        """Refuse connections, and cut those that are open."""
        if self.server:
            self.server.shutdown()
            self.server.server_close()
            for connection in self.server.connections:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)
            self.server = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self.pool.clear()

    def answer(self, method, target, headers, body):
        path = urlsplit(target).path
        self.requests.append((path, body))
        if self.authorization and headers["Authorization"] != self.authorization:
            return 401, {"error": {"type": "security_exception", "reason": "unable to authenticate"}}
        if self.reject > 0:
            self.reject -= 1
            return 429, {"error": REJECTED}
        if path.endswith("/_bulk") and self.fail_bulks > 0:
            self.fail_bulks -= 1
            return self.half_a_bulk(target, body)
        lacks_factor = self.version.get("distribution") == "opensearch" and int(self.version["number"][0]) >= 3
        if self.disguise and lacks_factor and method == "PUT" and "/_" not in path:
            body = body.replace(b'"BM25"', b'"LegacyBM25"')
        status, reply = self.forward(method, target, body)
        if self.disguise and path == "/" and reply:
            reply = {"version": {"number": "8.19.0", "build_flavor": "default"}, "tagline": "You Know, for Search"}
        return status, self.rewrite(path, reply)

    def forward(self, method, target, body):
        headers = {**self.pool.headers, "Content-Type": "application/json", "Accept": "application/json"}
        reply = self.pool.request(method, self.upstream + target, body=body or None, headers=headers)
        return reply.status, reply.json() if reply.data else None

    def half_a_bulk(self, target, body):
        lines, items = iter(body.splitlines(keepends=True)), []
        actions = [line if "delete" in json.loads(line) else line + next(lines) for line in lines]
        done = iter(self.forward("POST", target, b"".join(actions[1::2]))[1]["items"] if actions[1:] else [])
        for number, action in enumerate(actions):
            [(verb, subject)] = json.loads(action.splitlines()[0]).items()
            failure = {verb: {**subject, "status": self.bulk_status, "error": REJECTED}}
            items.append(next(done) if number % 2 else failure)
        return 200, {"errors": True, "items": items}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.connection)
        with suppress(OSError):
            super().handle()

    def relay(self):
        proxy, body = self.server.proxy, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = proxy.answer(self.command, self.path, self.headers, body)
        content = b"" if self.command == "HEAD" else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        if proxy.disguise or "distribution" not in proxy.version:
            self.send_header("X-Elastic-Product", "Elasticsearch")
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(search_url):
    with Proxy(search_url) as proxy:
        yield proxy
