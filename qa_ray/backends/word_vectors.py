"""The paper's query embedding: word vectors, averaged with rarer words counting more."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qa_ray.backends.bundle import Bundle
from qa_ray.errors import ModelError
from qa_ray.protocols import Vectors
from qa_ray.streams import READ_ERRORS, kind_of, open_text
from qa_ray.text import plain
from qa_ray.vectors import unit

NETWORK = "word-vectors"
_MOST_WORDS = 200_000  # of a text file; the published ones list two million, commonest first
# With plain inverse frequency one rare name outweighs the rest of a query, so words rarer than this count alike.
_FULL_WEIGHT_RANK = 30


def query_words(text: str) -> list[str]:
    return re.findall(r"\w+", plain(text).lower())


def pack_words(words: Sequence[str]) -> NDArray[np.uint8]:
    """As a tensor, so that a bundle's one hash covers them."""
    return np.frombuffer("\n".join(words).encode(), dtype=np.uint8)


def unpack_words(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


class WordVectorEmbedder:
    same_intent = 0.3

    def __init__(self, words: Sequence[str], vector_of: Callable[[str, int | None], Vectors]) -> None:
        """`words` come commonest first, so by Zipf's law a word's inverse frequency goes with its rank."""
        self.words = words
        backwards = list(enumerate(words))[::-1]
        # Text is looked up in lower case, and a cased file may have a name only with its capital.
        self._ranks = {word.lower(): rank for rank, word in backwards} | {word: rank for rank, word in backwards}
        self._vector_of = vector_of
        self._weighted = lru_cache(maxsize=100_000)(self._weigh)

    @classmethod
    def from_matrix(cls, words: Sequence[str], matrix: Vectors) -> WordVectorEmbedder:
        def vector_of(word: str, rank: int | None) -> Vectors:
            if rank is not None:
                return np.asarray(matrix[rank], dtype=np.float32)
            # An unknown word is like itself and nothing else.
            chance = np.random.default_rng(zlib.crc32(word.encode()))
            return np.asarray(chance.standard_normal(matrix.shape[1]), dtype=np.float32)

        return cls(words, vector_of)

    @classmethod
    def from_bundle(cls, bundle: Bundle) -> WordVectorEmbedder:
        weights = bundle.weights()
        return cls.from_matrix(unpack_words(weights["words"]), weights["vectors"].astype(np.float32))

    @classmethod
    def from_file(cls, path: Path) -> WordVectorEmbedder:
        """fastText's `.bin`, or its `.vec`, which is GloVe's format under a line of sizes."""
        if kind_of(path) == ".bin" != path.suffix.lower():
            raise ModelError(f"Unzip {path} first: fastText reads only a plain .bin.")
        try:
            if kind_of(path) in (".bin", ".ftz"):
                import fasttext

                model = fasttext.load_model(str(path))
                return cls(model.get_words(on_unicode_error="replace"), lambda word, _: model.get_word_vector(word))
            return cls.from_matrix(*_read_text_vectors(path))
        except (*READ_ERRORS, ValueError) as error:
            raise ModelError(f"{path} does not hold word vectors as fastText or GloVe saves them: {error}") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        split = (query_words(text) or [text or "?"] for text in texts)
        return unit(np.array([np.sum([*map(self._weighted, words)], axis=0) for words in split]))

    def _weigh(self, word: str) -> Vectors:
        rank = self._ranks.get(word)
        weight = 1.0 if rank is None else (rank + 1) / (rank + 1 + _FULL_WEIGHT_RANK)
        return unit(self._vector_of(word, rank)) * np.float32(weight)


def _read_text_vectors(path: Path) -> tuple[list[str], Vectors]:
    with open_text(path) as lines:
        opening = list(islice(lines, 2))
        size = max((line.rstrip().count(" ") for line in opening), default=0)  # a later word may hold spaces
        rows = (line.rstrip().rsplit(" ", size) for line in islice(chain(opening, lines), _MOST_WORDS))
        found = [(row[0], np.array(row[1:], dtype=np.float32)) for row in rows if len(row) > 2]
    if not found:
        raise ValueError("no line has a word and its numbers")
    return [word for word, _ in found], np.stack([vector for _, vector in found])
