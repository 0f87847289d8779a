"""What the training loop needs to know of examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from qa_ray.protocols import Task
from qa_ray.records import Digest

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Example:
    task: Task
    ids: list[int]
    target: Any  # whatever its lesson's `batch` needs
    loose: bool = False  # its target is not one to imitate closely


class Lesson(Protocol):
    """Turns digests into one network's examples, and examples into that network's arguments."""

    def __init__(self, base: Path) -> None: ...

    def examples(self, digest: Digest) -> Iterable[Example]: ...

    def batch(self, examples: Sequence[Example]) -> Batch: ...


def padded(rows: Iterable[Sequence[int]], padding: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)


def inputs(examples: Sequence[Example]) -> Batch:
    ids = padded((example.ids for example in examples), -1)
    return {"ids": ids.clamp(min=0), "mask": ids >= 0}
