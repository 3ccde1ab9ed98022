import pytest

from indexer.readers.sources import ReadOptions, read


@pytest.fixture
def read_as(tmp_path):
    """Save text or bytes under a name, and give everything that reading it yields."""

    def save_and_read(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read([str(path)], ReadOptions(**options)))

    return save_and_read
