import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from clir import Clir
from clir.errors import ClirError, UnavailableError
from clir.store import blobs
from clir.store.tables import whole_schema


def test_the_migrations_make_the_tables(setup, app):
    with app.db.read() as connection:
        declared = {"include_name": lambda name, *_: not (name or "").startswith("trigrams")}
        assert compare_metadata(MigrationContext.configure(connection, opts=declared), whole_schema()) == []


def test_a_newer_database_is_refused(app, home):
    with app.db.write() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ClirError, match="newer clir"):
        Clir(home).search("tea")


def test_ctrl_c_is_not_hidden_by_a_clean_up_that_fails(setup, app):
    with pytest.raises(KeyboardInterrupt), app.db.read() as connection:
        try:
            raise KeyboardInterrupt
        finally:
            connection.execute(sa.text("SELECT * FROM missing"))


def test_a_lock_has_one_holder(setup, app, home):
    other = Clir(home).db
    with app.db.lock("work"), other.lock("work", wait=False) as held:
        assert not held
    with other.lock("work", wait=False) as held:
        assert held


def test_a_stored_file_reaches_another_host(setup, app, tmp_path):
    (file := tmp_path / "model").write_bytes(b"weights" * 1000)
    with app.db.write() as connection:
        digest = blobs.put(connection, file)
    assert blobs.fetch(app.db, digest, tmp_path / "cache").read_bytes() == file.read_bytes()


def test_an_unreachable_database_keeps_its_password(home):
    with pytest.raises(UnavailableError) as failure:
        Clir(home, database_url="postgresql://clir:hunter2@127.0.0.1:1/clir").search("tea")
    assert "hunter2" not in str(failure.value)
