"""Measurements as Markdown."""

from typing import NamedTuple

HEADER = "| Work | Through | Records | Time | Peak memory | Peer | Speed-up |\n|---|---|--:|--:|--:|---|--:|"


class Cost(NamedTuple):
    seconds: float
    memory: int
    by: str = "highlit"


class Row(NamedTuple):
    work: str
    through: str
    records: int
    ours: Cost
    peer: Cost | None = None


def line(row: Row) -> str:
    ours, peer = row.ours, row.peer
    cells = [row.work, row.through, f"{row.records:,}" if row.records else "", _time(ours), _memory(ours)]
    cells += (
        [f"{peer.by}: {_time(peer)}, {_memory(peer)}", f"{peer.seconds / ours.seconds:.1f}x"]
        if peer
        else ["", ""]
    )
    return f"| {' | '.join(cells)} |"


def _time(cost: Cost) -> str:
    return f"{cost.seconds * 1000:.3g} ms" if cost.seconds < 0.9995 else f"{cost.seconds:.1f} s"


def _memory(cost: Cost) -> str:
    return f"{cost.memory / 2**20:,.0f} MiB"
