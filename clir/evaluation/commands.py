"""`clir run` and `clir eval`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from clir.console import pass_app, progress, say
from clir.search.commands import scope_options

if TYPE_CHECKING:
    from clir.app import Clir

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _searches(app: Clir, queries: Path, **options: Any) -> Iterator[tuple[str, dict[str, float]]]:
    from clir.evaluation.retrieval import ranked_ids, read_queries

    read = read_queries(queries)
    with progress() as bars:
        for name, text in bars.track(read.items(), description="queries"):
            yield name, ranked_ids(app, text, **options)
    if app.wants_encoder and not app.encoder:
        from clir.search.searcher import NO_ENCODER

        say(NO_ENCODER)


@click.command()
@click.argument("queries", type=_FILE)
@scope_options
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True, help="Documents for each query.")
@pass_app
def run(app: Clir, /, queries: Path, **options: Any) -> None:
    """Write a TREC run for a file of queries (id, tab, text)."""
    for name, found in _searches(app, queries, **options):
        lines = (f"{name} Q0 {key} {rank} {score:.8f} clir\n" for rank, (key, score) in enumerate(found.items(), 1))
        click.echo("".join(lines), nl=False)


@click.command("eval")
@click.argument("queries", type=_FILE)
@click.argument("qrels", type=_FILE)
@scope_options
@click.option("--run", "saved", type=_FILE, help="Measure this TREC run instead of searching.")
@click.option("--against", type=_FILE, help="A TREC run to compare with, by Wilcoxon's signed-rank test.")
@pass_app
def evaluate(
    app: Clir, /, queries: Path, qrels: Path, saved: Path | None, against: Path | None, **options: Any
) -> None:
    """Measure the ranking: nDCG@10, MAP, MRR, recall and PRES."""
    from clir.evaluation import retrieval

    judgements = retrieval.read_qrels(qrels)
    unanswered: retrieval.Run = dict.fromkeys(retrieval.read_queries(queries), ())

    def measured(found: retrieval.Run) -> dict[str, dict[str, float]]:
        return retrieval.measure({name: found.get(name, ()) for name in unanswered}, judgements)

    theirs = measured(retrieval.read_run(against)) if against else {}
    ours = measured(retrieval.read_run(saved) if saved else {q: list(f) for q, f in _searches(app, queries, **options)})
    for name, scores in ours.items():
        line = f"{name}\t{retrieval.mean(scores):.4f}"
        if theirs:
            line += f"\t{retrieval.mean(theirs[name]):.4f}\tp={retrieval.wilcoxon(scores, theirs[name]):.4f}"
        click.echo(line)
