import gzip
import io
import os
import subprocess
import sys
import tracemalloc
import zipfile
from importlib.resources import files as package_files

import click
import pytest
from click.testing import CliRunner

from clir import files
from clir.documents.options import read_options
from clir.errors import ClirError
from indexer.readers.sources import Problem, ReadOptions, read, source_of


def everything(*paths, **options):
    return list(read([str(path) for path in paths], ReadOptions(**options)))


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture
def folder(tmp_path):
    for name in ["a/notes.txt", "b c/notes.txt", ".git/HEAD", "a/~$draft.docx", "a/Thumbs.db"]:
        (tmp_path / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / name).write_text("Same words")
    return tmp_path / "docs"


@pytest.fixture
def piped(monkeypatch):
    def pipe_and_read(content, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        return everything("-", **options)

    return pipe_and_read


def test_files_of_one_name_get_different_ids_and_clutter_is_skipped(folder):
    first, second = everything(folder)
    assert first.id != second.id
    assert second.source == f"{source_of(str(folder))}/b c/notes.txt"


def test_an_id_does_not_depend_on_how_the_file_was_named(folder, tmp_path, monkeypatch):
    expected = everything(folder)[0].id
    (tmp_path / "alias").symlink_to(folder)
    (folder / "a/notes.txt").write_text("Edited")
    monkeypatch.chdir(folder / "b c")
    for path in ["..", "../a/", "../a/notes.txt", tmp_path / "alias/a/notes.txt"]:
        assert everything(path)[0].id == expected


def test_a_file_named_twice_is_read_once(folder):
    assert len(everything(folder, folder / "a", folder / "a/notes.txt", folder)) == 2


def test_links_are_made_from_the_prefix_and_the_path_in_the_folder(folder):
    assert everything(folder, url_prefix="https://files.example/x")[1].url == "https://files.example/x/b%20c/notes.txt"


def test_what_cannot_be_read_in_a_folder_is_reported_and_the_rest_is_read(folder, tmp_path):
    (folder / "photo.jpg").write_bytes(b"\xff\xd8")
    (folder / "cut.jsonl.gz").write_bytes(gzip.compress(b'{"text": "x"}\n')[:-9])
    (folder / "gone.txt").symlink_to("nowhere")
    (folder / "outside").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe.txt")
    results = everything(folder)
    problems = [item.source.rpartition("/")[2] for item in results if isinstance(item, Problem)]
    assert (problems, len(results)) == (["cut.jsonl.gz", "gone.txt", "outside", "photo.jpg", "pipe.txt"], 7)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_read(read_as):
    [found] = read_as(os.fsdecode(b"caf\xe9.txt"), "Words")
    assert found.source.endswith("caf\\xe9.txt")


@pytest.mark.parametrize(
    ("extra", "options", "message"),
    [
        (["missing.txt"], {}, "missing.txt"),
        ([""], {}, "no such file"),
        ([], {"lang": "elvish"}, "language"),
        ([], {"encoding": "runes"}, "encoding"),
        ([], {"format": "dwg"}, "format"),
    ],
)
def test_a_mistake_in_the_command_is_refused_before_anything_is_read(folder, extra, options, message):
    with pytest.raises(ClirError, match=message):
        read([str(folder), *extra], ReadOptions(**options))


def test_standard_input_is_json_unless_a_format_is_named(piped):
    assert piped(gzip.compress(b'{"text": "one"}\n'))[0].text == "one"
    assert piped(b"text\ntwo\n", format="csv")[0].text == "two"
    assert "--format" in piped(b"three")[0].reason


def test_two_piped_texts_do_not_overwrite_each_other(piped):
    assert piped(b"one", format="txt")[0].id != piped(b"two", format="txt")[0].id


def test_archives_are_read_through_each_other(read_as, tmp_path):
    inner = zipped({"rows.jsonl.gz": gzip.compress(b'{"text": "two"}\n')})
    members = {"d/a.txt": "one", "d/": "", "__MACOSX/d/._a.txt": "x", "../in.zip": inner, "b.exe": "x"}
    one, two, problem = read_as("a.zip", zipped(members))
    assert (one.text, one.source) == ("one", f"{tmp_path}/a.zip/d/a.txt")
    assert (two.text, two.source) == ("two", f"{tmp_path}/a.zip/in.zip/rows.jsonl.gz")
    assert problem.source == f"{tmp_path}/a.zip/b.exe"


def test_names_in_an_archive_from_japanese_windows_are_readable(read_as):
    name = "予算表について.txt".encode("cp932")
    [found] = read_as("a.zip", zipped({"x" * len(name): "Words"}).replace(b"x" * len(name), name))
    assert found.title == "予算表について"


def test_an_encrypted_or_damaged_member_does_not_hide_the_others(read_as):
    packed = bytearray(zipped({"locked.txt": "one", "damaged.txt": "two", "fine.txt": "three"}))
    packed[packed.index(b"PK\1\2") + 8] |= 1
    packed[packed.index(b"damaged.txt") + 12] ^= 0xFF
    locked, damaged, fine = read_as("a.zip", bytes(packed))
    assert ("encrypted" in locked.reason, "damaged" in damaged.reason, fine.text) == (True, True, "three")


def test_archives_nested_too_deep_are_refused(read_as):
    packed = zipped({"a.txt": "Words"})
    for _ in range(10):
        packed = zipped({"a.zip": packed})
    [problem] = read_as("a.zip", packed)
    assert "nested" in problem.reason


def test_expansion_is_counted_across_nested_archives(read_as, monkeypatch):
    monkeypatch.setattr(files.binary, "FREE_EXPANSION", 1_000_000)
    inner = zipped({"a.txt": "x" * 600_000})
    first, second = read_as("a.zip", zipped({"1.zip": inner, "2.zip": inner}))
    assert len(first.text) == 600_000
    assert "expands" in second.reason


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [("a.jsonl", "", '{"text": "%s"}\n', ""), ("a.json", "[", '{"text": "%s"},', "]"), ("a.csv", "text\n", "%s\n", "")],
)
def test_memory_does_not_grow_with_the_file(tmp_path, read_as, name, start, row, end):
    read_as(name, start + row % "imports" + end)
    (tmp_path / name).write_text(start + row % ("word " * 400) * 5_000 + end)
    tracemalloc.start()
    try:
        count = sum(len(item.text) > 0 for item in read([str(tmp_path / name)], ReadOptions()))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert count == 5_000
    assert peak < (tmp_path / name).stat().st_size / 3


def test_the_sample_collection_reads_cleanly_without_any_format_library():
    sample = str(package_files("indexer") / "sample/documents.jsonl")
    found = everything(sample)
    assert len({item.id for item in found}) == len(found) > 60
    assert {item.lang for item in found} == {"ja", "en", "fr", "de", "es"}
    script = "import sys, indexer.readers.sources as s; [*s.read(sys.argv[1:], s.ReadOptions())]; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script, sample], capture_output=True, text=True, check=True).stdout
    assert not {"pdfminer", "docx", "pptx", "selectolax", "python_calamine"} & set(imported.split())


def test_the_flags_reach_a_command_as_one_argument():
    received = []

    @click.command()
    @click.argument("path")
    @read_options
    @click.option("--detach", is_flag=True)
    def command(path, detach, options):
        received.append((path, detach, options))

    CliRunner().invoke(command, ["a", "--detach", "--text-column", "q", "--text-column", "a", "--lang", "ja"])
    assert received == [("a", True, ReadOptions(lang="ja", text_columns=("q", "a")))]
