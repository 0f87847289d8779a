"""Where a question's answer lies, and when there is none."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from qa_ray.backends.reader import ReaderInputs
from qa_ray.backends.tokens import TokenizedText
from qa_ray.prompts import evidence
from qa_ray.records import Digest, Span
from qa_ray.training.examples import Batch, Example, inputs
from qa_ray.training.lessons.corruptions import corrupted

_ABSTAIN = (0, 0)
_WHOLE_ARTICLE_SHARE = 0.1  # the check reads short passages, which also cost far less to learn from
_CORRUPTED_SHARE = 0.7


class ReaderLesson:
    def __init__(self, base: Path) -> None:
        self._inputs = ReaderInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        chance = random.Random(digest.text)
        article = self._inputs.passage(digest.text)
        for question in digest.unanswered or ():
            if not digest.pairs or chance.random() < _WHOLE_ARTICLE_SHARE:
                yield from self._ask(question, article, None)
        for pair in digest.pairs:
            if chance.random() < _WHOLE_ARTICLE_SHARE:
                yield from self._ask(chance.choice((pair.question, *pair.queries)), article, pair.span)
            text, answer = evidence(digest, pair.span)
            passage = self._inputs.passage(text)
            yield from self._ask(pair.question, passage, answer)
            if chance.random() < _CORRUPTED_SHARE and (mistaken := corrupted(pair, digest, text, chance)):
                yield from self._ask(mistaken, passage, None)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return inputs(examples) | {"bounds": torch.tensor([example.target for example in examples])}

    def _ask(self, question: str, passage: TokenizedText, answer: Span | None) -> Iterator[Example]:
        words = passage.words_in(answer) if answer else range(0)
        for window in self._inputs.windows(question, passage):
            held = [word - window.words.start for word in words if word in window.words]
            if not held:
                yield Example("answers", window.ids, _ABSTAIN)
            elif len(held) == len(words):
                yield Example("answers", window.ids, (int(window.first[held[0]]), int(window.last[held[-1]])))
