"""The steps, run in one process."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.errors import InputError
from qa_ray.protocols import Task
from qa_ray.records import DEFAULT_PAIRS, Article, Digest, Record
from qa_ray.summarize.attention import AttentionStep
from qa_ray.summarize.intake import admit, check_pairs
from qa_ray.summarize.questions import QuestionStep
from qa_ray.summarize.step import Step
from qa_ray.summarize.summarizer import SummarizerStep

STEPS: dict[str, type[Step]] = {"attention": AttentionStep, "question": QuestionStep, "summarizer": SummarizerStep}
TASKS: tuple[Task, ...] = ("attention", "questions", "answers", "labels", "headlines")
BATCH_ARTICLES = 16
_BATCH_CHARACTERS = 250_000


class Pipeline:
    """Articles in, digests out. One pipeline may be shared between threads."""

    def __init__(self, models: Models) -> None:
        models.prepare(TASKS)
        self._steps = [step(models) for step in STEPS.values()]

    @classmethod
    def load(
        cls, preset: str = "default", models: str | os.PathLike[str] | None = None, threads: int | None = None
    ) -> Pipeline:
        """Load the models, first downloading and preparing any that the cache lacks.

        `models` is a bundle or a folder of bundles, which take over the tasks they were trained for.
        """
        return cls(Models(ModelSettings(preset, Path(models) if models else None, threads)))

    def summarize(self, article: str | Article, pairs: int = DEFAULT_PAIRS, attention: bool = False) -> Digest:
        """One article's digest. Raises `InputError` for text that is empty, binary or over the limit."""
        (digest,) = self.summarize_many([article], pairs, attention)
        if digest.error is not None:
            raise InputError(digest.error)
        return digest

    def summarize_many(
        self, articles: Iterable[str | Record], pairs: int = DEFAULT_PAIRS, attention: bool = False
    ) -> Iterator[Digest]:
        """A digest for each article, lazily and in order. That of a bad article has `error` set."""
        check_pairs(pairs)
        if isinstance(articles, str):
            raise InputError("summarize_many takes a list of articles. For one text, call summarize.")
        admitted = (admit(a if isinstance(a, Record) else Article(text=a), pairs, attention) for a in articles)
        return self.complete(admitted)

    def complete(self, admitted: Iterable[Digest]) -> Iterator[Digest]:
        """Take what `admit` gave through the steps."""
        return (digest for batch in _batches(admitted) for digest in self._run(batch))

    def _run(self, digests: list[Digest]) -> list[Digest]:
        for step in self._steps:
            digests = step(digests)
        return digests


def _batches(digests: Iterable[Digest]) -> Iterator[list[Digest]]:
    batch: list[Digest] = []
    for digest in digests:
        batch.append(digest)
        if len(batch) == BATCH_ARTICLES or sum(len(held.text) for held in batch) >= _BATCH_CHARACTERS:
            yield batch
            batch = []
    if batch:
        yield batch
