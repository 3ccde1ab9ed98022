"""What a release promises: it installs and runs outside the checkout, and opens what earlier ones stored."""

import os
import shutil
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest

from clir import Clir
from clir.text.languages import Pair

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/stored_home").glob("*.zip")), ids=lambda path: path.stem)
def test_a_home_of_an_earlier_release_opens_whole(stored, home, clir):
    zipfile.ZipFile(stored).extractall(home)
    for _ in ("as it was stored", "rebuilt"):
        app = Clir(home)
        hit = app.search("refund lang:ja", collections=["sample"]).hits[0]
        assert (hit.id, hit.translated.title) == ("refunds", "Getting a reimbursement")
        assert "refunds" in [hit.id for hit in app.search("reimbursement").hits]
        assert app.glossary.lookup("端末", Pair("ja", "en"))[0].text == "handset"
        assert app.models.lookup("切符", Pair("ja", "en"))[0].key == "ticket"
        assert "ann" in clir("user", "list").stdout
        clir("reindex")


def test_an_install_from_git_runs_the_demo_outside_the_checkout(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    for name in ("clir", "indexer", "webapp", "templates"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        subprocess.run(["git", *arguments], cwd=source, check=True, capture_output=True)
    install = ["install", "--no-deps", "--no-build-isolation", "--target", target, f"git+{source.as_uri()}"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    shutil.rmtree(source)

    # Without `site`, the checkout's editable install is not on the path.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(target), *site.getsitepackages()])}
    command = [sys.executable, "-S", target / "bin/clir", "demo", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as demo:
        try:
            address = next(line.split()[-1] for line in demo.stderr if line.startswith("The portal is at"))
            assert "<mark" in httpx.get(f"{address}/?q=refund", timeout=60).text
            assert httpx.get(f"{address}/static/portal.css").is_success
        finally:
            demo.terminate()
            demo.communicate()
