"""Counts that workers make and the driver adds up."""

from collections import Counter
from collections.abc import Iterable

Tally = Counter[tuple[str, str]]  # by what was counted, and by what became of it


def to_counts(tally: Tally) -> list[tuple[str, str, int]]:
    """As JSON values."""
    return [(*key, count) for key, count in tally.items() if count]


def from_counts(counts: Iterable[tuple[str, str, int]]) -> Tally:
    return Tally({(stage, fate): count for stage, fate, count in counts})
