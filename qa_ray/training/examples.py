"""What the training loop needs to know of examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from qa_ray.nn.network import Batch, padded
from qa_ray.protocols import Task
from qa_ray.records import Digest


@dataclass(frozen=True, slots=True)
class Example:
    task: Task
    ids: list[int]
    target: Any  # whatever its lesson's `batch` needs
    weight: int = 1  # how many terms it has in its batch's mean loss
    loose: bool = False  # its target is not one to imitate closely


class Lesson(Protocol):
    """Turns digests into one network's examples, and examples into that network's arguments."""

    def examples(self, digest: Digest) -> Iterable[Example]: ...

    def batch(self, examples: Sequence[Example]) -> Batch: ...


def inputs(examples: Sequence[Example]) -> Batch:
    ids = padded((example.ids for example in examples), -1)
    return {"ids": ids.clamp(min=0), "mask": ids >= 0}
