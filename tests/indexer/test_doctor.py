import shutil

from benchmarks.servers import free_port
from clir.app import Clir
from indexer.health import examine
from tests.support.jobs import index, numbered, read, write_jsonl


def troubles(app):
    return {part: text for level, part, text in examine(app) if level != "ok" and part != "home"}


def test_a_sound_installation_has_no_troubles(app, tmp_path):
    assert troubles(app) == {}
    index(app, write_jsonl(tmp_path / "a.jsonl", numbered(2)), until="summaries")
    assert troubles(app) == {}


def test_each_trouble_names_the_command_that_mends_it(app, home, clir, tmp_path):
    index(app, write_jsonl(tmp_path / "a.jsonl", [{"text": "Le robinet fuit.", "lang": "fr"}]))
    read(app, write_jsonl(tmp_path / "b.jsonl", numbered(2)))
    shutil.rmtree(home / "index")
    done = clir("doctor", check=False)
    assert (done.returncode, done.stderr) == (1, "error: not working: index\n")
    for mend in ("clir reindex", "clir jobs resume 2", "clir worker", "clir engines add neural --pair fr-en"):
        assert mend in done.stdout


def test_a_new_database_beside_the_old_file_is_noticed(setup, app):
    (app.settings.home / "clir.db").touch()
    assert ("clir restore" in troubles(app).get("database", "")) == (not app.db.embedded)


def test_servers_that_are_down_are_named_without_their_passwords(home):
    nowhere = f"user:secret@127.0.0.1:{free_port()}"
    found = troubles(Clir(home, search_url=f"http://{nowhere}", broker_url=f"redis://{nowhere}"))
    found |= troubles(Clir(home, database_url=f"postgresql://{nowhere}/clir"))
    assert found.keys() >= {"index", "broker", "workers", "database"}
    assert "secret" not in str(found)
