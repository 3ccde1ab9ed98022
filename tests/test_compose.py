"""docker-compose.yml, as Compose itself reads it. No Docker engine is needed."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from benchmarks import servers

PASSWORDS = {"ELASTIC_PASSWORD": "one111", "POSTGRES_PASSWORD": "two222", "VALKEY_PASSWORD": "three3"}
OURS = ("portal", "query-worker", "bulk-worker")


@pytest.fixture
def configure(tmp_path, pytestconfig):
    shutil.copy(pytestconfig.rootpath / "docker-compose.yml", tmp_path)
    command = [servers.install("docker-compose") / "bin/docker-compose", "config", "--format=json"]

    def run(values):
        example = (pytestconfig.rootpath / ".env.example").read_text()
        (tmp_path / ".env").write_text(example + "".join(f"{name}={value}\n" for name, value in values.items()))
        return subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)

    return run


@pytest.fixture
def services(configure):
    done = configure(PASSWORDS | {"CLIR_READING_LANGUAGES": "en,fr"})
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_no_password_has_a_default(configure, missing):
    done = configure({name: value for name, value in PASSWORDS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_only_the_portal_is_published_and_only_on_loopback(services):
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert published == [("portal", "127.0.0.1")]


def test_every_service_has_a_health_check_and_a_volume(services):
    assert [name for name, service in services.items() if not {"healthcheck", "volumes"} <= service.keys()] == []


@pytest.mark.parametrize("name", OURS)
def test_our_services_wait_for_the_servers_and_get_their_passwords_and_the_settings(services, name):
    environment = services[name]["environment"]
    urls = [urlsplit(environment[f"CLIR_{kind}_URL"]) for kind in ("SEARCH", "DATABASE", "BROKER")]
    assert [url.password for url in urls] == list(PASSWORDS.values())
    for url in urls:
        assert url.password in services[url.hostname]["environment"].values()
        assert services[name]["depends_on"][url.hostname]["condition"] == "service_healthy"
    assert environment["CLIR_READING_LANGUAGES"] == "en,fr"


def test_our_commands_pass_their_health_checks_and_stop_cleanly_outside_a_container(services, cluster, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    port = str(servers.free_port())

    def here(text):
        return text.replace("0.0.0.0", "127.0.0.1").replace("8000", port)

    def healthy(name):
        return subprocess.run(here(services[name]["healthcheck"]["test"][1]), shell=True).returncode == 0

    assert not healthy("portal") and not healthy("bulk-worker")
    with ExitStack() as running:
        processes = []
        for name in OURS:
            processes.append(running.enter_context(subprocess.Popen(map(here, services[name]["command"]))))
            running.callback(processes[-1].terminate)
        deadline = time.monotonic() + 180
        for name in OURS:
            while not healthy(name):
                assert time.monotonic() < deadline and all(process.poll() is None for process in processes)
                time.sleep(1)
    assert [process.returncode for process in processes] == [0, 0, 0]
