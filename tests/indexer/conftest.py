import pytest


@pytest.fixture(autouse=True)
def quick(monkeypatch, home):
    """English documents then need no dictionary, and a dead worker is soon missed."""
    monkeypatch.setenv("CLIR_READING_LANGUAGES", "en")
    monkeypatch.setenv("CLIR_WORKER_PROCESSES", "1")
    monkeypatch.setenv("CLIR_LEASE_SECONDS", "5")
