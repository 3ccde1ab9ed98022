import gzip
import json

import pytest

from indexer.readers import json as reader
from indexer.readers.sources import Problem

RECORDS = [{"id": "1", "text": "返金は7日以内に行います。"}, {"id": "2", "text": "Refunds [take] a week."}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def outline(results):
    return [(item.line, item.reason if isinstance(item, Problem) else item.text) for item in results]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
        LINES.replace("\n", "\r").encode("cp932"),
        "".join(f"\ufeff{line}\n" for line in LINES.splitlines()),
        gzip.compress(LINES.encode(), mtime=0),
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2).replace("}\n]", "},\n]"),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps({"count": 2, "results": RECORDS}),
        json.dumps({"results": RECORDS}, indent=2),
        "\n".join(json.dumps({"_id": record["id"], "_source": {"text": record["text"]}}) for record in RECORDS),
    ],
    ids="lines utf-16 cp932 joined gzip array trailing-comma indented wrapped wrapped-indented dump".split(),  # noqa: SIM905
)
def test_every_usual_shape_gives_the_same_documents(read_as, name, content):
    assert [{"id": item.id, "text": item.text} for item in read_as(name, content)] == RECORDS


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "must be an object"),
        (b'{"title": "x"}', "no text"),
        (b'{"text": "caf\xe9"}', "encoding"),
        (b'{"a":' * 5_000, "nested too deeply"),
    ],
    ids=["syntax", "list", "no text", "bytes", "deep"],
)
def test_a_bad_line_is_reported_and_its_neighbours_are_read(read_as, bad, reason):
    first, second = LINES.encode().splitlines()
    one, problem, three = read_as("a.jsonl", b"\n".join([first, bad, second]), encoding="utf-8")
    assert (one.id, problem.line, three.id, three.line) == ("1", 2, "2", 3)
    assert reason in problem.reason


def test_one_damaged_byte_does_not_garble_a_japanese_file(read_as):
    results = read_as("a.jsonl", LINES.encode() * 20 + b'{"text": "\xff"}\n')
    assert results[0].text == RECORDS[0]["text"]
    assert [item.line for item in results if isinstance(item, Problem)] == [41]


def test_what_python_and_javascript_write_outside_the_standard_is_read(read_as):
    [found] = read_as("a.jsonl", '{"text": "cut \\ud83d", "title": NaN, "score": Infinity}')
    assert (found.text, found.title, found.metadata) == ("cut \ufffd", "", {"score": None})


def test_a_line_past_the_limit_is_skipped(read_as, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINE", 100)
    problem, found = read_as("a.jsonl", json.dumps({"text": "x" * 500}) + '\n{"text": "next"}')
    assert "limit" in problem.reason
    assert (found.line, found.text) == (2, "next")


def test_items_of_a_long_array_keep_their_lines(read_as):
    array = json.dumps([{"text": f"item {n}"} for n in range(10_000)], indent=1)
    assert outline(read_as("a.json", array)) == [(2 + 3 * n, f"item {n}") for n in range(10_000)]


@pytest.mark.parametrize(("rest", "reason"), [("", "cut short"), ('{"text": oops}]', "nothing after it")])
def test_a_broken_array_gives_what_came_before_and_says_so(read_as, rest, reason):
    found, problem = read_as("a.json", '[{"text": "one"},\n' + rest)
    assert (found.text, problem.line) == ("one", 2)
    assert reason in problem.reason


def test_a_nested_key_is_named_with_a_dot(read_as):
    [found] = read_as("a.jsonl", '{"body": {"plain": "words", "size": 5}}', text_columns=("body.plain",))
    assert (found.text, found.metadata) == ("words", {"body": {"size": 5}})


def test_a_record_with_no_text_is_not_mistaken_for_a_wrapper(read_as):
    [problem] = read_as("a.jsonl", '{"id": 1, "words": "x", "comments": [{"text": "nice"}]}')
    assert "--text-column" in problem.reason
