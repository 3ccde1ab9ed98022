"""The embedded index: tantivy, with a folder for each index.

An empty file `NAME.exists` beside each folder tells an index that was lost from one that was never written to.
"""

from __future__ import annotations

import shutil
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import tantivy
from tantivy import Occur

from clir.errors import UnavailableError
from clir.search.backends.base import (
    FACET_TAGS,
    TEXT_FIELDS,
    Among,
    BestOf,
    Bool,
    Change,
    Query,
    Record,
    Reply,
    Request,
    Tagged,
    Term,
)
from clir.search.backends.values import MAX_HITS, bounded_tag, filled

_WRITER_BYTES = 64_000_000
_DATE_SHIFT = 36
"""tantivy sorts by one field, so `newest` holds the date above the document, which breaks ties."""
_FACETS = {"tags": {"terms": {"field": "tags", "size": FACET_TAGS}}}


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("id", fast=True)
    builder.add_integer_field("document", indexed=True)
    builder.add_integer_field("newest", fast=True)
    builder.add_text_field("tags", fast=True, tokenizer_name="raw", index_option="basic")
    for name in TEXT_FIELDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    return builder.build()


_SCHEMA = _schema()


class EmbeddedBackend:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._searchers: dict[str, tuple[tuple[int, ...], tantivy.Searcher]] = {}
        self._opening = threading.Lock()
        self._writing = threading.Lock()

    def search(self, requests: Sequence[Request]) -> list[Reply]:
        with self._reporting("read"):
            searchers = {name: self._searcher(name) for name in {request.index for request in requests}}
            return [_answer(searchers[request.index], request) for request in requests]

    def apply(self, changes: Iterable[Change]) -> None:
        writers: dict[str, tantivy.IndexWriter] = {}
        with self._writing, ExitStack() as closing:
            for change in changes:
                if not change.add and not (change.remove and self._marker(change.index).exists()):
                    continue
                with self._reporting("written"):
                    if change.index not in writers:
                        writers[change.index] = closing.enter_context(self._writer(change.index))
                    _write(writers[change.index], change)
            with self._reporting("written"):
                for writer in writers.values():
                    writer.commit()

    def indexes(self) -> list[str]:
        return sorted(marker.stem for marker in self._folder.glob("*.exists"))

    def drop(self, index: str) -> None:
        with self._reporting("written"):
            self._marker(index).unlink(missing_ok=True)
        self._searchers.pop(index, None)
        shutil.rmtree(self._folder / index, ignore_errors=True)

    def _marker(self, index: str) -> Path:
        return self._folder / f"{index}.exists"

    def _searcher(self, name: str) -> tantivy.Searcher | None:
        """The latest commit, by any process: each one replaces meta.json."""
        try:
            stat = self._folder.joinpath(name, "meta.json").stat()
        except FileNotFoundError:
            self._searchers.pop(name, None)
            # The second look allows for an index that was created after the first.
            if self._marker(name).exists() and not self._folder.joinpath(name, "meta.json").exists():
                raise
            return None
        version = (stat.st_ino, stat.st_mtime_ns, stat.st_size)
        with self._opening:
            known = self._searchers.get(name)
            if known is None or known[0] != version:
                index = tantivy.Index.open(str(self._folder / name))
                known = self._searchers[name] = version, index.searcher()
                self._forget_dropped()
            return known[1]

    def _forget_dropped(self) -> None:
        """An open searcher keeps the disk space of an index that another process has dropped."""
        for name in list(self._searchers):
            if not (self._folder / name).exists():
                self._searchers.pop(name, None)

    @contextmanager
    def _writer(self, name: str) -> Iterator[tantivy.IndexWriter]:
        path = self._folder / name
        if not self._marker(name).exists():
            shutil.rmtree(path, ignore_errors=True)  # what an interrupted drop left
            path.mkdir(parents=True)
            tantivy.Index(_SCHEMA, str(path))
            self._marker(name).touch()
        # Opened afresh, or its list of files to clean up would lack those that other processes wrote.
        index = tantivy.Index.open(str(path))
        index.config_reader("manual")
        writer = index.writer(_WRITER_BYTES, num_threads=1)
        try:
            yield writer
        finally:
            with self._reporting("written"):
                writer.wait_merging_threads()  # also frees the lock, and forgets what was not committed

    @contextmanager
    def _reporting(self, verb: str) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # A Rust panic, which damaged files can cause, is a BaseException whose class cannot be imported.
            if not isinstance(error, OSError | ValueError) and type(error).__name__ != "PanicException":
                raise
            cause = " ".join(str(error).split())[:200]
            raise UnavailableError(
                f"the index in {self._folder} cannot be {verb} ({cause}); if it is lost or damaged, run `clir reindex`"
            ) from error


def _write(writer: tantivy.IndexWriter, change: Change) -> None:
    if change.remove:
        writer.delete_documents_by_query(_compile(Among(change.remove)))
    for record in change.add:
        writer.add_document(_document(record))


def _document(record: Record) -> tantivy.Document:
    document = tantivy.Document()
    document.add_integer("id", record.id)
    document.add_integer("document", record.document)
    document.add_integer("newest", record.date << _DATE_SHIFT | record.document % (1 << _DATE_SHIFT))
    document.add_text("terms", filled(record.terms))
    document.add_text("words", filled(record.words))
    document.add_text("translated", filled(record.translated))
    for tag in set(record.tags):
        document.add_text("tags", bounded_tag(tag))
    return document


def _answer(searcher: tantivy.Searcher | None, request: Request) -> Reply:
    if searcher is None:
        return Reply()
    query = _compile(request.query)
    hits: list[tuple[int, float]] = []
    count, facets = 0, {}
    if request.limit > 0:
        order = "newest" if request.newest_first else None
        found: Any = searcher.search(query, min(request.limit, MAX_HITS), request.count, order)
        hits, count = _hits(searcher, found.hits, request.newest_first), found.count or 0
    elif request.count:
        found = searcher.search(query, 1, True)  # a limit of 0 makes tantivy panic
        count = found.count
    if request.facets:
        buckets = searcher.aggregate(query, _FACETS)["tags"]["buckets"]
        facets = {bucket["key"]: bucket["doc_count"] for bucket in buckets}
    return Reply(hits, count, facets)


def _hits(searcher: tantivy.Searcher, found: list[Any], by_date: bool) -> list[tuple[int, float]]:
    if not found:
        return []
    keys, addresses = zip(*found, strict=True)
    ids: list[Any] = searcher.fast_field_values("id", list(addresses))
    return list(zip(ids, [float(key >> _DATE_SHIFT) for key in keys] if by_date else keys, strict=True))


def _compile(query: Query) -> tantivy.Query:
    if isinstance(query, Term):
        return _term(query)
    if isinstance(query, BestOf):
        if len(query.members) == 1:
            return _compile(query.members[0])
        best = tantivy.Query.disjunction_max_query([_compile(member) for member in query.members])
        # At the top of a query, tantivy would run a bare dis_max of terms as block-max WAND, which adds their scores.
        return tantivy.Query.boost_query(best, 1.0)
    if isinstance(query, Tagged):
        tags = [tantivy.Query.term_query(_SCHEMA, "tags", bounded_tag(tag), "basic") for tag in query.tags]
        return _unscored(_any_of(tags))
    if isinstance(query, Among):
        return _unscored(tantivy.Query.term_set_query(_SCHEMA, "document", list(query.documents)))
    return _bool(query)


def _term(term: Term) -> tantivy.Query:
    field, terms, weight = term
    if len(terms) == 1:
        query = tantivy.Query.term_query(_SCHEMA, field, terms[0], "freq")
    elif terms:
        query = tantivy.Query.phrase_query(_SCHEMA, field, list(terms))
    else:
        return tantivy.Query.empty_query()
    return query if weight == 1 else tantivy.Query.boost_query(query, weight)


def _bool(query: Bool) -> tantivy.Query:
    """Without filters this is a bare disjunction, the shape in which tantivy can skip blocks that cannot win."""
    required = [_any_of([_compile(member) for member in query.should])] if query.should else []
    required += [_unscored(_compile(member)) for member in query.must]
    required = required or [_unscored(tantivy.Query.all_query())]
    if len(required) == 1 and not query.must_not:
        return required[0]
    excluded = [(Occur.MustNot, _compile(member)) for member in query.must_not]
    return tantivy.Query.boolean_query([(Occur.Must, member) for member in required] + excluded)


def _any_of(queries: list[tantivy.Query]) -> tantivy.Query:
    should = Occur.Should
    return queries[0] if len(queries) == 1 else tantivy.Query.boolean_query([(should, query) for query in queries])


def _unscored(query: tantivy.Query) -> tantivy.Query:
    return tantivy.Query.const_score_query(query, 0.0)
