import shutil

import pytest

from clir.app import Clir
from clir.documents import deleting
from clir.documents.adding import add
from clir.documents.model import Document
from clir.errors import UnavailableError
from clir.search.index import rebuild
from clir.store import state
from clir.store.tables.documents import documents
from indexer import upkeep
from tests.support.jobs import assert_exactly, drain, found


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(rebuild, "_DOCUMENTS_PER_COMMIT", 2)
    monkeypatch.setattr(rebuild, "_GRACE_SECONDS", 0)


def valves(count):
    return [Document(str(n), "a valve", lang="en", metadata={"team": "red"}) for n in range(count)]


def test_reindex_keeps_the_writes_made_while_it_runs(setup, app):
    add(app, valves(5))
    old = set(app.index.indexes())
    writes = [
        lambda: add(app, [Document("0", "a pump", lang="en")]),
        lambda: deleting.delete(app, "default", ["1"]),
        lambda: add(app, [Document("new", "a valve", lang="en")]),
    ]

    def meanwhile(_count):
        if writes:
            writes.pop(0)()
        assert "4" in found(app, "valve")

    rebuild.rebuild(app, meanwhile)
    assert (found(app, "valve"), found(app, "pump")) == (["2", "3", "4", "new"], ["0"])
    assert old.isdisjoint(app.index.indexes())
    assert_exactly(app, 5)


def test_reindex_mends_a_lost_index(app, home):
    add(app, valves(3))
    shutil.rmtree(home / "index")
    with pytest.raises(UnavailableError, match="clir reindex"):
        found(app, "valve")
    rebuild.rebuild(app)
    assert found(app, "valve") == ["0", "1", "2"]


@pytest.mark.parametrize("notice", [upkeep.keep_up, upkeep.renew_index])
def test_a_write_does_not_hide_that_the_index_was_wiped(setup, home, notice):
    app = Clir(home, reading_languages=["en"])
    add(app, valves(2))
    for name in app.index.indexes():
        app.index.drop(name)
    for attempt in (lambda: add(app, [Document("new", "a valve", lang="en")]), lambda: found(app, "valve")):
        with pytest.raises(UnavailableError, match="clir reindex"):
            attempt()
    notice(app)
    drain(app)
    assert found(app, "valve") == ["0", "1", "new"]


def test_a_worker_finishes_a_rebuild_that_died(app):
    add(app, valves(3))
    with pytest.raises(ZeroDivisionError):
        rebuild.rebuild(app, lambda _count: 1 / 0)
    upkeep.keep_up(app)
    drain(app)
    assert len(app.index.indexes()) == 1
    assert_exactly(app, 3)


def test_new_facets_are_noticed(app, home):
    add(app, valves(2))
    changed = Clir(home, facets=["team"], reading_languages=["en"])
    upkeep.keep_up(changed)
    drain(changed)
    assert changed.search("valve", lang="en", facets=True).facets["team"] == {"red": 2}


@pytest.mark.parametrize("notice", [upkeep.keep_up, upkeep.renew_index])
def test_a_change_in_analysis_is_noticed(home, notice):
    app = Clir(home, reading_languages=["en"])
    add(app, valves(3))
    with app.db.write() as connection:  # as if an older analysis had made other terms of this text
        connection.execute(documents.update().values(analysed="0", text="a pump"))
        state.put(connection, "analysis", "0")
    notice(app)
    drain(app)
    assert (found(app, "pump"), found(app, "valve")) == (["0", "1", "2"], [])
    assert_exactly(app, 3)
