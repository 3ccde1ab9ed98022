import json
import shutil

import pytest

from clir.errors import UnavailableError
from clir.search.backends.base import Bool, Change, Record, Request
from clir.search.backends.embedded import EmbeddedBackend


def change(id):
    return Change("en", [id], [Record(id, id, "a b", "a b", "", ["c:x"], 0)])


def count(backend):
    return backend.search([Request("en", Bool(), limit=1, count=True)])[0].count


def empty_files(pattern):
    return lambda folder: [path.write_bytes(b"") for path in folder.glob(pattern)]


@pytest.mark.parametrize("damage", [shutil.rmtree, empty_files("meta.json"), empty_files("*.term")])
def test_a_lost_or_damaged_index_is_an_error_until_it_is_dropped(tmp_path, damage):
    backend = EmbeddedBackend(tmp_path)
    backend.apply([change(1)])
    damage(tmp_path / "en")
    with pytest.raises(UnavailableError, match="clir reindex"):
        count(backend)
    with pytest.raises(UnavailableError, match="clir reindex"):
        backend.apply([change(2)])
    backend.drop("en")
    backend.apply([change(3)])
    assert count(backend) == 1


def test_many_small_writes_from_two_writers_leave_few_segments_and_no_litter(tmp_path):
    backends = [EmbeddedBackend(tmp_path), EmbeddedBackend(tmp_path)]
    for id in range(1, 41):
        backends[id % 2].apply([change(id)])
    segments = json.loads((tmp_path / "en/meta.json").read_text())["segments"]
    assert count(backends[0]) == 40
    assert len(list(tmp_path.glob("en/*.term"))) == len(segments) <= 8


def test_nothing_of_a_failed_write_is_kept(tmp_path):
    def changes():
        yield Change("en", [1], [])
        yield from map(change, (2, 3))
        raise KeyboardInterrupt

    backend = EmbeddedBackend(tmp_path)
    backend.apply([change(1)])
    with pytest.raises(KeyboardInterrupt):
        backend.apply(changes())
    backend.apply([change(4)])
    assert {id for id, _ in backend.search([Request("en", Bool(), limit=9)])[0].hits} == {1, 4}
