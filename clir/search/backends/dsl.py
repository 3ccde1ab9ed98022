"""The schema and the query tree in the JSON of Elasticsearch and OpenSearch."""

from __future__ import annotations

from typing import Any

from clir.search.backends.base import FACET_TAGS, TEXT_FIELDS, Among, BestOf, Query, Record, Request, Tagged, Term
from clir.search.backends.values import MAX_HITS, bounded_tag, filled

Json = dict[str, Any]


def index_definition(opensearch_version: int | None) -> Json:
    """Settings and mappings under which a server scores as tantivy does."""
    # OpenSearch 3 took the factor k1 + 1 out of BM25, and keeps the old formula under another name.
    similarity = "LegacyBM25" if (opensearch_version or 0) >= 3 else "BM25"
    # The `whitespace` tokenizer would also split on spaces outside ASCII. Lucene takes 32,766 bytes in a term.
    tokenizer = {"type": "char_group", "tokenize_on_chars": list(" \t\n\r\f"), "max_token_length": 8000}
    return {
        "settings": {
            "number_of_shards": 1,  # each shard would have statistics of its own
            "auto_expand_replicas": "0-1",
            "refresh_interval": "30s",
            "similarity": {"finished": {"type": similarity, "k1": 1.2, "b": 0.75}},
            "analysis": {"tokenizer": {"finished": tokenizer}, "analyzer": {"finished": {"tokenizer": "finished"}}},
        },
        "mappings": {
            "dynamic": "strict",
            "_source": {"enabled": False},
            "properties": {
                "id": {"type": "long", "index": False},
                "document": {"type": "long"},
                "date": {"type": "integer", "index": False},
                "tags": {"type": "keyword"},
                **{name: {"type": "text", "analyzer": "finished", "similarity": "finished"} for name in TEXT_FIELDS},
            },
        },
    }


def source(record: Record) -> Json:
    return {
        "id": record.id,
        "document": record.document,
        "date": record.date,
        "tags": [bounded_tag(tag) for tag in record.tags],
        "terms": filled(record.terms),
        "words": filled(record.words),
        "translated": filled(record.translated),
    }


def search_body(request: Request) -> Json:
    body: Json = {
        "query": clause(request.query),
        "size": min(max(request.limit, 0), MAX_HITS),
        "track_total_hits": request.count,
        "stored_fields": "_none_",
        "docvalue_fields": ["id"],
    }
    if request.newest_first:
        body["sort"] = [{"date": "desc"}, {"document": "desc"}]
    if request.facets:
        body["aggs"] = {"tags": {"terms": {"field": "tags", "size": FACET_TAGS}}}
    return body


def clause(query: Query) -> Json:
    if isinstance(query, Term):
        if len(query.terms) == 1:
            return {"term": {query.field: {"value": query.terms[0], "boost": float(query.weight)}}}
        return {"match_phrase": {query.field: {"query": " ".join(query.terms), "boost": float(query.weight)}}}
    if isinstance(query, BestOf):
        members = [clause(member) for member in query.members]
        return {"dis_max": {"queries": members}} if members else {"match_none": {}}
    if isinstance(query, Tagged):
        return {"bool": {"filter": {"terms": {"tags": [bounded_tag(tag) for tag in query.tags]}}}}
    if isinstance(query, Among):
        return {"bool": {"filter": {"terms": {"document": list(query.documents)}}}}
    return {
        "bool": {
            "should": [clause(member) for member in query.should],
            "minimum_should_match": 1 if query.should else 0,
            "filter": [clause(member) for member in query.must] if query.should or query.must else {"match_all": {}},
            "must_not": [clause(member) for member in query.must_not],
        }
    }
