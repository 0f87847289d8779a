"""What each task predicts, and how it is scored."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from qa_ray.backends.models import Models
from qa_ray.errors import InputError
from qa_ray.evaluation import metrics, mining
from qa_ray.protocols import Question
from qa_ray.records import Article, Digest, Pair, Span
from qa_ray.summarize.attention import AttentionStep
from qa_ray.summarize.pipeline import BATCH_ARTICLES, Pipeline
from qa_ray.summarize.questions import ask
from qa_ray.summarize.summarizer import with_headlines, with_labels


def _pairs(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    articles = [Article(id=digest.id, url=digest.url, title=digest.title, text=digest.text) for digest in digests]
    return list(Pipeline(models).summarize_many(articles))


def _attention(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    return AttentionStep(models).run([replace(digest, attention=()) for digest in digests])


def _questions(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    attempts = iter(ask(models.generator("questions"), [(d, pair.span) for d in digests for pair in d.pairs]))
    return _rewritten(digests, lambda _, pair: replace(pair, question=next(attempts).draft.text))


def _labels(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    return with_labels(models.generator("labels"), digests)


def _answers(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    found = iter(models.reader().read([Question(pair.question, d.text) for d in digests for pair in d.pairs]))

    def answered(digest: Digest, pair: Pair) -> Pair:
        best = next(iter(next(found)), Span(0, 0))
        return replace(pair, answer=best.of(digest.text), start=best.start, end=best.end, score=round(best.score, 3))

    return _rewritten(digests, answered)


def _headlines(models: Models, digests: Sequence[Digest]) -> list[Digest]:
    return with_headlines(models.generator("headlines"), digests)


def _rewritten(digests: Sequence[Digest], rewrite: Callable[[Digest, Pair], Pair]) -> list[Digest]:
    return [replace(digest, pairs=tuple(rewrite(digest, pair) for pair in digest.pairs)) for digest in digests]


@dataclass(frozen=True)
class Evaluation:
    predict: Callable[..., list[Digest]]  # given the models and some digests
    score: Callable[[metrics.Compared], metrics.Figures]
    needs: str = "pairs"
    has_reference: Callable[[Digest], bool] = lambda digest: bool(digest.pairs)


def _has_queries(digest: Digest) -> bool:
    return any(pair.queries for pair in digest.pairs)


EVALUATIONS = {
    "pairs": Evaluation(_pairs, metrics.pairs),
    "attention": Evaluation(_attention, metrics.attention),
    "questions": Evaluation(_questions, metrics.questions),
    "labels": Evaluation(_labels, metrics.labels, "labels", lambda digest: any(p.label for p in digest.pairs)),
    "answers": Evaluation(_answers, metrics.answers),
    "headlines": Evaluation(_headlines, metrics.headlines, "titles", lambda digest: bool(digest.title)),
    "embeddings": Evaluation(mining.clustered, metrics.embeddings, "queries", _has_queries),
    "mining": Evaluation(mining.mined, metrics.mining, "queries", _has_queries),
}


def evaluate(
    task: str,
    references: Sequence[Digest],
    models: Models,
    progress: Callable[[range], Iterable[int]] = iter,
    **options: Any,
) -> tuple[metrics.Figures, list[Digest]]:
    """The task's figures, and the references with that task's field predicted. `options` go to its `predict`."""
    evaluation = EVALUATIONS[task]
    if not any(map(evaluation.has_reference, references)):
        raise InputError(f"The data has no {evaluation.needs} to score {task} against.")
    predicted = [
        digest
        for start in progress(range(0, len(references), BATCH_ARTICLES))
        for digest in evaluation.predict(models, references[start : start + BATCH_ARTICLES], **options)
    ]
    figures = evaluation.score(list(zip(references, predicted, strict=True)))
    return {name: round(float(value), 3) for name, value in figures.items()}, predicted
