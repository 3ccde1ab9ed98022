import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from clir.app import Clir

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")

# A suite started in the background inherits an ignored Ctrl-C, and so would the commands that it interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

pytest_plugins = [f"tests.support.{path.stem}" for path in sorted((Path(__file__).parent / "support").glob("*.py"))]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, offline and without the encoder unless a test asks for them."""
    for name in [name for name in os.environ if name.startswith("CLIR_") and not name.startswith("CLIR_TEST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("CLIR_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLIR_OFFLINE", "1")
    monkeypatch.setenv("CLIR_ENCODER", "none")
    return tmp_path / "home"


@pytest.fixture
def app(home):
    return Clir(home)


@pytest.fixture
def clir():
    """Run the real command, and expect success unless `check` is false."""

    def run(*arguments, input=None, check=True):
        command = [Path(sys.executable).with_name("clir"), *map(str, arguments)]
        done = subprocess.run(command, input=input, capture_output=True, text=True, timeout=300)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == 0 or not check, done.stderr
        return done

    return run
