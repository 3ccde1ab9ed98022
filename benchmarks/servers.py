"""Throw-away OpenSearch, Valkey and PostgreSQL servers on free loopback ports, for tests and benchmarks.

Each is a context manager that gives the server's URL. Programs come from conda-forge on first use.
"""

from __future__ import annotations

import asyncio
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import platformdirs
import urllib3
from filelock import FileLock

START_SECONDS = 300
AS_ROOT = os.geteuid() == 0
NOBODY = 65534
# OpenSearch and PostgreSQL refuse to run as root, and `nobody` cannot read root's own cache folder.
UNPRIVILEGED: dict[str, Any] = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if AS_ROOT else {}
CACHE = (platformdirs.site_cache_path if AS_ROOT else platformdirs.user_cache_path)("clir-servers")


def install(package: str, version: str = "*") -> Path:
    """The prefix that holds a conda-forge package."""
    prefix = CACHE / f"{package}-{version}".rstrip("-.*")
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "complete").exists():
            print(f"Installing {package} from conda-forge into {prefix}", file=sys.stderr)
            # In a process of its own: rattler's threads would outlive the call and upset a later fork.
            subprocess.run([sys.executable, "-P", __file__, f"{package} {version}", prefix], check=True)
            (prefix / "complete").touch()
    return prefix


async def _install(spec: str, prefix: str) -> None:
    import rattler

    records = await rattler.solve(["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def opensearch(heap: str = "384m", quick_start: bool = True) -> Iterator[str]:
    """`quick_start` does without the optimising compiler, so turn it off to measure speed."""
    prefix, port = install("opensearch", "3.*"), free_port()
    program, url = prefix / "libexec/opensearch", f"http://127.0.0.1:{port}"
    with _folder() as home:
        for name in ("logs", "plugins", "tmp"):
            (home / name).mkdir()
        for name in ("bin", "lib", "modules", "agent"):
            (home / name).symlink_to(program / name)
        shutil.copytree(program / "config", home / "config")
        environment = {
            "OPENSEARCH_HOME": str(home),
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_TMPDIR": str(home / "tmp"),
            "OPENSEARCH_JAVA_OPTS": f"-Xms{heap} -Xmx{heap}" + " -XX:TieredStopAtLevel=1" * quick_start,
        }
        command = [
            f"{program}/bin/opensearch",
            "-Ediscovery.type=single-node",
            "-Enetwork.host=127.0.0.1",
            f"-Ehttp.port={port}",
            f"-Etransport.port={free_port()}",
            "-Ecluster.routing.allocation.disk.threshold_enabled=false",
        ]
        _hand_over(home)
        with _running(command, home, lambda: _answers(f"{url}/_cluster/health"), environment):
            yield url


@contextmanager
def valkey() -> Iterator[str]:
    programs, port, password = install("valkey-server") / "bin", free_port(), secrets.token_hex(8)
    command = [f"{programs}/valkey-server", "--bind", "127.0.0.1", "--port", str(port), "--requirepass", password]
    with _folder() as home:
        _hand_over(home)
        with _running([*command, "--save", "", "--databases", "256"], home, lambda: listens(port)):
            yield f"redis://:{password}@127.0.0.1:{port}/0"


@contextmanager
def postgresql(durable: bool = False) -> Iterator[str]:
    """`durable` waits for the disk on commit, as a real server does."""
    programs, port, password = install("postgresql") / "bin", str(free_port()), secrets.token_hex(8)
    with _folder() as home:
        (home / "password").write_text(password)
        _hand_over(home)
        options = ["--username=clir", "--pwfile=password", "--auth=password", "--encoding=UTF8", "--no-locale"]
        create = [f"{programs}/initdb", "--no-sync", *options, "data"]
        subprocess.run(create, cwd=home, check=True, stdout=subprocess.DEVNULL, **UNPRIVILEGED)
        command = [f"{programs}/postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        command += ["--max_connections=300", f"--fsync={durable}"]
        probe = [f"{programs}/pg_isready", "--quiet", "-h", "127.0.0.1", "-p", port]
        with _running(command, home, lambda: subprocess.run(probe).returncode == 0, stop=signal.SIGQUIT):
            yield f"postgresql://clir:{password}@127.0.0.1:{port}/postgres"


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _answers(url: str) -> bool:
    try:
        return urllib3.request("GET", url, retries=False, timeout=30).status == 200
    except urllib3.exceptions.HTTPError:
        return False


@contextmanager
def _folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="clir-server-", ignore_cleanup_errors=True) as name:
        yield Path(name)


def _hand_over(home: Path) -> None:
    if AS_ROOT:
        for path in (home, *home.rglob("*")):
            os.chown(path, NOBODY, NOBODY, follow_symlinks=False)


@contextmanager
def _running(
    command: Sequence[str],
    home: Path,
    ready: Callable[[], bool],
    environment: Mapping[str, str] = {},
    stop: signal.Signals = signal.SIGKILL,
) -> Iterator[None]:
    log = home / "output"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command,
            cwd=home,
            env={"PATH": os.environ["PATH"], "LC_ALL": "C", **environment},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            **UNPRIVILEGED,
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{log.read_text(errors='replace')[-3000:]}")
            time.sleep(0.1)
        yield
    finally:
        server.send_signal(stop)
        server.wait()


if __name__ == "__main__":
    asyncio.run(_install(*sys.argv[1:]))
