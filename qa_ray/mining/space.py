"""Vectors of one story's queries, without what they all share.

Every query about a story names its subject, so "when is the bridge closed" and "why is the bridge closed" lie
close in any embedding. With the story's mean taken away, what is left is what each one asks.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from qa_ray.mining.clusters import EXACT_UP_TO, cluster
from qa_ray.passages import SentenceIndex
from qa_ray.protocols import Embedder, Vectors
from qa_ray.vectors import products, unit

_REWORDING = 0.8  # the cosine above which queries count once in the mean, so that a popular one is not the story
_ARTICLE_WEIGHT = 4  # in queries; a few queries say too little of the subject
_TAKEN = 0.85  # of the mean
_SPARSE_LOG = 16  # questions
_RISE = 0.08  # of the threshold, for each factor of e beyond that
_BELOW_REWORDINGS = 0.42
_HIGHEST_THRESHOLD = 0.75


class StorySpace:
    def __init__(self, embedder: Embedder, questions: Sequence[str], index: SentenceIndex) -> None:
        """`questions` come most demanded first."""
        self._embedder, self.index = embedder, index
        asked, self.sentences = embedder.embed(questions), embedder.embed([s.of(index.text) for s in index.sentences])
        self._whole = dict(zip(questions, asked, strict=True))
        sample = asked[:EXACT_UP_TO]
        means = [sample[rows].mean(axis=0) for rows in cluster(sample, _REWORDING)]
        self._shared = _TAKEN * np.mean(means + _ARTICLE_WEIGHT * [self.sentences.mean(axis=0)], axis=0)
        self.questions = unit(asked - self._shared)

    def embed(self, queries: Sequence[str]) -> Vectors:
        return unit(self._embedder.embed(queries) - self._shared)

    def relevance(self, questions: Iterable[str]) -> Vectors:
        """Each sentence's mean cosine to the whole questions, subject and all."""
        whole = np.array([self._whole[question] for question in questions])
        cosines: Vectors = products(whole, self.sentences).mean(axis=0)
        return cosines


def threshold(same_intent: float, questions: Vectors) -> float:
    """The more questions there are, and the closer their rewordings, the closer two may lie and still differ."""
    crowded = same_intent + _RISE * math.log(max(1, len(questions) / _SPARSE_LOG))
    cosines = products(sample := questions[:EXACT_UP_TO], sample)
    np.fill_diagonal(cosines, -1)
    reworded = float(np.quantile(cosines.max(axis=1), 0.75)) - _BELOW_REWORDINGS
    return max(same_intent, min(max(crowded, reworded), _HIGHEST_THRESHOLD))
