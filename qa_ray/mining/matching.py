"""Giving each query to an article, where the log names no pages."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qa_ray.mining.neighbours import Index
from qa_ray.prompts import prose
from qa_ray.protocols import Embedder, Vectors
from qa_ray.records import Digest
from qa_ray.terms import content_stems

_SENTENCES = 60  # of each article
_NEIGHBOURS = 24
_KEYWORD_WEIGHT = 0.5  # of the share of its words that an article has, against the cosine
_LEAST_FIT = 0.77
_AS_GOOD = 0.05  # as the best fit
_MOST_ARTICLES = 3


class Profile(NamedTuple):
    """What retrieval knows of an article."""

    article: int
    vectors: Vectors  # of its title and sentences
    stems: NDArray[np.uint32]


def profile(number: int, article: Digest, embedder: Embedder) -> Profile:
    parts = [article.title, *(sentence.of(article.text) for sentence in prose(article.text)[:_SENTENCES])]
    vectors = embedder.embed([part for part in parts if part] or [article.text])
    return Profile(number, vectors, np.unique(_hashed(f"{article.title or ''}\n{article.text}")))


class Matcher:
    """FAISS finds the sentences nearest a query; its words then choose among their articles."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        ordered = sorted(profiles, key=lambda found: found.article)
        self._index = Index(np.concatenate([found.vectors for found in ordered]))
        self._articles = np.repeat([found.article for found in ordered], [len(found.vectors) for found in ordered])
        self._stems = {found.article: found.stems for found in ordered}
        self._known, self._holding = np.unique(np.concatenate(list(self._stems.values())), return_counts=True)

    def match(self, queries: Sequence[str], embedder: Embedder) -> list[list[int]]:
        """For each query, the articles that fit it, best first. Several stories may answer one question."""
        cosines, rows = self._index.search(embedder.embed(queries), _NEIGHBOURS)
        return [self._best(*each) for each in zip(queries, cosines, rows, strict=True)]

    def _best(self, query: str, cosines: Vectors, rows: NDArray[np.int64]) -> list[int]:
        stems = _hashed(query)
        places = np.minimum(np.searchsorted(self._known, stems), len(self._known) - 1)
        holding = np.where(self._known[places] == stems, self._holding[places], 1)
        weights = np.log(1 + len(self._stems) / holding)
        articles, nearest = np.unique(self._articles[rows[rows >= 0]], return_index=True)
        held = [weights[_among(stems, self._stems[article])].sum() for article in articles.tolist()]
        fits = cosines[nearest] + _KEYWORD_WEIGHT * np.array(held) / (weights.sum() or 1)
        least = max(_LEAST_FIT, fits.max(initial=0) - _AS_GOOD)
        return [int(articles[n]) for n in np.argsort(-fits, kind="stable")[:_MOST_ARTICLES] if fits[n] >= least]


def _hashed(text: str) -> NDArray[np.uint32]:
    return np.array(sorted(zlib.crc32(stem.encode()) for stem in content_stems(text)), dtype=np.uint32)


def _among(stems: NDArray[np.uint32], ordered: NDArray[np.uint32]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = np.searchsorted(ordered, stems) != np.searchsorted(ordered, stems, side="right")
    return found
