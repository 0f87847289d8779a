"""The attention map, from the paper's BiLSTM."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.papers.lexicon import Lexicon
from qa_ray.backends.papers.runtime import Loaded
from qa_ray.backends.papers.tagger import tag_ids
from qa_ray.backends.tokens import TokenizedText
from qa_ray.nn.network import Batch, padded
from qa_ray.nn.shapes import PAD, MapShape
from qa_ray.nn.span_head import LONGEST
from qa_ray.protocols import AttentionMap
from qa_ray.records import Span

_WINDOW_TOKENS = 600  # the paper's longest article, 500 words, with its punctuation
_SHOULDER = 0.8  # a span runs out from a peak of the map until that falls to this share of it


class MapRow(NamedTuple):
    ids: list[int]
    tags: list[int]


class MapInputs:
    """An article as the rows that the network reads, in training and in use."""

    def __init__(self, shape: MapShape, lexicon: Lexicon) -> None:
        self._shape, self._lexicon = shape, lexicon

    def __call__(self, text: str) -> tuple[TokenizedText, list[MapRow]]:
        tokenized, forms = self._lexicon.read(text)
        tags, runs = tag_ids(forms, self._shape.pos_tags), map(tokenized.tokens, tokenized.windows(_WINDOW_TOKENS))
        return tokenized, [MapRow(tokenized.ids[run.start : run.stop], tags[run.start : run.stop]) for run in runs]

    @staticmethod
    def batch(rows: Sequence[MapRow]) -> Batch:
        return {"ids": padded((row.ids for row in rows), PAD), "tags": padded((row.tags for row in rows), 0)}


class RecurrentMapper:
    def __init__(self, bundle: Bundle, threads: int) -> None:
        self._model = Loaded[MapRow](bundle, threads)
        self._inputs = MapInputs(self._model.shape, self._model.lexicon)

    def map(self, texts: Sequence[str]) -> list[AttentionMap]:
        return [self._map(text) for text in texts]

    def _map(self, text: str) -> AttentionMap:
        tokenized, rows = self._inputs(text)
        if not rows:
            return AttentionMap([], [])
        by_token = self._model.run(rows, lambda row: len(row.ids), MapInputs.batch, self._chances)
        chances = np.concatenate(by_token)[tokenized.first]
        words = [word._replace(score=chance) for word, chance in zip(tokenized.words, chances.tolist(), strict=True)]
        return AttentionMap(words, list(dict.fromkeys(_peaks(tokenized, chances))))

    def _chances(self, ids: Tensor, tags: Tensor) -> list[NDArray[np.float32]]:
        chances = self._model.network.logits(ids, tags).softmax(-1)[..., 1]
        return [row[kept].cpu().numpy() for row, kept in zip(chances, ids != PAD, strict=True)]


def _peaks(text: TokenizedText, chances: NDArray[np.float32]) -> Iterator[Span]:
    """The paper's map has no spans of its own, so each of its hills within a sentence is taken as one."""
    for start, stop in pairwise([0, *np.unique(text.sentence_end).tolist()]):
        sentence = np.pad(chances[start:stop], 1)
        for peak in np.flatnonzero((sentence[1:-1] > sentence[:-2]) & (sentence[1:-1] >= sentence[2:])) + 1:
            low = np.flatnonzero(sentence < _SHOULDER * sentence[peak])
            first, after = start + low[low < peak][-1], start + low[low > peak][0] - 1
            first = max(first, min(start + peak - LONGEST // 2, after - LONGEST))
            after = min(after, first + LONGEST)
            yield Span(text.words[first].start, text.words[after - 1].end, float(chances[first:after].mean()))
