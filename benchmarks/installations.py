"""Fresh installations, embedded or on servers, driven through the real command."""

from __future__ import annotations

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
import psycopg

from benchmarks import servers
from clir.app import Clir
from indexer import leases

CLIR = str(Path(sys.executable).with_name("clir"))
_JSON = {"Content-Type": "application/json"}


class Cost(NamedTuple):
    seconds: float
    cpu: float
    """Seconds, in all of the command's processes."""
    megabytes: float
    """The peak of their summed resident memory."""


def cost(command: Sequence[object], environment: dict[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as said:
        start, before, peak = time.perf_counter(), os.times(), 0
        process = psutil.Popen(list(map(str, command)), env=environment, stdout=said, stderr=said)
        family, looks = [process], 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()] if looks % 20 == 0 else family
                peak = max(peak, sum(member.memory_info().rss for member in family))
            looks += 1
            time.sleep(0.025)
        seconds, after = time.perf_counter() - start, os.times()
        if process.returncode:
            said.seek(0)
            raise RuntimeError(said.read()[-2000:])
    return Cost(seconds, sum(after[2:4]) - sum(before[2:4]), peak / 1e6)


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Client:
    """Of a portal, on one connection."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)

    def call(self, path: str, body: object = None) -> bytes:
        """A POST if there is a body. Raises OSError unless it succeeds."""
        try:
            self._connection.request("POST" if body else "GET", path, body and json.dumps(body), _JSON)
            reply = self._connection.getresponse()
            content = reply.read()
        except (OSError, HTTPException) as error:
            self._connection.close()
            raise OSError(error) from error
        if reply.status >= 300:
            raise OSError(f"{path[:40]}: {reply.status} {content[:200]!r}")
        return content

    def wait_for(self, path: str, server: subprocess.Popen[bytes]) -> None:
        while server.poll() is None:
            with suppress(OSError):
                self.call(path)
                return
            time.sleep(0.05)
        raise RuntimeError("the portal did not start")


class Installation:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self.folder, self._settings = folder, settings
        self.app = Clir(folder / "home", **settings)

    def environment(self, home: str = "home") -> dict[str, str]:
        others = {name: value for name, value in os.environ.items() if not name.startswith("CLIR_")}
        own = {f"CLIR_{name.upper()}": value for name, value in self._settings.items()}
        return others | own | {"CLIR_HOME": str(self.folder / home), "CLIR_CACHE": str(self.app.settings.cache)}

    def run(self, *arguments: object) -> Cost:
        return cost([CLIR, *arguments], self.environment())

    def output(self, *arguments: str, given: str = "") -> str:
        """For short commands, which `run` would slow down by watching them."""
        options: dict[str, Any] = {"env": self.environment(), "capture_output": True, "text": True}
        return subprocess.run([CLIR, *arguments], input=given, check=True, **options).stdout

    @contextmanager
    def running(self, *command: object) -> Iterator[subprocess.Popen[bytes]]:
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(list(map(str, command)), env=self.environment(), **quiet) as process:
            try:
                yield process
            finally:
                process.terminate()

    @contextmanager
    def portal(self) -> Iterator[int]:
        """The port of `clir serve` without its worker, which would start on the stages that are left."""
        port, waitress = free_port(), Path(CLIR).with_name("waitress-serve")
        options = f"--listen=127.0.0.1:{port}", "--threads=8", "--call", "webapp.app:create_app"
        with self.running(waitress, *options) as server:
            Client(port).wait_for("/healthz", server)
            yield port

    @contextmanager
    def workers(self, count: int, queues: str = "bulk", pinned: bool = False) -> Iterator[None]:
        """Each has one bulk process and a home of its own. Pinned, each is held to a core."""
        started = []
        try:
            for n in range(count):
                pin = ["taskset", "--cpu-list", str(sorted(os.sched_getaffinity(0))[n])] if pinned else []
                environment = self.environment(f"worker-{n}") | {"CLIR_WORKER_PROCESSES": "1"}
                command = [*pin, CLIR, "worker", "--queues", queues]
                started.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))
            while leases.count(self.app.db, leases.BULK, leases.QUERIES) < count * len(queues.split(",")):
                if any(worker.poll() is not None for worker in started):
                    raise RuntimeError("a worker did not start")
                time.sleep(0.2)
            yield
        finally:
            for worker in started:
                worker.terminate()
            for worker in started:
                worker.wait()


class Servers(NamedTuple):
    search: str
    database: str
    broker: str


@contextmanager
def running_servers() -> Iterator[Servers]:
    """Those that the tests' variables name, or else new ones."""
    starts = {
        "SEARCH": lambda: servers.opensearch("1g", quick_start=False),
        "DATABASE": lambda: servers.postgresql(durable=True),
        "BROKER": servers.valkey,
    }
    with ExitStack() as stack:
        yield Servers(*(os.environ.get(f"CLIR_TEST_{n}_URL") or stack.enter_context(s()) for n, s in starts.items()))


@contextmanager
def installation(on: Servers | None = None, **settings: str) -> Iterator[Installation]:
    with tempfile.TemporaryDirectory(prefix="clir-benchmark-") as folder:
        if on is None:
            yield Installation(Path(folder), settings)
            return
        name = f"clir_benchmark_{secrets.token_hex(4)}"
        database = urlsplit(on.database)._replace(path=f"/{name}").geturl()
        urls = {"search_url": on.search, "search_prefix": name, "database_url": database, "broker_url": on.broker}
        with psycopg.connect(on.database, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
            made = Installation(Path(folder), settings | urls)
            try:
                yield made
            finally:
                for index in made.app.index.indexes():
                    made.app.index.drop(index)
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
