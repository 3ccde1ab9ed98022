"""The charts in docs/images, drawn from what the benchmarks print."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from matplotlib import pyplot

_OURS, _PEER = "#27458a", "#e3e0d8"


def _save(axes: Any, file: Path) -> None:
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(file, dpi=110)


def ranking(table: str, file: Path) -> None:
    rows = [line.strip("| ").split(" | ") for line in table.splitlines() if "→" in line]
    figure, axes = pyplot.subplots(figsize=(7.5, 4), layout="constrained")
    names = [row[0] for row in rows]
    axes.barh(names, [float(row[-1]) for row in rows], 0.75, color=_PEER, label="BM25, a person's translation")
    bars = axes.barh(names, [float(row[1]) for row in rows], 0.45, color=_OURS, label="clir, no neural engine")
    axes.bar_label(bars, fmt="%.3f", label_type="center", color="white", fontsize=8)
    axes.set(xlabel="nDCG@10", xlim=(0, 1))
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    _save(axes, file)


def speed(page: str, file: Path) -> None:
    """From the page's headlines."""
    ratios = {what: float(ratio) for what, ratio in re.findall(r"<!-- (.+): ([\d.]+) times as fast -->", page)}
    _, axes = pyplot.subplots(figsize=(7.5, 0.35 * len(ratios) + 0.8), layout="constrained")
    bars = axes.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], 0.6, left=1, color=_OURS)
    axes.bar_label(bars, [f"{ratio:,.{int(ratio < 10)}f}" for ratio in ratios.values()], padding=3, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xlabel="Times as fast as the peer", xscale="log", xlim=(0.5, 2 * max(ratios.values())))
    axes.xaxis.set_major_formatter("{x:g}")
    _save(axes, file)
