"""One suite for tantivy, for a server through its own client, and for the `elasticsearch` client through the proxy."""

import math
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from clir.search.backends.base import Among, BestOf, Bool, Change, Record, Reply, Request, Tagged, Term
from clir.search.backends.embedded import EmbeddedBackend
from clir.search.backends.server import ServerBackend


@pytest.fixture(params=["tantivy", "server", "elasticsearch-client"])
def open_backend(request, tmp_path):
    if request.param == "tantivy":
        return lambda: EmbeddedBackend(tmp_path / "index")
    url = request.getfixturevalue("search_url") if request.param == "server" else request.getfixturevalue("proxy").url
    prefix = request.getfixturevalue("search_prefix")
    return lambda: ServerBackend(url, prefix)


@pytest.fixture
def backend(open_backend):
    return open_backend()


def record(id, terms="", *, document=None, words="", translated="", tags=(), date=0):
    return Record(id, document or id, terms, words, translated, tags, date)


def add(backend, *records, index="en"):
    backend.apply([Change(index, [], records)])


def term(text, weight=1.0, field="terms"):
    return Term(field, tuple(text.split(" ")), weight)


def found(backend, query, index="en"):
    return sorted(id for id, _ in backend.search([Request(index, query, limit=100)])[0].hits)


def occurrences(query, record):
    words, size = getattr(record, query.field).split(), len(query.terms)
    return sum(tuple(words[start : start + size]) == query.terms for start in range(len(words)))


def reference_scores(query, records):
    """The meaning of the query tree, written plainly: the score of each matching record."""
    match query:
        case Term(field, terms, weight):
            lengths = {each.id: len(getattr(each, field).split()) or 1 for each in records}
            mean = sum(lengths.values()) / len(records)
            holders = [sum(word in getattr(each, field).split() for each in records) for word in terms]
            idf = sum(math.log(1 + (len(records) - count + 0.5) / (count + 0.5)) for count in holders)
            return {
                each.id: weight * idf * 2.2 * tf / (tf + 1.2 * (0.25 + 0.75 * lengths[each.id] / mean))
                for each in records
                if (tf := occurrences(query, each))
            }
        case BestOf(members):
            scores = [reference_scores(member, records) for member in members]
            return {id: max(each.get(id, 0) for each in scores) for id in set().union(*scores)}
        case Tagged(tags):
            return {each.id: 0 for each in records if set(tags) & set(each.tags)}
        case Among(documents):
            return {each.id: 0 for each in records if each.document in documents}
    should, must, must_not = ([reference_scores(member, records) for member in part] for part in query)
    ids = set().union(*should) if should else {each.id for each in records}
    return {id: sum(each.get(id, 0) for each in should) for id in ids.intersection(*must).difference(*must_not)}


def random_query(chance, depth):
    def members(most):
        return [random_query(chance, depth - 1) for _ in range(chance.randint(0, most))]

    kind = chance.choice(["term"] * 5 + ["tagged", "among"] + ["best", "bool", "bool"] * 2 * depth)
    if kind == "term":
        words = chance.choices("abcdefgh", k=chance.choice([1, 1, 1, 2, 3]))
        return Term(chance.choice(["terms", "words", "translated"]), tuple(words), chance.choice([1, 0.25, 3]))
    if kind == "tagged":
        return Tagged(chance.sample(["c:x", "c:y", "c:z"], chance.randint(0, 2)))
    if kind == "among":
        return Among(chance.sample(range(1, 70), chance.choice([0, 1, 30])))
    if kind == "best":
        return BestOf(members(3))
    return Bool(members(4), *(members(2) if chance.random() < 0.4 else [] for _ in range(2)))


def test_random_queries_match_and_score_as_the_reference_does(backend):
    chance = random.Random(7)

    def text():
        return " ".join(chance.choices("abcdefg", k=chance.randint(0, 12))) + " "

    records = [
        record(id, text(), words=text(), translated=text() if id % 5 == 0 else "", tags=[f"c:{chance.choice('xy')}"])
        for id in range(1, 61)
    ]
    add(backend, *records[:25])
    add(backend, *records[25:])
    queries = [random_query(chance, depth) for depth in (0, 1, 1, 2, 3) for _ in range(30)]
    queries += [BestOf([term("a"), term("b")]), Bool([BestOf([term("a"), term("b")])])]
    everything = backend.search([Request("en", query, limit=100, count=True) for query in queries])
    best = backend.search([Request("en", query, limit=5) for query in queries])
    for query, whole, top in zip(queries, everything, best, strict=True):
        expected = reference_scores(query, records)
        assert dict(whole.hits) == pytest.approx(expected, rel=1e-4), query
        assert whole.count == len(expected), query
        assert [score for _, score in top.hits] == pytest.approx(sorted(expected.values())[::-1][:5], rel=1e-4), query


def test_an_index_that_was_never_written_to_is_empty(backend):
    backend.apply([Change("en", [1], []), Change("en-passages", [1], []), Change("ja", [], [])])
    assert backend.search([Request("en", Bool(), limit=10, count=True, facets=True)]) == [Reply()]
    assert backend.search([]) == []
    assert backend.indexes() == []


def test_terms_are_taken_exactly_as_given(backend):
    odd = ["C++", "c++", "v2.1", 'a"b\\', "東京\u3000都", "no\u00a0break", "*", "x" * 300, "x" * 301, "🙂"]
    add(backend, *(record(id, f"{word}\tend") for id, word in enumerate(odd, 1)), record(99, "y" * 100_000))
    for id, word in enumerate(odd, 1):
        assert found(backend, term(word)) == found(backend, term(f"{word} end")) == [id]
    assert found(backend, Term("terms", ())) == []


def test_tags_with_dots_spaces_and_any_length_match_only_themselves(backend):
    tags = ["site:example.org", "site:example", "a.b:New York", "long:" + "長" * 40_000, "long:" + "長" * 40_001, "1"]
    add(backend, *(record(id, tags=[tag]) for id, tag in enumerate(tags, 1)))
    assert [found(backend, Tagged([tag])) for tag in tags] == [[1], [2], [3], [4], [5], [6]]
    facets = backend.search([Request("en", Among([1, 3, 6]), facets=True)])[0].facets
    assert facets == {"site:example.org": 1, "a.b:New York": 1, "1": 1}


def test_facets_and_counts_cover_every_match_whatever_the_limit(backend):
    add(backend, record(1, "a", tags=["c:x", "c:x", "k:1"]), record(2, "a", tags=["c:x"]), record(3, "b", tags=["c:y"]))
    one, none = backend.search([Request("en", term("a"), limit, count=True, facets=True) for limit in (1, 0)])
    assert (len(one.hits), one.count, one.facets) == (1, 2, {"c:x": 2, "k:1": 1})
    assert (len(none.hits), none.count, none.facets) == (0, 2, {"c:x": 2, "k:1": 1})


def test_newest_first_gives_dates_and_breaks_ties_by_document(backend):
    add(backend, *(record(id, "a", date=date) for id, date in [(1, 20240229), (2, 0), (3, 99991231), (4, 20240229)]))
    [reply] = backend.search([Request("en", term("a"), limit=10, newest_first=True)])
    assert reply.hits == [(3, 99991231), (4, 20240229), (1, 20240229), (2, 0)]


def test_a_limit_is_clamped_but_a_count_is_not(backend):
    add(backend, *(record(id, "a") for id in range(1, 10_051)))
    [reply] = backend.search([Request("en", term("a"), limit=10**9, count=True)])
    assert (len(reply.hits), reply.count) == (10_000, 10_050)


def test_changes_apply_in_order_and_are_safe_to_repeat(backend):
    big = 2**53 + 1
    changes = [
        Change("en", [1, 2, big], [record(1, "old"), record(2, "old"), record(big, "old")]),
        Change("en", [1], [record(1, "new")]),
        Change("en", [2], []),
    ]
    for _ in range(2):
        backend.apply(iter(changes))
        assert (found(backend, term("old")), found(backend, term("new"))) == ([big], [1])


def test_removing_a_document_removes_all_its_passages(backend):
    def passages(document, count):
        records = [record(document * 100 + number, "a", document=document) for number in range(count)]
        return Change("en-passages", [document], records)

    backend.apply([passages(1, 3), passages(2, 3), passages(1, 2)])
    assert found(backend, term("a"), "en-passages") == [100, 101, 200, 201, 202]
    backend.apply([passages(2, 0), passages(2, 0), passages(1, 1), passages(3, 2), passages(3, 1)])
    assert found(backend, term("a"), "en-passages") == [100, 300]


def test_another_reader_sees_writes_and_drops_at_once(backend, open_backend):
    reader = open_backend()
    for id in (1, 2, 3):
        add(backend, record(id, "a"))
        assert found(reader, term("a")) == list(range(1, id + 1))
    add(backend, record(7, "a"), index="ja")
    assert reader.indexes() == ["en", "ja"]
    backend.drop("en")
    backend.drop("en")
    assert (reader.indexes(), found(reader, term("a")), found(reader, term("a"), "ja")) == (["ja"], [], [7])
    add(reader, record(9, "a"))
    assert found(backend, term("a")) == [9]


def test_an_error_in_the_callers_changes_is_passed_on_and_frees_the_index(backend, open_backend):
    def changes():
        yield Change("en", [1], [record(1, "a")])
        raise ValueError("the caller's own")

    with pytest.raises(ValueError, match="the caller's own"):
        backend.apply(changes())
    open_backend().apply([Change("en", [1], [record(1, "b")])])
    assert (found(backend, term("a")), found(backend, term("b"))) == ([], [1])


def test_threads_search_while_another_writes(backend):
    add(backend, record(1, "a"))
    with ThreadPoolExecutor(4) as pool:
        writing = pool.submit(lambda: [add(backend, record(id, "a")) for id in range(2, 12)])
        for ids in pool.map(lambda _: found(backend, term("a")), range(100)):
            assert ids == list(range(1, len(ids) + 1))
            assert ids
        writing.result()
    assert len(found(backend, term("a"))) == 11
