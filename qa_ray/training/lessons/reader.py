"""Where a question's answer lies, and when there is none: for the check of written questions, and for mining."""

import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from qa_ray.backends.reader import ReaderInputs
from qa_ray.backends.tokens import TokenizedText, Window
from qa_ray.casing import casing
from qa_ray.nn.network import Batch
from qa_ray.passages import SentenceIndex
from qa_ray.prompts import evidence
from qa_ray.records import Digest, Pair, Span
from qa_ray.terms import content_stems
from qa_ray.training.examples import Example, inputs
from qa_ray.training.lessons.corruptions import corrupted

_ABSTAIN = (0, 0)
_WHOLE_ARTICLE_SHARE = 0.04  # the check and mining read short passages, which also cost far less to learn from
_CHECKED_SHARE = 0.6
_CORRUPTED_SHARE = 0.7
_WITHHELD_SHARE = 0.5  # of the pairs, for one query to be asked without the sentences that answer it
_QUERIES = 2  # of each pair


class ReaderLesson:
    def __init__(self, base: Path) -> None:
        self._inputs = ReaderInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        chance = random.Random(digest.text)
        article, index = self._inputs.passage(digest.text), SentenceIndex(digest.text)
        for question in digest.unanswered or ():
            if not digest.pairs or chance.random() < _WHOLE_ARTICLE_SHARE:
                yield from self._ask(question, article, None)
            yield from self._search(question, index, index.keyword_scores([question]).tolist(), None)
        for pair in digest.pairs:
            if chance.random() < _WHOLE_ARTICLE_SHARE:
                yield from self._ask(chance.choice((pair.question, *pair.queries)), article, pair.span)
            if not pair.queries or chance.random() < _CHECKED_SHARE:
                yield from self._checks(pair, digest, chance)
            if pair.queries:
                yield from self._searches(pair, index, chance)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return inputs(examples) | {"bounds": torch.tensor([example.target for example in examples])}

    def _checks(self, pair: Pair, digest: Digest, chance: random.Random) -> Iterator[Example]:
        text, answer = evidence(digest, pair.span)
        passage = self._inputs.passage(text)
        yield from self._ask(pair.question, passage, answer)
        if chance.random() < _CORRUPTED_SHARE and (mistaken := corrupted(pair, digest, text, chance)):
            yield from self._ask(mistaken, passage, None)

    def _searches(self, pair: Pair, index: SentenceIndex, chance: random.Random) -> Iterator[Example]:
        """The pair's queries, among the sentences that share most of their words."""
        answer = content_stems(pair.answer)
        scored = list(zip(index.sentences, index.keyword_scores(pair.queries).tolist(), strict=True))
        for query in chance.sample(pair.queries, min(_QUERIES, len(pair.queries))):
            scores = [score + chance.gauss(0, 0.1) + 2 * sentence.overlaps(pair.span) for sentence, score in scored]
            yield from self._search(query, index, scores, pair.span)
        if chance.random() < _WITHHELD_SHARE:
            scores = [
                -math.inf if 2 * len(answer & content_stems(sentence.of(index.text))) >= len(answer) else score
                for sentence, score in scored
            ]
            yield from self._search(chance.choice(pair.queries), index, scores, None)

    def _search(self, query: str, index: SentenceIndex, scores: list[float], answer: Span | None) -> Iterator[Example]:
        passage = index.passage(scores)
        within = answer and passage.from_article(answer)
        if within or not answer:
            yield from self._ask(casing(index.text).restore(query), self._inputs.passage(passage.text), within)

    def _ask(self, question: str, passage: TokenizedText, answer: Span | None) -> Iterator[Example]:
        words = passage.words_in(answer) if answer else range(0)
        for window in self._inputs.windows(question, passage):
            if bounds := answer_bounds(window, words):
                yield Example("answers", window.ids, bounds)


def answer_bounds(window: Window, answer: range) -> tuple[int, int] | None:
    """The tokens to point at, or None if the window holds only a part of these words."""
    held = [word - window.words.start for word in answer if word in window.words]
    if not held:
        return _ABSTAIN
    return (int(window.first[held[0]]), int(window.last[held[-1]])) if len(held) == len(answer) else None
