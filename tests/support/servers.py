"""Real servers for the tests: started once a session, with a fresh corner of each for every test.

CLIR_TEST_SEARCH_URL, CLIR_TEST_DATABASE_URL and CLIR_TEST_BROKER_URL name servers to use instead. Several runs can
share them. The broker's numbered databases from 1 up are emptied, so it must hold nothing of value.
"""

import os
import secrets
from contextlib import nullcontext
from typing import NamedTuple
from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from benchmarks import servers
from clir.search.backends.server import ServerBackend


class Cluster(NamedTuple):
    search_url: str
    search_prefix: str
    database_url: str
    broker_url: str


def given_or_started(variable, start):
    return nullcontext(os.environ[variable]) if os.environ.get(variable) else start()


def with_path(url, path):
    return urlsplit(url)._replace(path=f"/{path}").geturl()


@pytest.fixture(scope="session")
def search_url():
    with given_or_started("CLIR_TEST_SEARCH_URL", servers.opensearch) as url:
        yield url


@pytest.fixture(scope="session")
def postgresql_server():
    with given_or_started("CLIR_TEST_DATABASE_URL", servers.postgresql) as url:
        yield url


@pytest.fixture(scope="session")
def valkey_server():
    with given_or_started("CLIR_TEST_BROKER_URL", servers.valkey) as url:
        yield url


@pytest.fixture
def search_prefix(search_url):
    prefix = f"clir-test-{secrets.token_hex(6)}"
    yield prefix
    backend = ServerBackend(search_url, prefix)
    for index in backend.indexes():
        backend.drop(index)


@pytest.fixture
def database_url(postgresql_server):
    """An empty PostgreSQL database."""
    name = f"clir_test_{secrets.token_hex(6)}"
    with psycopg.connect(postgresql_server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield with_path(postgresql_server, name)
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def broker_url(valkey_server):
    """An empty Valkey database. They are taken in turn, so that a test's last messages don't reach the next test."""
    with redis.Redis.from_url(with_path(valkey_server, 0)) as claims:
        databases = int(claims.config_get("databases")["databases"]) - 1
        for _ in range(databases):
            number = claims.incr("clir-test:turn") % databases + 1
            if claims.set(f"clir-test:{number}", "taken", nx=True, ex=3600):
                break
        else:
            pytest.fail("every database of the test broker is taken")
        url = with_path(valkey_server, number)
        with redis.Redis.from_url(url) as database:
            database.flushdb()
        yield url
        claims.delete(f"clir-test:{number}")


@pytest.fixture
def cluster(home, search_url, search_prefix, database_url, broker_url, monkeypatch):
    """Points the settings at the three servers."""
    cluster = Cluster(search_url, search_prefix, database_url, broker_url)
    for name, value in cluster._asdict().items():
        monkeypatch.setenv(f"CLIR_{name.upper()}", value)
    return cluster


@pytest.fixture(params=["embedded", "cluster"])
def setup(request, home):
    """Runs a test on both set-ups, and gives the name of each."""
    if request.param == "cluster":
        request.getfixturevalue("cluster")
    return request.param


@pytest.fixture(autouse=True)
def servers_before_settings(request, home):
    """`app` reads the settings once, so the servers come first whatever the order of a test's arguments."""
    for name in {"setup", "cluster"}.intersection(request.fixturenames):
        request.getfixturevalue(name)
