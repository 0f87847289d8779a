"""The few sentences of an article that the reader is shown for a search query. Training and mining both ask here."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qa_ray.prompts import facts, prose
from qa_ray.records import Span
from qa_ray.terms import content_stems
from qa_ray.text import sentences

PASSAGE_WORDS = 90
_BREAK = "\n\n"


@dataclass(frozen=True)
class Passage:
    """Runs of an article's sentences, in order, with a blank line where some are left out."""

    text: str
    runs: tuple[tuple[Span, int], ...]  # each one's place in the article, and its start in `text`

    def to_article(self, span: Span) -> Span | None:
        """None if the span crosses a gap."""
        for run, start in self.runs:
            if start <= span.start and span.end <= start + run.end - run.start:
                return Span(span.start - start + run.start, span.end - start + run.start, span.score)
        return None

    def from_article(self, span: Span) -> Span | None:
        for run, start in self.runs:
            if run.start <= span.start and span.end <= run.end:
                return Span(span.start - run.start + start, span.end - run.start + start, span.score)
        return None


class SentenceIndex:
    def __init__(self, text: str) -> None:
        self.text = text
        self.sentences = sorted({*prose(text), *facts(text)}) or list(sentences(text))
        self._stems = [content_stems(sentence.of(text)) for sentence in self.sentences]
        self._holding = Counter(stem for stems in self._stems for stem in stems)

    def keyword_scores(self, queries: Iterable[str]) -> NDArray[np.float64]:
        """From 0 to 1: how much of the queries each sentence holds, where rare words count most."""
        asked = Counter(stem for query in queries for stem in content_stems(query.lower()))
        weights = {
            stem: times * math.log(1 + len(self.sentences) / self._holding[stem])
            for stem, times in asked.items()
            if stem in self._holding
        }
        total = math.fsum(weights.values()) or 1
        return np.array([math.fsum(weights[stem] for stem in held & weights.keys()) / total for held in self._stems])

    def passage(self, scores: Sequence[float] | NDArray[np.float64], words: int = PASSAGE_WORDS) -> Passage:
        """The best sentences that come nearest to `words` words. One scored minus infinity is never taken."""
        chosen: list[int] = []
        for index in np.argsort(np.negative(scores), kind="stable").tolist():
            size = len(self.sentences[index].of(self.text).split())
            if scores[index] == -math.inf or (chosen and size > 2 * words):
                break
            chosen.append(index)
            words -= size
        runs: list[Span] = []
        for sentence in (self.sentences[index] for index in sorted(chosen)):
            follows = runs and self.text[runs[-1].end : sentence.start].isspace()
            runs.append(Span(runs.pop().start if follows else sentence.start, sentence.end))
        starts = np.cumsum([0, *(run.end - run.start + len(_BREAK) for run in runs)]).tolist()
        return Passage(_BREAK.join(run.of(self.text) for run in runs), tuple(zip(runs, starts, strict=False)))
