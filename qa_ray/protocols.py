"""What the steps ask of a model. A result never depends on the other articles of its batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from qa_ray.records import Span

WritingTask = Literal["questions", "labels", "headlines"]
Task = Literal["attention", "answers", "embeddings", WritingTask]
Vectors = NDArray[np.float32]  # one a row


class AttentionMap(NamedTuple):
    words: list[Span]  # every word, with the chance that it lies in an answer
    spans: list[Span]  # likely answers, which may overlap, with the chance that each is one exactly


class Question(NamedTuple):
    text: str
    passage: str


@dataclass(frozen=True)
class Prompt:
    task: WritingTask
    text: str  # the passage to ask about, the question to label, or the opening to headline
    answer: Span | None = None  # within `text`
    story: str = ""  # what the article is about, where `text` may not say
    paraphrases: tuple[str, ...] = ()  # the cluster of a question to label
    group: int = 0  # only prompts of the same group may affect the rounding of its result


class Draft(NamedTuple):
    text: str
    score: float  # mean log probability of its tokens


class Embedder(Protocol):
    same_intent: float  # the cosine above which two queries ask the same, once their story's mean is taken away

    def embed(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each of one or more texts."""


class AttentionMapper(Protocol):
    def map(self, texts: Sequence[str]) -> list[AttentionMap]: ...


class Reader(Protocol):
    def read(self, questions: Sequence[Question]) -> list[list[Span]]:
        """Each question's likeliest answers in its passage, best first.

        What their scores leave of 1 is mostly the chance that there is no answer.
        """


class Generator(Protocol):
    def generate(self, prompts: Sequence[Prompt], drafts: int) -> list[list[Draft]]:
        """Each prompt's best drafts, best first."""
